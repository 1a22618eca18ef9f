import type { Task } from '../../playbook/types.ts';
import { InputError } from '../../values/errors.ts';
import { Dict } from '../../values/model.ts';
import type { HostScope } from '../../vars/scope.ts';
import { skippedByWhen } from '../conditions.ts';
import type { HostStep } from '../host-step.ts';
import { isFailure, type Outcome, registeredOf } from '../outcome.ts';
import { over } from '../repetition/wrappers.ts';
import { editsSince, variableChanged } from './changes.ts';
import type { Continuation } from './continuation.ts';
import { type Course, carried, carriedOutcome, type Part } from './course.ts';
import { asksAboutChange, choicesOf, maySetVariables, mentionedIn, steeringOf } from './mentions.ts';
import type { EarlierStep, Precedent } from './precedents.ts';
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
  if (!precedent) return undefined;
  const finished = continuation.finished(precedent, step, at.step.frame);
  // One whose host could not be reached has followed nothing up.
  if (!precedent.unknown && (!finished || precedent.verdict?.status === 'unreachable')) return undefined;
  const relays = precedent.relays && !at.step.frame.handler;
  // Such as `fail`, whose work is that of its `rescue`.
  const rescued = restarted && finished && precedent.failed && !precedent.verdict?.ignored;
  if (!precedent.trace.sent && !relays && !rescued) return undefined;
  const { told, preview } = continuation;
  const task = at.step.node;
  const isSeen = ({ kept, generation }: Told): boolean => kept && generation <= precedent.generation;
  const steered = relays || task.context.when.length > 0;
  const recorded = steered ? told.readBy(precedent) : [];
  const mentioned = restarted ? steeredBy(at, continuation, part) : [];
  const read = [...recorded, ...(steered ? mentioned : [])].filter(isSeen);
  const direct = read.filter(({ host, fresh }) => fresh && host === at.host);
  const indirect = [
    ...read.filter((each) => !direct.includes(each)),
    ...[
      ...(steered ? [] : mentioned),
      ...(restarted ? chosenBy(at, continuation, part, precedent) : []),
      ...told.readBy(step.parts.get('items')),
      ...told.behind(at.host, at.step.frame),
    ].filter(isSeen),
  ];
  if (direct.length + indirect.length === 0) return undefined;
  if (!finished) return { kind: 'unknown', disturbs: usual.disturbs };
  const answer = precedent.answer();
  if (answer.kind !== 'over') return undefined;
  const excused = direct.map(({ name }) => variableChanged(name));
  if (relays) {
    const isOld = told.readBy(precedent).every(({ generation }) => generation <= precedent.generation);
    const same = isOld && editsSince(at, precedent, at.text(), part.vars).every((reason) => excused.includes(reason));
    if (same) return { kind: 'carry', answer: carried(answer), precedent };
    const reason = `it had passed on ${theChangeIn([...direct, ...indirect])}`;
    const notifies = task.context.keywords.notify !== undefined;
    return isOld && restarted && notifies ? { kind: 'doubtful', reason, disturbs: true, insists: true } : undefined;
  }
  if (usual.kind === 'changed' && usual.reasons.some((reason) => !excused.includes(reason))) return undefined;

  const skipped = direct.length > 0 && !preview ? skippedBy(at, task, direct, part.vars) : undefined;
  // Leaving the rescue out would lose its variables, which later steps may have yet to act on.
  const losesRescue = rescued && at.step.frame.rescue?.some(maySetVariables);
  if (skipped && !losesRescue) {
    // What follows this step up is judged in the same way.
    const kept = { result: skipped, registered: registeredOf(answer.result) };
    // A failure that is not ignored would have its `rescue` run a second time.
    const outcome: Outcome =
      isFailure(answer.result) && !answer.result.ignored
        ? { status: 'skipped', carried: true, secrecy: answer.result.secrecy, ...kept }
        : { ...carriedOutcome(answer.result), ...kept };
    return { kind: 'carry', answer: over(outcome), precedent };
  }
  if (usual.kind !== 'run') return undefined;
  if (rescued && (indirect.length > 0 || (losesRescue && (skipped || preview)))) {
    const reason = `it had failed after ${theChangeIn([...direct, ...indirect])}, and its rescue would run again`;
    return { kind: 'doubtful', reason, disturbs: true, insists: true };
  }
  if (indirect.length > 0) {
    const reasons = [`it had followed up ${theChangeIn(indirect)}`];
    // Even a repeatable one may undo what a later follow-up did, which a person may leave out.
    const insists = steered && mentioned.some((each) => each.decided && isSeen(each));
    return { kind: 'changed', reasons, precedent, disturbs: true, insists };
  }
  return (
    preview && { ...usual, reasons: [`it is repeated, though not for ${theChangeIn(direct)} that it had followed up`] }
  );
}

export function theChangeIn(all: readonly Told[]): string {
  return `the change in ${[...new Set(all.map(({ name }) => name))].join(', ')}`;
}

/** The kept changes that today's conditions and loop of a step speak of. */
export function steeredBy(at: HostStep, { told }: Continuation, { vars }: Part): Told[] {
  const scope = (): HostScope => at.batch.scope(at.host, at.step, vars, at.pending);
  return told.mentionedBy(at.host, () => steeringOf(at.step.node), scope);
}

/** Those that its arguments or verdict ask about, as in `state: "{{ 'restarted' if conf.changed else 'started' }}"`. */
export function chosenBy(at: HostStep, continuation: Continuation, part: Part, precedent?: Precedent): Told[] {
  const { told } = continuation;
  const { node } = at.step;
  if (node.kind !== 'task' || !told.anyKept) return [];
  const scope = (): HostScope => at.batch.scope(at.host, at.step, part.vars, at.pending);
  const asks = (): boolean => asksAboutChange(mentionedIn(choicesOf(node), scope()));
  // Only the record tells of what is read through `hostvars`, or by a name that is computed.
  const steering = precedent ? steeredBy(at, continuation, part) : [];
  const recorded = told.readBy(precedent).filter((each) => !steering.includes(each));
  return [...told.mentionedBy(at.host, () => choicesOf(node), scope), ...recorded].filter(
    ({ decided }) => decided || asks(),
  );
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
