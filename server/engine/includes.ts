import { LIMITS } from '../../shared/limits.ts';
import type { Task } from '../playbook/types.ts';
import { InputError } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { repr } from '../values/repr.ts';
import type { Batch, SharedStep } from './batch.ts';
import type { HostStep } from './host-step.ts';
import { CENSORED_LABEL, itemLayer } from './loop-items.ts';
import { failureFrom, passed, RunEnding } from './outcomes.ts';
import type { Frame, IncludeRequest, Inclusion, Outcome, Reply, Step, Walker } from './steps.ts';

export function isInclude(action: string | undefined): boolean {
  return action === 'include_tasks' || action === 'include_role';
}

/** The outcome of an include for one host and item. What it names is loaded now, so that a missing file fails here. */
export function requestInclude(at: HostStep, task: Task, args: Dict, itemVars: Dict | undefined): Outcome {
  try {
    if (at.step.frame.includeDepth >= LIMITS.includeDepth) {
      throw new InputError(`Includes are nested deeper than the limit of ${LIMITS.includeDepth}.`, {
        position: task.position,
        help: 'Does a file include itself without a condition that ends it?',
      });
    }
    at.world.loader.include(at.batch.play, task, args, loopLayers(at.step.frame, task, itemVars));
  } catch (error) {
    // As in Ansible, a file that cannot be parsed ends the run, and `ignore_errors` excuses no missing one.
    if (error instanceof InputError && error.exitCode === 4) throw new RunEnding(error);
    return { ...failureFrom(error, at), ignored: false, unloadable: true };
  }
  const file = args.get('_raw_params') ?? args.get('file');
  const others = new Dict(args.entries().filter(([name]) => name !== '_raw_params' && name !== 'file'));
  const result = Dict.of({ include: file, include_args: others, changed: false });
  return { ...passed(result), includes: [{ args }] };
}

interface Group extends Inclusion {
  name: string;
  label: string | undefined;
  hosts: string[];
}

/** Hosts that include the same file with the same item go through it together, in the order first seen. */
export function groupIncludes(
  batch: Batch,
  step: Step,
  shared: SharedStep,
  walkers: readonly Walker[],
  replies: ReadonlyMap<Walker, Reply>,
): Reply[] {
  const { run } = batch;
  const groups = new Map<number, Group>();
  const join = (task: Task, frame: Frame, request: IncludeRequest, identity: string): Group => {
    const numbers = (shared.includeGroups ??= new Map<string, number>());
    const isNew = !numbers.has(identity);
    const number = numbers.get(identity) ?? numbers.size;
    numbers.set(identity, number);
    let group = groups.get(number);
    if (!group) {
      const loopVars = loopLayers(frame, task, request.item?.vars);
      const { name, nodes, handlers, publicRoles } = run.world.loader.include(batch.play, task, request.args, loopVars);
      if (isNew) batch.handlers.add(handlers.map((handler) => withParams(handler, loopVars)));
      const play = run.world.variables.ofPlay(batch.play);
      play.publish(publicRoles);
      for (const node of nodes) if (node.kind === 'role' && node.role.via === 'include') play.note(node.role);
      groups.set(
        number,
        (group = { group: number, name, nodes, item: request.item, label: request.item?.label, hosts: [] }),
      );
    }
    return group;
  };

  const grouped = walkers.map((walker): Reply => {
    const reply = replies.get(walker) ?? { verdict: 'ok' };
    const { includes, hidden } = reply.outcome ?? {};
    if (!includes || step.kind !== 'task') return reply;
    const seen = new Map<string, number>();
    const inclusions = includes.map((request): Inclusion => {
      const likeness = identify(request);
      seen.set(likeness, (seen.get(likeness) ?? 0) + 1);
      const group = join(step.node, (walker.step ?? step).frame, request, `${seen.get(likeness)} ${likeness}`);
      if (hidden) group.label = CENSORED_LABEL;
      group.hosts.push(walker.name);
      run.count(walker.name, 'ok');
      return { group: group.group, nodes: group.nodes, item: request.item };
    });
    return {
      ...reply,
      inclusions: batch.plan.strategy === 'linear' ? inclusions.sort((a, b) => a.group - b.group) : inclusions,
    };
  });

  for (const { group, name, hosts, label } of groups.values()) {
    run.journal.once(`${batch.keyOf(step.frame)}:include${group}@${hosts[0]}`, () => {
      run.world.recording.emit({ type: 'include', task: shared.row?.number ?? 0, name, hosts, label });
    });
  }
  return grouped;
}

function loopLayers({ locals }: Frame, task: Task, itemVars: Dict | undefined): readonly VarLayer[] {
  return itemVars ? [...locals, itemLayer(itemVars, task.position)] : locals;
}

/** The handlers of a role that is included in a loop keep that item, which their names may use. */
function withParams(handler: Task, layers: readonly VarLayer[]): Task {
  if (layers.length === 0) return handler;
  return { ...handler, context: { ...handler.context, includeParams: [...handler.context.includeParams, ...layers] } };
}

function identify({ args, item }: IncludeRequest): string {
  if (!item) return repr(args);
  const value = item.vars.get(item.vars.get('ansible_loop_var') ?? null) ?? null;
  const indexed = item.vars.has('ansible_loop') || item.vars.has('ansible_index_var');
  return `${repr(args)} ${repr(value)} ${indexed ? item.index : ''}`;
}
