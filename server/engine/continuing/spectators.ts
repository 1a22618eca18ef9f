import type { Batch } from '../batch.ts';
import { Cohort } from '../gates/cohort.ts';
import { HostStep, type Party } from '../host-step.ts';
import { stillLoads } from '../includes.ts';
import { type Answer, TASK } from '../journal/entries.ts';
import { over } from '../repetition/wrappers.ts';
import type { Step } from '../steps.ts';
import type { Walker } from '../walker.ts';
import { changesSince } from './changes.ts';
import type { Continuation } from './continuation.ts';
import { carried } from './course.ts';
import type { EarlierStep } from './precedents.ts';
import { courseOf } from './sighting.ts';

/** The hosts that only go along through their step, each with its answer. */
export function replays(
  batch: Batch,
  walkers: readonly Walker[],
  party: Party,
  ownerOf: (walker: Walker) => string | number,
): Map<Walker, Answer | undefined> {
  const { continuation, gates } = batch.run;
  const answers = new Map<Walker, Answer | undefined>();
  const nobody = new Cohort(gates, []);
  for (const walker of walkers) {
    const step = walker.step ?? (walkers[0]?.step as Step);
    if (!walker.spectator) continue;
    if (!continuation?.preview) answers.set(walker, replayFor(batch, ownerOf(walker), step));
    else if (step.kind === 'task' && !step.node.loop && step.node.action !== 'meta') {
      // A preview takes them through what was edited, to tell of it. Most of a large fleet's steps were not.
      const answer = uneditedAnswer(new HostStep(batch, step, walker, party, {}, nobody), continuation);
      if (!answer) continue;
      continuation.preview.leaveAlone(walker.name);
      answers.set(walker, answer);
    }
  }
  return answers;
}

function uneditedAnswer(at: HostStep, continuation: Continuation): Answer | undefined {
  const first = at.step.frame.notBefore === 0 ? continuation.stepOf(at.owner, at.step)?.firstOutcome() : undefined;
  if (first && changesSince(at, continuation, first, at.text(), undefined).length === 0) {
    const answer = carried(first.answer());
    if (answer.kind === 'over' && stillLoads(at.batch, at.step, answer.result)) return answer;
  }
  const course = courseOf(at, { part: TASK });
  return course?.kind === 'carry' ? course.answer : undefined;
}

/** A host that only goes along takes what earlier runs recorded, edited or not, and passes over what they did not. */
function replayFor(batch: Batch, owner: string | number, step: Step): Answer | undefined {
  const { continuation } = batch.run;
  const earlier = continuation?.stepOf(owner, step);
  const recorded = continuation && earlier && finishedAnswer(continuation, earlier, step);
  const answer = recorded && carried(recorded);
  return answer?.kind !== 'over' || stillLoads(batch, step, answer.result) ? answer : undefined;
}

function finishedAnswer(continuation: Continuation, earlier: EarlierStep, step: Step): Answer | undefined {
  const outcome = step.kind === 'task' ? earlier.plainOutcome() : undefined;
  if (outcome) return over(outcome);
  const precedent = earlier.parts.get(step.kind === 'question' ? step.question.ask : TASK);
  return precedent && continuation.finished(precedent, earlier, step.frame) ? precedent.answer() : undefined;
}
