import type { Effect } from '../modules/types.ts';
import type { Task } from '../playbook/types.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { mergeDicts } from '../values/merge.ts';
import { Dict, type Value } from '../values/model.ts';
import { positionOfKey } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { Batch } from './batch.ts';
import { applyMeta } from './meta.ts';
import type { Outcome, Step, Verdict, Walker } from './steps.ts';
import type { World } from './world.ts';

/** Changes the run by an outcome. It evaluates nothing, so that it does the same when a run is resumed. */
export function apply(
  batch: Batch,
  walker: Walker,
  step: Step,
  outcome: Outcome,
  everyone?: readonly Walker[],
): Verdict {
  const { run } = batch;
  const { status, changed, result } = outcome;
  const host = walker.name;
  const receivers = (everyone ?? [walker]).map(({ name }) => name);
  const assign = (hosts: readonly string[], name: string, value: Value): void => {
    for (const each of hosts) setVariable(run.world, each, 'assigned', { name, value, step, outcome });
  };
  const task = step.kind === 'task' ? step.node : undefined;
  if (task?.register) assign(receivers, task.register, result);
  const role = task?.action === 'meta' ? undefined : step.node.context.role;
  if (role && status !== 'skipped' && !walker.roles.has(role.identity)) walker.roles.set(role.identity, 'begun');

  if (status === 'failed' || status === 'unreachable') {
    if (outcome.ignored) {
      run.count(host, 'ok', 'ignored', ...(changed ? (['changed'] as const) : []));
      return 'ok';
    }
    if (status === 'failed' && step.frame.rescuable) {
      // Ansible's recap calls an include that could not be loaded failed, although it is rescued.
      run.count(host, outcome.unloadable ? 'failed' : 'rescued');
      assign(
        receivers,
        'ansible_failed_task',
        outcome.failedTask ?? Dict.of({ name: str(step.node.name ?? ''), action: 'block' }),
      );
      assign(receivers, 'ansible_failed_result', result);
      return 'failed';
    }
    run.count(host, status);
    batch.lose(host, status);
    if (status === 'unreachable') walker.park();
    return 'failed';
  }

  if (!task) return 'ok';
  if (task.action === 'meta') {
    if (status === 'ok') applyMeta(batch, walker, str(result.get('msg') ?? ''));
    return 'ok';
  }
  if (status === 'skipped') {
    run.count(host, 'skipped');
    return 'ok';
  }
  outcome.effects?.forEach((effect, index) => {
    const delegate = outcome.effectHosts?.[index];
    for (const each of delegate ? [delegate] : receivers) applyEffect(batch, each, effect, step, outcome);
  });
  if (changed) notify(batch, walker, task, outcome);
  // An include counts once for each file that it brings.
  if (!outcome.includes) run.count(host, 'ok', ...(changed ? (['changed'] as const) : []));
  return 'ok';
}

export function unknownNotification({ handlers, run }: Batch, { status, notify }: Outcome): string | undefined {
  if (status !== 'changed' || !run.world.settings.errorOnMissingHandler) return undefined;
  return notify?.find((name) => handlers.notifiedBy(name).length === 0);
}

function notify(batch: Batch, walker: Walker, { position }: Task, outcome: Outcome): void {
  const { handlers } = batch;
  for (const name of outcome.notify ?? []) {
    const message = `The requested handler '${name}' was not found.`;
    if (handlers.notifiedBy(name).length > 0) walker.notifications.add(name);
    else if (unknownNotification(batch, outcome) === undefined) batch.run.world.warn(message, position);
    else throw new InputError(message, { position, help: didYouMean(name, handlers.known()) });
  }
}

function applyEffect({ run }: Batch, host: string, effect: Effect, step: Step, outcome: Outcome): void {
  const { world } = run;
  switch (effect.type) {
    case 'facts':
      world.variables.addFacts(host, effect.facts);
      if (outcome.hidden) {
        for (const name of ['ansible_facts', ...effect.facts.keys()])
          world.variables.ofHost(host).concealed.add(str(name));
      }
      return;
    case 'set-vars':
    case 'include-vars': {
      const layer = effect.type === 'set-vars' ? 'assigned' : 'included';
      for (const [name, value] of effect.vars.entries()) {
        setVariable(world, host, layer, { name: str(name), value, step, outcome, from: effect.vars });
      }
      if (effect.type === 'set-vars' && effect.cacheable) world.variables.addFacts(host, effect.vars);
      return;
    }
    case 'stats':
      run.stats.apply(host, effect);
      return;
    case 'add-host':
    case 'add-to-group':
      changeInventory(world, host, effect, step);
  }
}

/** Tells whether the effect changed the inventory. Doing it twice changes nothing more. */
export function changeInventory({ inventory }: World, host: string, effect: Effect, { node }: Step): boolean {
  if (effect.type === 'add-host') return inventory.addHost(effect.host, effect.groups, effect.vars, node.position);
  return effect.type === 'add-to-group' && inventory.addToGroup(host, effect.group, effect.parents);
}

function setVariable(
  { variables, settings }: World,
  host: string,
  layer: 'assigned' | 'included',
  { name, value, step, outcome, from }: { name: string; value: Value; step: Step; outcome: Outcome; from?: Dict },
): void {
  const learnt = variables.ofHost(host);
  const earlier = layer === 'included' && settings.hashBehaviour === 'merge' && learnt.included.vars.get(name);
  const merges = earlier instanceof Dict && value instanceof Dict;
  learnt[layer].vars.set(name, merges ? mergeDicts(earlier, value, { recursive: true, listMerge: 'replace' }) : value);
  learnt.setAt[layer].set(name, (from && positionOfKey(from, name)) ?? step.node.position);
  if (outcome.hidden || outcome.tainted) learnt.concealed.add(name);
  else if (layer === 'assigned') learnt.concealed.delete(name);
}
