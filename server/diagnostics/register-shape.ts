import type { Task } from '../playbook/types.ts';
import type { Expression } from '../template/ast.ts';
import { str } from '../values/repr.ts';
import type { Finding, Subject } from './rule.ts';
import { fieldRead } from './snippets.ts';

/** Return values that a looped task has only for each item. */
const OF_AN_ITEM = new Set(
  'stdout stdout_lines stderr stderr_lines rc cmd stat json content status files item dest'.split(' '),
);
/** Modules known to return no `results` of their own, unlike those for packages. */
const WITHOUT_RESULTS = new Set(
  'command shell raw script stat uri get_url slurp find file copy template lineinfile debug'.split(' '),
);
const GUARDS = new Set(['defined', 'undefined', 'default', 'd']);

/** A register with a loop holds only `results`; one without has none. */
export function* registerShape({ tasks, snippets }: Subject): Iterable<Finding> {
  const ambiguous = ambiguousNames(tasks);
  const latest = new Map<string, Task>();
  for (const task of tasks) {
    const own = latest.size > 0 ? snippets.ofTask(task) : [];
    for (const { expressions, position } of own) {
      for (const { name, field } of expressions.flatMap((expression) => fieldRead(expression) ?? [])) {
        const source = name === task.register ? undefined : latest.get(name);
        const problem = source && misread(source, name, field);
        if (!problem || own.some((snippet) => snippet.expressions.some((expression) => guards(expression, name))))
          continue;
        yield {
          severity: 'warning',
          ...problem,
          position,
          related: [{ message: `${name} is registered here.`, position: source.position }],
        };
      }
    }
    // What a dynamic include sets is not known yet.
    if (task.action?.startsWith('include_')) latest.clear();
    if (task.register && !ambiguous.has(task.register)) latest.set(task.register, task);
  }
}

function misread(source: Task, name: string, field: string): Pick<Finding, 'message' | 'help'> | undefined {
  if (source.loop && OF_AN_ITEM.has(field)) {
    return {
      message: `${name}.${field} does not exist: ${name} is registered by a task with a loop.`,
      help: `Each item has its own, as in ${name}.results[0].${field}.`,
    };
  }
  if (source.loop || field !== 'results' || !WITHOUT_RESULTS.has(source.action ?? '')) return undefined;
  return {
    message: `${name}.results does not exist: ${name} is registered by a task without a loop.`,
    help: `The return values are in ${name} itself.`,
  };
}

/** Names whose shape depends on which tasks ran. */
function ambiguousNames(tasks: readonly Task[]): Set<string> {
  const ambiguous = new Set<string>();
  const shapes = new Map<string, string>();
  for (const { action, args, register, loop } of tasks) {
    if (action === 'set_fact') for (const key of args.keys()) ambiguous.add(str(key));
    if (!register) continue;
    const shape = loop ? 'looped' : WITHOUT_RESULTS.has(action ?? '') ? 'plain' : 'unknown';
    if ((shapes.get(register) ?? shape) !== shape) ambiguous.add(register);
    shapes.set(register, shape);
  }
  return ambiguous;
}

/** `name.field is defined` or `name.field | default(...)`: the author allows for its absence. */
function guards(expression: Expression, name: string): boolean {
  if ((expression.kind !== 'test' && expression.kind !== 'filter') || !GUARDS.has(expression.call.name)) return false;
  let { input } = expression;
  while ((input.kind === 'attribute' || input.kind === 'item') && input.object.kind !== 'name') input = input.object;
  return fieldRead(input)?.name === name;
}
