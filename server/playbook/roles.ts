import { dirname } from 'node:path';
import type { Position } from '../../shared/position.ts';
import { Dict, type Value } from '../values/model.ts';
import { ENTRY_VARS, positionOfValue, type VarLayer } from '../values/origin.ts';
import { repr, str } from '../values/repr.ts';
import { resolveAction, withoutArguments } from './action.ts';
import { inherit, readCollections, readTags } from './context.ts';
import { Entry, kindOf, malformed } from './entry.ts';
import { ROLE_KEYWORDS, ROLE_META_KEYWORDS } from './keywords.ts';
import { findRole, findRoleFiles, type RolePart, type RoleSearch, readRoleMeta, readRoleVars } from './role-files.ts';
import { countTask, deeper, type Site } from './site.ts';
import { renderStatic, withDependencies } from './static-names.ts';
import { implicitTask } from './task.ts';
import type { Context, RoleUse, Task } from './types.ts';

/** One mention of a role, in any of its forms. */
export interface RoleRequest extends RoleSearch {
  readonly via: RoleUse['via'];
  /** The keywords of an entry in `roles` or `dependencies`. Those of a task are in the site already. */
  readonly keywords?: Entry;
  readonly params?: Dict;
  /** The `vars` of the entry or task. */
  readonly vars?: Value;
  readonly from?: Readonly<Partial<Record<RolePart, string>>>;
  readonly allowDuplicates?: boolean;
  readonly validate?: boolean;
  /** What tells the turns of a looped include apart. */
  readonly item?: string;
  /** An import that keeps its variables to itself. */
  readonly private?: boolean;
}

/** A role with all but its tasks and handlers read. */
export interface OpenRole {
  readonly use: RoleUse;
  readonly site: Site;
  readonly position: Position;
  readonly dependencies: readonly OpenRole[];
  readonly validation: Task | undefined;
  readonly tasksFile: string | undefined;
  readonly handlersFile: string | undefined;
}

/** The entries of `roles` or `dependencies`. */
export function readRoleList(
  owner: Entry,
  key: string,
  site: Site,
  search: Omit<RoleSearch, 'name' | 'position'>,
): RoleRequest[] {
  const via = key === 'roles' ? 'roles' : 'dependency';
  return owner.list(key).map((item, index, list) => {
    const position = positionOfValue(list, index) ?? owner.position;
    const entry = new Entry(item instanceof Dict ? item : Dict.of({ role: item }), position);
    const name = entry.get('role') ?? entry.get('name') ?? (via === 'dependency' ? nameFromSource(entry) : undefined);
    if (name === undefined || name instanceof Dict || Array.isArray(name)) {
      throw malformed(
        `A role needs a name, not ${kindOf(name ?? null)}.`,
        position,
        'Write "- NAME" or "- role: NAME".',
      );
    }
    const keywords = entry.fields.keys().filter((keyword) => ROLE_KEYWORDS.has(str(keyword)));
    const params = withoutArguments(entry.fields, keywords, position);
    return {
      ...search,
      name: str(renderStatic(name, site, position)),
      position,
      via,
      keywords: new Entry(withoutArguments(entry.fields, params.keys(), position), position),
      params,
      vars: entry.get('vars'),
    };
  });
}

/** A dependency may be given as ansible-galaxy installs it: by `src`, a name or the address of a repository. */
function nameFromSource(entry: Entry): string | undefined {
  const source = entry.text('src');
  if (source === undefined) return undefined;
  const [address = '', , name] = str(source).split(',');
  return name ?? address.replace(/^.*\/|\.git$|\.tar\.gz$/g, '');
}

