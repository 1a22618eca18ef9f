import { LIMITS } from '../../shared/limits.ts';
import type { Included, Task } from '../playbook/types.ts';
import { noteKept } from '../template/older/kept-text.ts';
import { asBoolean } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import type { HostScope } from '../vars/scope.ts';
import type { Batch, SharedStep } from './batch.ts';
import { failureFrom, RunEnding } from './failures.ts';
import type { HostStep } from './host-step.ts';
import type { Outline } from './identity/outline.ts';
import { type IncludeRequest, type Outcome, passed } from './outcome.ts';
import { CENSORED_LABEL, includedItemLayer } from './repetition/items.ts';
import { type Frame, GO_ON, type Inclusion, outcomeIn, type Reply, type Step } from './steps.ts';
import type { Walker } from './walker.ts';

export function isInclude(action: string | undefined): boolean {
  return action === 'include_tasks' || action === 'include_role';
}

/** The outcome of an include for one host and item. What it names is loaded now, so that a missing file fails here. */
export function requestInclude(at: HostStep, task: Task, args: Dict, scope: HostScope, itemVars?: Dict): Outcome {
  try {
    if (at.step.frame.descents.length >= LIMITS.includeDepth) {
      throw new InputError(`Includes are nested deeper than the limit of ${LIMITS.includeDepth}.`, {
        position: task.position,
        help: 'Does a file include itself without a condition that ends it?',
      });
    }
    at.world.loader.include(at.batch.play, task, args, loopLayers(at.step.frame, task, itemVars));
  } catch (error) {
    // As in Ansible, a file that cannot be parsed ends the run, and `ignore_errors` excuses no missing one.
    if (error instanceof InputError && (error.exitCode === 4 || asBoolean(args.get('rescuable') ?? true) === false))
      throw new RunEnding(error);
    return { ...failureFrom(error, at), ignored: false, cause: 'unloadable' };
  }
  const file = args.get('_raw_params') ?? args.get('file');
  const others = new Dict(args.entries().filter(([name]) => name !== '_raw_params' && name !== 'file'));
  const apply = applied(task, scope);
  if (apply !== null) others.set('apply', apply);
  const result = Dict.of({ include: file, include_args: others, changed: false });
  // Hosts share an include only if its arguments and all its loop variables come out the same.
  const { digests } = at.run;
  const splitting = at.world.settings.ansible.rules.applySplitsHosts ? apply : null;
  const likeness = digests.of([args, splitting, itemVars?.values().map((value) => likenessOf(at, value))]);
  return { ...passed(result), includes: [{ args, likeness }] };
}

/** `ansible_loop` holds the whole list for each item, which must not be digested each time. */
function likenessOf({ run: { digests } }: HostStep, value: Value): unknown {
  return value instanceof Dict && value.has('allitems')
    ? value.values().map((member) => digests.ofVariable(member))
    : digests.ofVariable(value);
}

