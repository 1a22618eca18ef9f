import { basename } from 'node:path';
import type { Position } from '../../shared/position.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { builtinName, type Call, readCall, withoutArguments } from './action.ts';
import { inFile, inherit, readCollections } from './context.ts';
import { Entry, entriesOf, kindOf, malformed, startOf } from './entry.ts';
import { checkImport, checkOptions, fileArgument, readInclude, roleRequest } from './includes.ts';
import { BLOCK_KEYWORDS, HANDLER_KEYWORDS, TASK_KEYWORDS } from './keywords.ts';
import { modernInclude } from './old-include.ts';
import { isLoopKeyword, readRepetition } from './repetition.ts';
import { type OpenRole, openRole } from './roles.ts';
import { countTask, deeper, type Site, type TaskFile } from './site.ts';
import { renderStatic } from './static-names.ts';
import { findTaskFile } from './task-files.ts';
import { readTask } from './task.ts';
import type { Block, Condition, Node, Task } from './types.ts';

/** The tasks and blocks under a keyword, with static imports in place. */
export function readSection(owner: Entry, key: string, site: Site): Node[] {
  return readNodes(owner.list(key), owner.position, site);
}

function readNodes(list: Value[], position: Position, site: Site): Node[] {
  return entriesOf(list, 'A task', position).map((entry) => readNode(entry, site));
}

/** Where `invalid_task_attribute_failed` is off. Any other unknown key of a task counts as a second module. */
function withoutTolerated(entry: Entry, { session, inHandlers }: Site): Entry {
  if (session.settings.invalidTaskAttributeFailed) return entry;
  const strays = (inHandlers ? ['static'] : ['static', 'listen']).filter((key) => entry.has(key));
  if (strays.length === 0) return entry;
  for (const key of strays) session.warn(`"${key}" is not a keyword of a task.`, entry.keyAt(key));
  return new Entry(withoutArguments(entry.fields, strays, entry.position), entry.position);
}

function readNode(written: Entry, site: Site): Node {
  countTask(site, written.position);
  if (written.has('block') || written.has('rescue') || written.has('always')) return readBlock(written, site);
  const entry = withoutTolerated(written, site);
  const collections = entry.has('collections') ? readCollections(entry) : site.context.collections;
  const call = readCall(entry, site.inHandlers ? HANDLER_KEYWORDS : TASK_KEYWORDS, collections, site.session);
  const { action } = call;
  if (action === 'include_tasks' && builtinName(str(call.spelling)) === 'include')
    return readOldInclude(entry, call, site);
  if (action === 'include_tasks' || action === 'include_role') return readInclude(entry, call, action, site);
  if (action === 'import_tasks' || action === 'import_role') return readImport(entry, call, action, site);
  return readTask(entry, call, site);
}

function readOldInclude(written: Entry, given: Call, site: Site): Node {
  const { entry, call } = modernInclude(written, given, site);
  if (call.action === 'import_tasks') return readImport(entry, call, 'import_tasks', site);
  const task = readInclude(entry, call, 'include_tasks', site);
  // `--tags` chooses only among the tasks that it brings. The loader knows an include by its object, so this is no copy.
  return Object.assign(task, { context: { ...task.context, tags: [...task.context.tags, 'always'] } });
}

function readBlock(entry: Entry, outer: Site): Block {
  for (const key of entry.fields.keys()) {
    if (!BLOCK_KEYWORDS.has(str(key)) && !isLoopKeyword(key)) throw entry.unknown(key, BLOCK_KEYWORDS, 'a block');
  }
  const orphan = entry.list('block').length === 0 && ['rescue', 'always'].find((key) => entry.list(key).length > 0);
  if (orphan) throw malformed(`"${orphan}" needs a "block" with tasks beside it.`, entry.keyAt(orphan));
  const site = { ...outer, context: inherit(outer.context, entry, 'block vars', outer.session) };
  return {
    kind: 'block',
    position: entry.position,
    name: entry.text('name'),
    block: readSection(entry, 'block', site),
    rescue: readSection(entry, 'rescue', site),
    always: readSection(entry, 'always', site),
    context: site.context,
    ...readRepetition(entry, site.session),
  };
}

