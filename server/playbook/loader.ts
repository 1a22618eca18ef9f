import { dirname } from 'node:path';
import type { Dict, Value } from '../values/model.ts';
import { repr, str } from '../values/repr.ts';
import { readAdHoc } from './ad-hoc.ts';
import { inherit } from './context.ts';
import { Entry } from './entry.ts';
import { checkOptions, fileArgument, roleRequest } from './includes.ts';
import { APPLY_KEYWORDS } from './keywords.ts';
import { readTaskFile, useRole } from './nodes.ts';
import { readPlaybook } from './playbook.ts';
import { openRole } from './roles.ts';
import { type LoaderOptions, nothingGathered, type Session, type Site } from './site.ts';
import { findTaskFile } from './task-files.ts';
import type { Context, Included, Loader, Task } from './types.ts';

export function createLoader(options: LoaderOptions): Loader {
  const session: Session = {
    ...options,
    folders: options.folders ?? [],
    collections: new Map(),
    includes: new WeakMap(),
  };
  const loaded = new WeakMap<Task, Map<string, Included>>();
  const loopNames = new WeakMap<Task, Set<string>>();
  return {
    playbook(path) {
      const plays = readPlaybook(path, options.directory ?? dirname(path), session);
      return plays.map((play, index) => (index === 0 ? { ...play, startsPlaybook: true } : play));
    },
    adHoc: (task, directory) => ({ ...readAdHoc(task, directory, session), startsPlaybook: true }),
    include(_play, task, args, loopVars = []) {
      const known = loaded.get(task) ?? new Map<string, Included>();
      // Items share what is read, unless the name of an import depends on them.
      const used = loopNames.get(task) ?? new Set<string>();
      const valueOf = (name: string): Value | undefined =>
        loopVars.findLast(({ vars }) => vars.has(name))?.vars.get(name);
      const key = (): string => repr([args, ...[...used].map((name) => valueOf(name) ?? null)]);
      const loopVariable = (name: string): Value | undefined => {
        if (valueOf(name) !== undefined) loopNames.set(task, used.add(name));
        return valueOf(name);
      };
      const included = known.get(key()) ?? readIncluded(task, args, session, loopVariable);
      loaded.set(task, known.set(key(), included));
      return included;
    },
    peek: (task, means) => readIncluded(task, task.args, { ...session, ...means, folders: [] }, undefined),
  };
}

/** Included tasks inherit from what encloses the include and from `apply`. Of the include itself they get only `vars`. */
function readIncluded(task: Task, rendered: Dict, session: Session, loopVariable: Site['loopVariable']): Included {
  const include = session.includes.get(task);
  if (!include || task.action === undefined) throw new Error(`${str(task.spelling)} is not an include of this loader`);
  const { site: outer, entry, apply } = include;
  const args = new Entry(rendered, task.position);
  checkOptions(task.action, args, true);
  apply?.allowOnly(APPLY_KEYWORDS, '"apply"');

  const { includeParams } = task.context;
  const params = includeParams.slice(outer.context.includeParams.length);
  const passed = { ...outer.context, vars: [...outer.context.vars, ...params], includeParams };
  const gathered = nothingGathered();
  const context = apply ? withApplied(passed, apply, session) : passed;
  const site: Site = { ...outer, session, context, gathered, imports: [], loopVariable, included: true, unheard: [] };
  const brought = { handlers: gathered.handlers, publicRoles: gathered.roles };
  if (task.action === 'include_role') {
    const request = roleRequest(args, entry, 'include', task.context.collections);
    // Each item makes another role of it. Items can share what is read where that decides nothing.
    const item =
      task.loop &&
      (request.allowDuplicates ? '' : repr(loopVariable?.(str(loopVariable('ansible_loop_var') ?? '')) ?? null));
    return {
      name: request.name,
      nodes: useRole(
        openRole({ ...request, item }, site),
        args.flag('public') ?? site.session.settings.privateRoleVars === false,
      ),
      ...brought,
    };
  }
  const file = findTaskFile(str(fileArgument(rendered)), task.position, site, 'include');
  return { name: file.path, nodes: readTaskFile(file, task.position, site), ...brought };
}

function withApplied(outer: Context, apply: Entry, session: Session): Context {
  const context = inherit(outer, apply, 'apply vars', session);
  return { ...context, appliedTags: [...(outer.appliedTags ?? []), ...context.tags.slice(outer.tags.length)] };
}