function applied({ apply }: Task, scope: HostScope): Value {
  try {
    return scope.variables.templar.resolve(apply ?? null, scope);
  } catch (error) {
    // It is rendered again for each included task, which may have what is missing here.
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** Whether what an earlier run included can still be loaded. */
export function stillLoads({ run, play }: Batch, { node, frame }: Step, outcome: Outcome, itemVars?: Dict): boolean {
  if (outcome.status === 'skipped' || !outcome.includes) return true;
  if (node.kind !== 'task' || !isInclude(node.action)) return false;
  try {
    for (const { args, item } of outcome.includes)
      run.world.loader.include(play, node, args, loopLayers(frame, node, itemVars ?? item?.vars));
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

interface Group {
  number: number;
  included: Included;
  outline: Outline;
  /** What the item and the file are known by. */
  turn: string;
  label: string | undefined;
  hosts: string[];
}

/** Hosts that include the same file with the same item go through it together, in the order first seen. */
export function groupIncludes(batch: Batch, step: Step, shared: SharedStep, walkers: readonly Walker[]): Reply[] {
  const { run } = batch;
  const groups = new Map<number, Group>();
  const ofRole = step.node.kind === 'task' && step.node.action === 'include_role';
  const reported = !ofRole || run.world.settings.ansible.rules.reportsIncludedRoles;
  const join = (task: Task, frame: Frame, request: IncludeRequest, likeness: string): Group => {
    const numbers = (shared.includeGroups ??= new Map<string, number>());
    const isNew = !numbers.has(likeness);
    const number = numbers.get(likeness) ?? numbers.size;
    numbers.set(likeness, number);
    let group = groups.get(number);
    if (!group) groups.set(number, (group = { number, ...bring(batch, task, frame, request, isNew), hosts: [] }));
    return group;
  };

  const replies = walkers.map((walker): Reply => {
    const reply = walker.settled ?? GO_ON;
    const outcome = outcomeIn(reply);
    if (step.kind !== 'task' || !outcome || outcome.status === 'skipped' || !outcome.includes) return reply;
    const { frame } = walker.step ?? step;
    const seen = new Map<string, number>();
    const inclusions = outcome.includes.map((request): Inclusion => {
      const { likeness, item } = request;
      // Variables that come from the journal have lost this note.
      if (item?.kept) noteKept(item.vars, item.kept);
      seen.set(likeness, (seen.get(likeness) ?? 0) + 1);
      const group = join(step.node, frame, request, JSON.stringify([likeness, seen.get(likeness)]));
      if (outcome.secrecy === 'hidden') group.label = CENSORED_LABEL;
      if (!walker.spectator) group.hosts.push(walker.name);
      if (!outcome.carried && reported) run.count(walker.name, 'ok');
      const { outline, turn, included } = group;
      const lineage = frame.lineage.enter(frame.lineage.known(step.node), turn, { outline, likeness });
      return { group: group.number, nodes: included.nodes, args: request.args, lineage, item };
    });
    return {
      ...reply,
      inclusions: batch.plan.strategy === 'linear' ? inclusions.sort((a, b) => a.group - b.group) : inclusions,
    };
  });

  for (const { number, included, hosts, label } of groups.values()) {
    if (hosts[0] === undefined || !reported) continue;
    run.journal.once('included', [...batch.placeOf(step.frame), hosts[0], number], () => {
      run.world.recording.emit({ type: 'include', task: shared.row?.number ?? 0, name: included.name, hosts, label });
    });
  }
  return replies;
}

/** Loads what is included, and gives the play its handlers and roles. */
function bring(
  batch: Batch,
  task: Task,
  frame: Frame,
  { args, item }: IncludeRequest,
  isNew: boolean,
): Omit<Group, 'number' | 'hosts'> {
  const { world, outlines, digests } = batch.run;
  const loopVars = loopLayers(frame, task, item?.vars);
  const included = world.loader.include(batch.play, task, args, loopVars);
  const known = frame.lineage.known(task);
  const what = digests.of([included.name, args.get('tasks_from')]);
  const turn = JSON.stringify([what, item?.turn]);
  if (isNew && included.handlers.length > 0) {
    const handlers = included.handlers.map((handler) => withParams(handler, loopVars));
    // A role that is included in a loop brings handlers for each item.
    const unit = [loopVars.length > 0 ? frame.lineage.keyOf(known, turn) : known.id, what, 'handlers'];
    batch.handlers.add(handlers, outlines.ofNodes(unit, handlers));
  }
  const play = world.variables.ofPlay(batch.play);
  play.publish(included.publicRoles);
  for (const node of included.nodes) if (node.kind === 'role' && node.role.via === 'include') play.note(node.role);
  return { included, outline: outlines.ofIncluded(known, what, included), turn, label: item?.label };
}

function loopLayers({ locals }: Frame, task: Task, itemVars: Dict | undefined): readonly VarLayer[] {
  return itemVars ? [...locals, includedItemLayer(itemVars, task)] : locals;
}

/** The handlers of a role that is included in a loop keep that item, which their names may use. */
function withParams(handler: Task, layers: readonly VarLayer[]): Task {
  if (layers.length === 0) return handler;
  return { ...handler, context: { ...handler.context, includeParams: [...handler.context.includeParams, ...layers] } };
}
