import type { Position } from '../../shared/position.ts';
import type { Scope } from '../template/types.ts';
import { InputError, UndefinedError } from '../values/errors.ts';
import { Dict, OMIT, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { firstFile } from './paths.ts';
import type { Site } from './site.ts';
import type { RoleUse } from './types.ts';

/** Renders what names an import or a role. No host is known yet, so only the variables of the playbook count. */
export function renderStatic(value: Value, site: Site, position: Position, exitCode = 1): Value {
  if (typeof value === 'string') return value;
  try {
    return site.session.templar.resolve(
      value,
      lazyScope(site, () => staticDicts(site, readVarsFiles(site))),
    );
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
    throw new InputError(error.message, {
      position,
      exitCode,
      help:
        'Imports and roles are resolved before the run, from extra vars and the vars of the play, role or import. ' +
        'For inventory variables and facts use include_tasks or include_role.',
    });
  }
}

function lazyScope({ session, loopVariable }: Site, load: () => Dict[]): Scope {
  let dicts: Dict[] | undefined;
  return {
    get: (name) =>
      loopVariable?.(name) ?? ((dicts ??= load()).findLast((dict) => dict.has(name)) ?? session.special)?.get(name),
    names: () => new Set((dicts ??= load()).flatMap((dict) => dict.keys().map(str))),
  };
}

export function withDependencies(role: RoleUse): RoleUse[] {
  return [...role.dependencies.flatMap(withDependencies), role];
}

/** Lowest first. */
function staticDicts({ play, context, session }: Site, varsFiles: readonly Dict[]): Dict[] {
  const enclosing: RoleUse[] = [];
  for (let role = context.role; role; role = role.parent) enclosing.unshift(role);
  const roles = [...play.roles, ...enclosing].flatMap(withDependencies);
  const dictsOf = (layers: readonly VarLayer[]): Dict[] => layers.map((layer) => layer.vars);
  return [
    ...dictsOf(roles.flatMap((role) => role.defaults)),
    ...dictsOf(play.vars),
    ...varsFiles,
    ...dictsOf([...roles.flatMap((role) => role.vars), ...context.vars]),
    ...dictsOf([...enclosing.flatMap((role) => role.params), ...context.includeParams, ...session.extraVars]),
    Dict.of({
      playbook_dir: play.directory,
      role_path: context.role?.path,
      role_name: context.role?.shortName,
      ansible_role_name: context.role?.name,
      ansible_collection_name: context.role?.collection,
      ansible_search_path: [...new Set([...context.searchPath, play.directory])],
      omit: OMIT,
    }),
  ];
}

/** The `vars_files` whose names need no host. The engine reports those that are missing. */
function readVarsFiles(site: Site): Dict[] {
  const { templar, files } = site.session;
  const { directory, varsFiles } = site.play;
  const dicts: Dict[] = [];
  for (const { value, position } of varsFiles) {
    try {
      const names = [
        templar.resolve(
          value,
          lazyScope(site, () => staticDicts(site, dicts)),
        ),
      ].flat();
      const file = names.map((name) => firstFile([`${directory}/vars`, directory], str(name))).find(Boolean);
      const vars = file && files.readYaml(file, { from: position });
      if (vars instanceof Dict) dicts.push(vars);
    } catch (error) {
      if (!(error instanceof UndefinedError)) throw error;
    }
  }
  return dicts;
}
