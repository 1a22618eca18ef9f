import type { Task } from '../../playbook/types.ts';
import { didYouMean, InputError } from '../../values/errors.ts';
import { Dict, OMIT, TemplateText, type Value } from '../../values/model.ts';
import { str, typeName } from '../../values/repr.ts';
import type { HostScope } from '../../vars/scope.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';

/** The canonical name of a task's module, which `action: "{{ name }}"` leaves open until now. */
export function resolveAction({ world }: HostStep, task: Task, keywords: Keywords): string {
  if (task.action !== undefined) return task.action;
  const spelling = keywords.text('action', task.spelling) ?? '';
  const where = { collections: task.context.collections, folders: keywords.scope.searchPath() };
  const name = world.actions.resolve(spelling, where);
  if (name !== undefined) return name;
  throw new InputError(`There is no module "${spelling}".`, {
    position: task.position,
    help: didYouMean(spelling, world.actions.names()),
  });
}

/** `module_defaults`, then `args`, then the task's own. A value that is `omit` takes those below it away too. */
export function renderArguments(
  at: HostStep,
  task: Task,
  { scope }: Keywords,
  action: string,
  unrendered: readonly string[],
): Dict {
  const sources = [...defaultsFor(at, task, action, scope), ...task.argTemplates, task.args];
  return merged(at, task, scope, { action, sources, unrendered });
}

/** The defaults of the module that `package` or `service` has chosen, where that was not known from the host's facts. */
export function lateDefaults(at: HostStep, task: Task, { scope }: Keywords, action: string, module: string): Dict {
  if (standsFor(task, action, scope).length > 0) return new Dict();
  const nearest = new Map(task.context.moduleDefaults.flatMap((level) => level.entries()));
  return merged(at, task, scope, { action, sources: [nearest.get(module) ?? null], unrendered: [] });
}

function merged(
  { world: { templar } }: HostStep,
  task: Task,
  scope: HostScope,
  { action, sources, unrendered }: { action: string; sources: Value[]; unrendered: readonly string[] },
): Dict {
  // What is overridden is not rendered.
  const highest = new Dict();
  for (const source of sources) {
    const given = source instanceof Dict ? source : templar.resolveArguments(source, scope);
    if (given === OMIT || given === null) continue;
    if (!(given instanceof Dict)) {
      throw new InputError(`The arguments of ${action} must be a mapping, not a ${typeName(given)}.`, {
        position: source instanceof TemplateText ? source.position : task.position,
      });
    }
    for (const [key, written] of given.entries()) {
      const name = key instanceof TemplateText ? str(templar.resolve(key, scope)) : key;
      highest.set(name, written);
    }
  }
  const args = new Dict();
  for (const [name, written] of highest.entries()) {
    const value = unrendered.includes(name as string) ? written : templar.resolve(written, scope);
    if (value !== OMIT) args.set(name, value);
  }
  return args;
}

/** For each key the nearest level counts, as a whole. Defaults for a group come below those for the module. */
function defaultsFor({ world }: HostStep, task: Task, action: string, scope: HostScope): Value[] {
  const { context } = task;
  if (context.moduleDefaults.length === 0) return [];
  const nearest = new Map(context.moduleDefaults.flatMap((level) => level.entries()));
  const ofGroups = [...nearest]
    .filter(([key]) => str(key).startsWith('group/') && world.actions.inGroup(action, str(key).slice('group/'.length)))
    .map(([, defaults]) => defaults);
  const routed = [...nearest]
    .filter(([key]) => world.actions.takesDefaults(action, str(key)))
    .map(([, defaults]) => defaults);
  return [
    ...ofGroups,
    ...routed,
    ...[...standsFor(task, action, scope), action].map((name) => nearest.get(name) ?? null),
  ];
}

/** The modules that an action hands its work to, whose defaults it takes too. */
function standsFor(task: Task, action: string, scope: HostScope): string[] {
  if (action === 'gather_facts') return ['setup'];
  const fact = action === 'package' ? 'pkg_mgr' : action === 'service' ? 'service_mgr' : undefined;
  // The host's facts do not tell where the module is named, or runs on another host.
  const chosen = task.args.has('use') || (action === 'package' && scope.get('ansible_package_use') !== undefined);
  const manager = fact && !chosen && scope.delegate === undefined && scope.learnt?.factsNamespace().get(fact);
  return typeof manager === 'string' ? [manager] : [];
}
