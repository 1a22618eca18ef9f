import type { Task } from '../../playbook/types.ts';
import { InputError } from '../../values/errors.ts';
import { Dict } from '../../values/model.ts';
import { skippedByWhen } from '../conditions.ts';
import type { HostStep } from '../host-step.ts';
import { isSuccess, registeredOf } from '../outcome.ts';
import { over } from '../repetition/wrappers.ts';
import { editsSince, variableChanged } from './changes.ts';
import type { Continuation } from './continuation.ts';
import { type Course, carried, carriedOutcome, type Part } from './course.ts';
import type { EarlierStep } from './precedents.ts';
import type { Told } from './told-changes.ts';

/**
 * A register keeps a change that its step made in an earlier run. A step that had followed that change up must not
 * do so again for it, even a repeatable one: it would stop the service that a carried command had started. Gives its
 * course where that is not the usual one.
 */
export function courseOfFollowUp(
  at: HostStep,
  continuation: Continuation,
  step: EarlierStep,
  part: Part,
  usual: Course,
): Course | undefined {
  const restarted = usual.kind === 'run' && usual.why === 'repeated';
  if ((!restarted && usual.kind !== 'changed') || at.step.kind !== 'task') return undefined;
  const found = step.parts.get(part.part);
  const precedent = found?.acted ?? found;
  if (precedent?.stage !== 'settled' || precedent.failed) return undefined;
  // Such as `debug` under `changed_when`, which is there to notify.
  const relays = !precedent.trace.sent && precedent.verdict?.status === 'changed' && !at.step.frame.handler;
  if (!precedent.trace.sent && !relays) return undefined;
  const { told, preview } = continuation;
  const task = at.step.node;
  const isSeen = ({ kept, generation }: Told): boolean => kept && generation <= precedent.generation;
  const read = relays || task.context.when.length > 0 ? told.readBy(precedent).filter(isSeen) : [];
  const direct = read.filter(({ host, fresh }) => fresh && host === at.host);
  const indirect = [
    ...read.filter((each) => !direct.includes(each)),
    ...[...told.readBy(step.parts.get('items')), ...told.behind(at.host, at.step.frame)].filter(isSeen),
  ];
  const answer = direct.length + indirect.length > 0 ? precedent.answer() : undefined;
  if (answer?.kind !== 'over' || !isSuccess(answer.result)) return undefined;
  const excused = direct.map(({ name }) => variableChanged(name));
  if (relays) {
    const isOld = told.readBy(precedent).every(({ generation }) => generation <= precedent.generation);
    const same = isOld && editsSince(at, precedent, at.text(), part.vars).every((reason) => excused.includes(reason));
    return same ? { kind: 'carry', answer: carried(answer), precedent } : undefined;
  }
  if (usual.kind === 'changed' && usual.reasons.some((reason) => !excused.includes(reason))) return undefined;

  const skipped = direct.length > 0 && !preview ? skippedBy(at, task, direct, part.vars) : undefined;
  if (skipped) {
    // What follows this step up is judged in the same way.
    const outcome = { ...carriedOutcome(answer.result), result: skipped, registered: registeredOf(answer.result) };
    return { kind: 'carry', answer: over(outcome), precedent };
  }
  if (usual.kind !== 'run') return undefined;
  const change = (all: readonly Told[]): string =>
    `the change in ${[...new Set(all.map(({ name }) => name))].join(', ')}`;
  if (indirect.length > 0)
    return { kind: 'changed', reasons: [`it had followed up ${change(indirect)}`], precedent, disturbs: true };
  return preview && { ...usual, reasons: [`it is repeated, though not for ${change(direct)} that it had followed up`] };
}

/** What the task registers if its `when` does not hold by what this run itself has found. */
function skippedBy(at: HostStep, task: Task, told: readonly Told[], itemVars: Dict | undefined): Dict | undefined {
  const values = itemVars?.copy() ?? new Dict();
  for (const { name, fresh = null } of told) values.set(name, fresh);
  try {
    return skippedByWhen(task.context, at.batch.scope(at.host, at.step, values, at.pending))?.result;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