export function openRole(request: RoleRequest, outer: Site): OpenRole {
  const { session } = outer;
  const { position, keywords, params, from = {} } = request;
  const { rules } = session.settings.ansible;
  countTask(outer, position);
  const location = findRole(request, outer);
  if (!session.folders.includes(location.path)) session.folders.push(location.path);
  const filesOf = (part: RolePart): string[] => {
    const found = findRoleFiles(location, part, from[part], position, {
      requiresFolder: rules.requiresRoleFiles,
      failsTask: rules.requiresRoleFiles && request.via === 'include',
    });
    // Looking notes that it is missing, so that a resume sees one that has been added.
    if (found.length === 0) session.files.stat(`${location.path}/${part}/main.yml`);
    return found;
  };
  const meta = readRoleMeta(location, 'main', session, position);
  meta?.allowOnly(ROLE_META_KEYWORDS, "a role's meta file");

  const uses: RoleUse[] = [];
  const shared = !rules.roleEntryVarsStayInRole && request.vars instanceof Dict ? request.vars : undefined;
  const use: RoleUse = {
    ...location,
    identity: identityOf(location.path, location.name, request),
    allowDuplicates: request.allowDuplicates ?? meta?.flag('allow_duplicates') ?? false,
    private: request.private ?? (request.via === 'roles' && session.settings.privateRoleVars === true),
    defaults: readRoleVars(filesOf('defaults'), 'role defaults', session, position),
    vars: [
      ...(shared ? [{ level: ENTRY_VARS, vars: shared, position }] : []),
      ...readRoleVars(filesOf('vars'), 'role vars', session, position),
    ],
    params: params?.size ? [{ level: 'role params', vars: params, position }] : [],
    dependencies: uses,
    parent: outer.context.role,
    via: request.via,
  };
  // A role does not see the `collections` of the playbook. Its dependencies are not looked for in those of its meta file either.
  const own = location.collection ? [location.collection] : [];
  const collections = [...own, ...(meta ? readCollections(meta) : [])];
  const entered: Context = {
    ...outer.context,
    role: use,
    vars: beneathFiles(outer.context.vars, [use.parent ?? use, use]),
  };
  const inherited = keywords ? inherit(entered, keywords, ENTRY_VARS, session) : entered;
  // The `vars` of an entry rank below those of the blocks and imports around it.
  const vars = shared
    ? entered.vars
    : inherited.vars.toSorted((a, b) => +(b.level === ENTRY_VARS) - +(a.level === ENTRY_VARS));
  // The parameters of a role beat the `vars` with which it brings in another.
  const includeParams = [...inherited.includeParams, ...(keywords ? [] : (use.parent?.params ?? []))];
  const context = { ...inherited, vars, includeParams, collections };
  const entryConditions = [...(outer.entryConditions ?? []), ...inherited.when.slice(entered.when.length)];
  const unheard = inherited.when.filter((condition) => !entryConditions.includes(condition));
  const imports = deeper(outer.imports, `role ${location.name}`, position);
  const around: Site = { ...outer, context, enclosingFiles: [], imports, entryConditions, unheard };

  const required = meta
    ? readRoleList(meta, 'dependencies', around, { collections: own, siblings: dirname(location.path) })
    : [];
  const dependencies = required.map((dependency) => openRole(dependency, around));
  uses.push(...dependencies.map((dependency) => dependency.use));
  const below = uses.flatMap(withDependencies);
  const site = {
    ...around,
    context: {
      ...context,
      vars: vars.flatMap((layer) => (entered.vars.includes(layer) ? beneathFiles([layer], below) : layer)),
    },
  };
  const specs =
    request.validate === false ? undefined : (readRoleMeta(location, 'argument_specs', session, position) ?? meta);
  return {
    use,
    site,
    position,
    dependencies,
    validation: specs && validationTask(specs, from.tasks ?? 'main', use, site),
    tasksFile: filesOf('tasks')[0],
    handlersFile: filesOf('handlers')[0],
  };
}

function identityOf(path: string, name: string, { via, keywords, params, vars, from, item }: RoleRequest): string {
  const canonical = (value: Value | undefined): unknown => {
    if (Array.isArray(value)) return value.map(canonical);
    if (!(value instanceof Dict)) return repr(value ?? null);
    return value
      .entries()
      .map(([key, item]) => JSON.stringify([repr(key), canonical(item)]))
      .sort()
      .join();
  };
  return JSON.stringify([
    path,
    name,
    via === 'import' || via === 'include',
    canonical(params ?? new Dict()),
    canonical(vars ?? new Dict()),
    canonical(keywords?.items('when').map(({ value }) => value) ?? []),
    canonical(keywords ? readTags(keywords) : []),
    from ?? {},
    item,
  ]);
}

/** The `vars` of a role's entry beat its own files, but in the roles that it brings in they rank below such files. */
function beneathFiles(layers: readonly VarLayer[], roles: readonly RoleUse[]): readonly VarLayer[] {
  const files = roles.flatMap((role) => role.vars);
  return layers.map((layer) => {
    if (layer.level !== ENTRY_VARS || !layer.position) return layer;
    const beaten = layer.vars.keys().filter((name) => files.some((file) => file.vars.has(name)));
    return beaten.length > 0 ? { ...layer, vars: withoutArguments(layer.vars, beaten, layer.position) } : layer;
  });
}

function validationTask(specs: Entry, entryPoint: string, role: RoleUse, { context, session }: Site): Task | undefined {
  const spec =
    specs.get('argument_specs') instanceof Dict ? specs.mapping('argument_specs')?.mapping(entryPoint) : undefined;
  if (!spec?.fields.size) return undefined;
  const description = spec.text('short_description');
  const spelling = 'ansible.builtin.validate_argument_spec';
  return implicitTask({
    position: spec.position,
    name: `Validating arguments against arg spec '${entryPoint}'${description === undefined ? '' : ` - ${str(description)}`}`,
    spelling,
    action: resolveAction(spelling, [], session),
    args: Dict.of({
      argument_spec: spec.get('options') ?? new Dict(),
      provided_arguments: role.params[0]?.vars ?? new Dict(),
      validate_args_context: Dict.of({
        type: 'role',
        name: role.shortName,
        argument_spec_name: entryPoint,
        path: role.path,
      }),
    }),
    context: { ...context, tags: [...context.tags, 'always'] },
  });
}
