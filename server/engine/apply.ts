import type { Recap } from '../../shared/events.ts';
import { registeredNames } from '../playbook/register.ts';
import type { Task } from '../playbook/types.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Batch } from './batch.ts';
import { applyEffect, setVariable } from './effects.ts';
import { unknownNotification } from './handlers/unknown.ts';
import type { Party } from './host-step.ts';
import type { Row } from './journal/entries.ts';
import { verdictOf } from './kept.ts';
import { applyMeta } from './meta.ts';
import {
  type Failure,
  hasChanged,
  isFailure,
  isSuccess,
  notifiedBy,
  type Outcome,
  registeredOf,
  type Success,
} from './outcome.ts';
import { type Over, over } from './repetition/wrappers.ts';
import type { Reply, Step, TaskStep, Verdict } from './steps.ts';
import type { Walker } from './walker.ts';

/** Changes the run by an outcome. It evaluates nothing, so that it does the same when a run is resumed. */
export function apply(batch: Batch, walker: Walker, step: Step, answer: Over<Outcome>, party: Party, row?: Row): Reply {
  const outcome = answer.result;
  const receivers = party === 'run-once' ? batch.walkers.map(({ name }) => name) : [walker.name];
  const verdict = new Application(batch, walker, step, receivers).of(outcome, row);
  const owner = party === 'each' ? walker.name : batch.number;
  batch.run.continuation?.applied(batch, owner, walker.name, step, receivers, outcome);
  const awaitsInclusions = outcome.status !== 'skipped' && outcome.includes !== undefined;
  if (
    verdict === 'ok' &&
    step.kind === 'task' &&
    batch.run.writtenAs(step.node) === step.frame.handler &&
    !awaitsInclusions
  ) {
    // A follow-up that is not repeated has done nothing for a later notification.
    const passedOver = outcome.status === 'skipped' || (outcome.carried && outcome.registered !== undefined);
    walker.notifications.complete(step.frame, !passedOver);
  }
  // Hosts wait for each other with their replies, which must not hold on to all that each has printed.
  return { verdict, answer: over(verdictOf(outcome)), carried: outcome.carried };
}

class Application {
  constructor(
    private readonly batch: Batch,
    private readonly walker: Walker,
    private readonly step: Step,
    private readonly receivers: readonly string[],
  ) {}

  of(outcome: Outcome, row: Row | undefined): Verdict {
    const { step, walker } = this;
    const task = step.kind === 'task' ? step.node : undefined;
    if (task && isSuccess(outcome)) this.takeEffects(outcome);
    // It comes after the effects, so it beats a fact of the same name.
    if (task?.register && task.action !== 'meta') this.assign(task.register, registeredOf(outcome), outcome);
    if (task && outcome.projected) this.project(task, outcome.projected, outcome);
    const role = task?.action === 'meta' ? undefined : step.node.context.role;
    const ran = outcome.status !== 'skipped' && outcome.status !== 'unreachable';
    if (role && ran && !walker.roles.has(role.identity)) walker.roles.set(role.identity, 'begun');
    if (isFailure(outcome)) return this.failure(outcome, row);
    if (step.kind !== 'task') return 'ok';
    if (outcome.status !== 'skipped') this.success(step, outcome);
    else if (step.node.action !== 'meta') this.count(outcome, 'skipped');
    return 'ok';
  }

  private failure(outcome: Failure, row: Row | undefined): Verdict {
    const { batch, walker, step } = this;
    const { status } = outcome;
    if (outcome.ignored) {
      this.count(outcome, 'ok', 'ignored');
      return 'ok';
    }
    if (status === 'failed' && step.frame.rescuer !== undefined) {
      // Ansible's recap calls an include that could not be loaded failed, although it is rescued.
      this.count(outcome, outcome.cause === 'unloadable' ? 'failed' : 'rescued');
      const described = outcome.failedTask ?? Dict.of({ name: str(step.node.name ?? ''), action: 'block' });
      this.assign('ansible_failed_task', described, outcome);
      this.assign('ansible_failed_result', outcome.result, outcome);
      return 'failed';
    }
    this.count(outcome, status);
    batch.lose(walker.name, status);
    // A further failure in its `always` does not move where it stands.
    if (!walker.failure) {
      batch.run.progress.left(step.frame.path, batch.place[0], [walker.name], status, { task: row?.number });
    }
    walker.failure ??= status;
    if (status === 'unreachable') walker.park();
    return 'failed';
  }

  private takeEffects(outcome: Success): void {
    const { batch, walker, step } = this;
    for (const effect of outcome.effects ?? []) {
      // As in Ansible, `group_by` with `run_once` adds only the host that ran it.
      const hosts = effect.type === 'add-to-group' ? [walker.name] : this.receivers;
      for (const host of effect.on === undefined ? hosts : [effect.on])
        applyEffect(batch.run, host, effect, step, outcome);
    }
  }

  private success(step: TaskStep, outcome: Success): void {
    if (outcome.meta) return applyMeta(this.batch, this.walker, outcome.meta, outcome.carried);
    this.notify(step, outcome);
    // An include counts once for each file that it brings.
    if (!outcome.includes) this.count(outcome, 'ok');
  }

  private notify({ node, frame }: TaskStep, outcome: Success): void {
    const { batch, walker } = this;
    const { position } = node;
    for (const name of notifiedBy(outcome)) {
      const message = `The requested handler '${name}' was not found.`;
      if (batch.handlers.notifiedBy(name).length > 0) walker.notifications.notify(name, node, frame);
      else if (unknownNotification(batch, outcome) === undefined) batch.run.world.warn(message, position);
      else throw new InputError(message, { position, help: didYouMean(name, batch.handlers.known()) });
    }
  }

  /** A name whose expression failed must not keep what an earlier task gave it. */
  private project(task: Task, projected: Dict, outcome: Outcome): void {
    const { variables } = this.batch.run.world;
    for (const name of registeredNames(task)) {
      const value = projected.get(name);
      if (value !== undefined) this.assign(name, value, outcome);
      else for (const host of this.receivers) variables.ofHost(host).assigned.vars.delete(name);
    }
  }

  private assign(name: string, value: Value, outcome: Outcome): void {
    const { world } = this.batch.run;
    for (const host of this.receivers) setVariable(world, host, 'assigned', { name, value, step: this.step, outcome });
  }

  /** The recap tells what this run did, so what is carried over is left out. */
  private count(outcome: Outcome, ...counters: (keyof Recap)[]): void {
    if (outcome.carried) return;
    // As in Ansible, the error that ended a loop stands for all of it.
    const cutShort = isFailure(outcome) && outcome.endsLoop;
    if (counters[0] === 'ok' && hasChanged(outcome) && !cutShort) counters.push('changed');
    this.batch.run.count(this.walker.name, ...counters);
  }
}
