// Where a step of this run meets what earlier runs did with it.
import type { HostStep } from '../host-step.ts';
import { stillLoads } from '../includes.ts';
import { type Answer, TASK } from '../journal/entries.ts';
import type { Outcome } from '../outcome.ts';
import { changesSince } from './changes.ts';
import type { Continuation } from './continuation.ts';
import { type Course, carried, decideCourse, type Part, type Sighting } from './course.ts';
import { courseOfFollowUp } from './follow-ups.ts';
import { doubtOfFollowUp } from './lost-follow-ups.ts';
import type { EarlierStep, Precedent } from './precedents.ts';
import { standInAnswer } from './preview.ts';

/** What is to be done with a part of a step. Undefined unless the run continues another. */
export function courseOf(at: HostStep, part: Part, text?: string): Course | undefined {
  const { continuation } = at.run;
  if (!continuation || part.mayCarry === false) return undefined;
  const { frame } = at.step;
  const recalled = frame.recalled && recalledCourse(at, continuation, part);
  if (recalled) return recalled;
  const step = continuation.stepOf(at.owner, at.step);
  const found = step?.parts.get(part.part);
  if (step && at.step.kind === 'task' && hasOtherShape(step, part, frame.notBefore)) {
    return { kind: 'doubtful', reason: 'it had run with another loop, or with none', disturbs: true };
  }
  const counted = (precedent: Precedent | undefined): Precedent | undefined =>
    precedent && precedent.generation >= frame.notBefore ? precedent : undefined;
  const course = decideCourse({
    latest: counted(found),
    acted: counted(found?.acted),
    forced: forcedBy(at, continuation),
    finished: (precedent) => continuation.finished(precedent, step as EarlierStep, frame),
    changes: (precedent) => changesSince(at, continuation, precedent, text ?? at.text(), part.vars),
    withoutPrecedent: () =>
      found ? { kind: 'run', why: 'repeated', disturbs: !frame.handler } : unprecedented(at, continuation, step, part),
  });
  if (found) continuation.disturb(found.trace.delegate ?? found.trace.host, found.disturbed);
  const unloadable =
    course.kind === 'carry' &&
    course.answer.kind === 'over' &&
    !stillLoads(at.batch, at.step, course.answer.result, part.vars);
  if (unloadable) return { kind: 'run', why: 'decided-afresh', disturbs: true };
  return (
    (step && courseOfFollowUp(at, continuation, step, part, course)) ??
    doubtOfFollowUp(at, continuation, step, part, course) ??
    course
  );
}

function recalledCourse({ batch, host, step }: HostStep, continuation: Continuation, part: Part): Course | undefined {
  const { node, frame } = step;
  const earlier = node.kind === 'task' ? continuation.toRecall(batch, host, node, frame.lineage) : undefined;
  const precedent = earlier?.parts.get(part.part);
  if (precedent?.stage !== 'settled') return undefined;
  const answer = carried(precedent.answer());
  const loads = answer.kind !== 'over' || stillLoads(batch, step, answer.result, part.vars);
  return loads ? { kind: 'carry', answer, precedent } : undefined;
}

/** What an earlier run decided for a loop, a block or a `meta` task, if that still holds. */
export function earlierAnswer(at: HostStep, part: string, text: string): Answer | undefined {
  const course = courseOf(at, { part }, text);
  if (course && at.run.continuation?.preview) return standInAnswer(at, part, course);
  return course?.kind === 'carry' ? course.answer : undefined;
}

/** What came of the whole task, where it had finished. */
export function earlierTask(at: HostStep): Outcome | undefined {
  const { continuation } = at.run;
  const step = continuation?.stepOf(at.owner, at.step);
  const precedent = step?.parts.get(TASK);
  if (!step || !precedent || precedent.generation < at.step.frame.notBefore) return undefined;
  const answer = continuation?.finished(precedent, step, at.step.frame) ? precedent.answer() : undefined;
  return answer?.kind === 'over' ? answer.result : undefined;
}

/** A loop was added to a task that had run, or taken from it. */
function hasOtherShape(step: EarlierStep, { part, parts }: Part, notBefore: number): boolean {
  const looped = step.parts.get('items')?.generation ?? -1;
  const whole = step.parts.get(TASK);
  const plain = whole && (whole.acted ?? whole);
  if (part === TASK) {
    const itemsActed = step.effective().some(({ trace, generation }) => trace.part !== TASK && generation >= notBefore);
    return itemsActed && looped >= (whole?.generation ?? 0);
  }
  return (
    parts !== undefined &&
    !step.parts.has(part) &&
    step.effective().includes(plain as Precedent) &&
    (plain as Precedent).generation >= notBefore
  );
}

function forcedBy({ step, host, walker }: HostStep, { given }: Continuation): Sighting['forced'] {
  if (walker.spectator) return undefined;
  const { id } = step.frame.lineage.known(step.node);
  if (given.repeat?.some((tick) => tick.step === id && (tick.hosts?.includes(host) ?? true))) return 'asked-for';
  return step.kind === 'task' && step.node.context.tags.includes('repeat_on_continue') ? 'tagged' : undefined;
}

/** A step that no earlier run has a record of was never reached, or is new, or is an old one that cannot be recognised. */
function unprecedented(at: HostStep, { ledger }: Continuation, step: EarlierStep | undefined, { parts }: Part): Course {
  const { frame, node } = at.step;
  const { id, novel = false, mark } = frame.lineage.known(node);
  if (frame.handler || at.step.kind !== 'task') return { kind: 'run', why: 'unreached', disturbs: false };
  const counts = ({ generation }: Precedent): boolean => generation >= frame.notBefore;
  const doubtful = (reason: string): Course => ({ kind: 'doubtful', reason, disturbs: true });
  const items = parts && step?.effective().filter(counts);
  if (items?.some(({ trace }) => !parts?.includes(trace.part))) {
    return doubtful('an item that had finished is no longer in its list, and this may be the same one');
  }
  const own =
    ledger.ofHosts
      .get(at.host)
      ?.unvisited()
      .filter((other) => other !== step) ?? [];
  const ofBatches = [...ledger.ofBatches.values()].flatMap((steps) => steps.unvisited());
  for (const other of [...own, ...ofBatches]) {
    const [precedent] = other === step ? [] : other.effective().filter(counts);
    if (!precedent) continue;
    const name = ledger.outlines.marksOf(other.node)[0]?.name;
    const which = name === undefined ? 'a step without a name' : `"${name}"`;
    if (other.node === id) {
      // What it did for another item of an enclosing loop will be found when that item's turn comes.
      if (!frame.lineage.isParallel(precedent.trace.trail, frame.loops))
        return doubtful(`${which} had finished at another place`);
    } else if (precedent.trace.text === mark.text || (novel && name !== undefined && name === mark.name)) {
      if (novel || ledger.outlines.lost.has(other.node)) return doubtful(`${which} had finished at another place`);
    } else if (novel && ledger.outlines.lost.has(other.node)) {
      return doubtful(`${which} had finished and is no longer there, and this may be the same one`);
    }
  }
  const tookForAll = ofBatches.some((other) => other !== step && other.effective()[0]?.trace.host === at.host);
  return { kind: 'run', why: novel ? 'new' : 'unreached', disturbs: novel || own.length > 0 || tookForAll };
}