function readImport(entry: Entry, call: Call, action: string, outer: Site): Block {
  checkImport(entry, action, outer);
  const site = { ...outer, context: inherit(outer.context, entry, 'import vars', outer.session) };
  const position = entry.at(call.key);
  checkOptions(action, new Entry(call.args, position), call.argTemplates.length === 0);
  const rendered = [...call.argTemplates, call.args].map((source) =>
    renderStatic(source, site, position, action === 'import_tasks' ? 4 : 1),
  );
  const args = new Entry(new Dict(rendered.flatMap((dict) => (dict instanceof Dict ? dict.entries() : []))), position);
  checkOptions(action, args, true);
  let block: Node[];
  if (action === 'import_tasks') {
    block = readTaskFile(findTaskFile(str(fileArgument(args.fields)), position, site, 'import'), position, site);
  } else {
    const request = roleRequest(args, entry, 'import', site.context.collections);
    const isPublic = args.flag('public') ?? !site.session.settings.privateRoleVars;
    block = useRole(openRole({ ...request, private: !isPublic }, site), true, site.unheard);
  }
  return {
    kind: 'block',
    imported: true,
    position: entry.position,
    name: entry.text('name'),
    block,
    rescue: [],
    always: [],
    context: site.context,
  };
}

/** The tasks of an imported or included file. */
export function readTaskFile(file: TaskFile, from: Position, site: Site): Node[] {
  const enclosingFiles = [file, ...site.enclosingFiles];
  return readFile(file.path, from, { ...site, enclosingFiles, imports: deeper(site.imports, file.path, from) });
}

function readFile(file: string | undefined, from: Position, site: Site): Node[] {
  if (file === undefined) return [];
  const { contents } = site.gathered;
  const content = contents.get(file) ?? site.session.files.readYaml(file, { from }) ?? [];
  contents.set(file, content);
  if (content instanceof Dict && content.size === 0) return [];
  if (!Array.isArray(content)) {
    throw malformed(
      `${basename(file)} must hold a list of tasks, not ${kindOf(content)}.`,
      startOf(file),
      'Start each task with a dash.',
    );
  }
  return readNodes(content, startOf(file), { ...site, context: inFile(site.context, file) });
}

/** The nodes of an imported or included role. Its handlers join the play, and with `joins` it does too. */
export function useRole(role: OpenRole, joins: boolean, unheard: readonly Condition[] = []): Node[] {
  const { gathered } = role.site;
  const nodes = roleNodes(role);
  if (joins) gathered.roles.push(role.use);
  gathered.handlers.push(...roleHandlers(role, unheard));
  return nodes;
}

export function roleNodes({ use, site, position, dependencies, validation, tasksFile }: OpenRole): Node[] {
  const before = dependencies.flatMap(roleNodes);
  const tasks = readFile(tasksFile, position, site);
  return [...before, { kind: 'role', role: use, tasks: validation ? [validation, ...tasks] : tasks }];
}

export function roleHandlers(
  { site, position, dependencies, handlersFile }: OpenRole,
  unheard: readonly Condition[],
): Task[] {
  const before = dependencies.flatMap((dependency) => roleHandlers(dependency, unheard));
  const context = { ...site.context, when: site.context.when.filter((condition) => !unheard.includes(condition)) };
  return [...before, ...asHandlers(readFile(handlersFile, position, { ...site, context, inHandlers: true }), site)];
}

export function asHandlers(nodes: readonly Node[], site: Site): Task[] {
  let open: Position | undefined;
  return nodes.flatMap((node) => {
    if (node.kind === 'role') return [];
    open = node.kind === 'block' && !node.imported ? undefined : (open ?? node.position);
    const handlerGroup = open ?? node.position;
    // The loader knows an include by its object, so this is no copy.
    return handlersIn([node], site).map((handler) => Object.assign(handler, { handlerGroup }));
  });
}

/** Each task of a block among handlers is a handler of its own. */
function handlersIn(nodes: readonly Node[], site: Site): Task[] {
  return nodes.flatMap((node) => {
    if (node.kind === 'role') return [];
    if (node.kind === 'task' ? node.action === 'include_role' : node.block.some(({ kind }) => kind === 'role')) {
      throw malformed(
        'A role cannot be a handler.',
        node.position,
        'Let the handler include a task file that brings in the role.',
      );
    }
    if (node.kind === 'task') return node;
    if (node.loop || node.retry) {
      throw malformed(
        'A block among handlers cannot repeat.',
        node.position,
        'Let a handler include a task file that has the block.',
      );
    }
    if (node.rescue.length > 0 || node.always.length > 0) {
      site.session.warn('"rescue" and "always" have no effect among handlers.', node.position);
    }
    return handlersIn(node.block, site);
  });
}
