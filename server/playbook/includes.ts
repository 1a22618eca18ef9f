import { didYouMean } from '../values/errors.ts';
import type { Dict, Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { type Call, withoutArguments } from './action.ts';
import { readVars } from './context.ts';
import { Entry, isText, malformed } from './entry.ts';
import { APPLY_KEYWORDS, INCLUDE_KEYWORDS, TASK_ONLY } from './keywords.ts';
import { isLoopKeyword } from './repetition.ts';
import type { RolePart } from './role-files.ts';
import type { RoleRequest } from './roles.ts';
import type { Site } from './site.ts';
import { readTask } from './task.ts';
import type { Task } from './types.ts';

const ROLE_PARTS: readonly RolePart[] = ['tasks', 'handlers', 'vars', 'defaults'];
const ROLE_OPTIONS = [
  'name',
  'role',
  'public',
  'allow_duplicates',
  'rolespec_validate',
  ...ROLE_PARTS.map((part) => `${part}_from`),
];
const STRAY_HELP = 'Put it on the included tasks. To retry them all, put the include in a block with "until".';
const FILE_OPTIONS = ['file', '_raw_params'];

/** Checks the arguments of any of the four imports and includes, as far as they are known. */
export function checkOptions(action: string, args: Entry, complete: boolean): void {
  const [options, required] = action.endsWith('_role')
    ? [ROLE_OPTIONS, ['name', 'role']]
    : [FILE_OPTIONS, FILE_OPTIONS];
  for (const key of args.fields.keys().map(str)) {
    if (
      options.includes(key) ||
      (key === 'apply' && action.startsWith('include_')) ||
      (key === 'rescuable' && action === 'include_role')
    )
      continue;
    if (key === '_raw_params')
      throw malformed(`"${action}" takes no free text.`, args.at(key), 'Write "name: ROLE" under it.');
    const help =
      didYouMean(key, options) ??
      (key === 'apply' ? 'Put the keywords on the import itself.' : 'Variables go under "vars".');
    throw malformed(`"${key}" is not an option of "${action}".`, args.keyAt(key), help);
  }
  if (complete && !required.some((key) => args.get(key))) {
    throw malformed(
      `"${action}" needs ${action.endsWith('_role') ? 'the "name" of a role' : 'a file'}.`,
      args.position,
    );
  }
}

/** An import is not a task at run time, so what only a task can have is refused, or reported where Ansible lets it pass. */
export function checkImport(entry: Entry, action: string, { session }: Site): void {
  const loop = entry.fields.keys().find(isLoopKeyword);
  if (loop) {
    throw malformed(
      `"${action}" cannot loop.`,
      entry.keyAt(loop),
      `Write "${action.replace('import', 'include')}", or put the loop on a block around it.`,
    );
  }
  for (const key of [...TASK_ONLY, 'listen']) {
    if (entry.has(key)) session.warn(`"${key}" has no effect on "${action}".`, entry.keyAt(key));
  }
}

/** Reads a dynamic include, and notes what its tasks will inherit. `apply` stays out of the arguments, unrendered. */
export function readInclude(written: Entry, call: Call, action: string, site: Site): Task {
  const strays = written.fields
    .keys()
    .map(str)
    .filter((key) => key !== call.key && !INCLUDE_KEYWORDS.has(key) && !isLoopKeyword(key));
  for (const key of strays) {
    const message = `"${key}" is not a keyword of "${action}".`;
    const help = APPLY_KEYWORDS.has(key) ? 'To pass it to the included tasks, put it under "apply".' : STRAY_HELP;
    if (site.session.settings.invalidTaskAttributeFailed) throw malformed(message, written.keyAt(key), help);
    site.session.warn(message, written.keyAt(key));
  }
  const entry =
    strays.length > 0
      ? new Entry(withoutArguments(written.fields, strays, written.position), written.position)
      : written;
  const args = new Entry(call.args, entry.at(call.key));
  checkOptions(action, args, call.argTemplates.length === 0);
  const apply = args.mapping('apply');
  const read = readTask(entry, { ...call, args: withoutArguments(call.args, ['apply'], args.position) }, site);
  // Its own `when` and arguments see its `vars` at the rank that they have for the included tasks.
  const includeParams = [...read.context.includeParams, ...readVars(entry, 'include params', site.session)];
  const task = { ...read, context: { ...read.context, includeParams }, apply: apply?.fields };
  site.session.includes.set(task, { site, entry, apply });
  return task;
}

/** The role that rendered arguments ask for. */
export function roleRequest(
  args: Entry,
  task: Entry,
  via: 'import' | 'include',
  collections: readonly string[],
): RoleRequest {
  const from: Partial<Record<RolePart, string>> = {};
  for (const part of ROLE_PARTS) {
    const name = args.get(`${part}_from`);
    if (name !== undefined && !isText(name)) throw args.wrongKind(`${part}_from`, 'text');
    if (name !== undefined) from[part] = str(name);
  }
  return {
    name: str(args.get('name') ?? args.get('role') ?? ''),
    position: args.position,
    collections,
    via,
    vars: task.get('vars'),
    from,
    allowDuplicates: args.flag('allow_duplicates') ?? true,
    validate: args.flag('rolespec_validate'),
  };
}

export function fileArgument(args: Dict): Value {
  return args.get('file') ?? args.get('_raw_params') ?? null;
}
