// The questions that stand between a step and its running twice.
import { readsResult } from '../../playbook/register.ts';
import { Dict } from '../../values/model.ts';
import type { HostStep } from '../host-step.ts';
import type { Answer, AskPlace, Call } from '../journal/entries.ts';
import { failure, isFailure, isSuccess, type Outcome, passed, registeredOf } from '../outcome.ts';
import { AT_ONCE, over } from '../repetition/wrappers.ts';
import type { ItemRun } from '../task/item-run.ts';
import { outcomeOf } from '../task/result.ts';
import { awaited, type Work } from '../task/work.ts';
import { type Course, carriedOutcome } from './course.ts';
import type { Precedent } from './precedents.ts';

const MOST_REASONS = 3;

const FAILED_BLOCK = {
  rescue: 'This block failed in the earlier run, and its rescue or always may have undone what had finished in it.',
  attempts: 'This block used up its attempts in the earlier run.',
};

export function listed(reasons: readonly string[]): string {
  const more = reasons.length > MOST_REASONS ? `, and ${reasons.length - MOST_REASONS} more` : '';
  return reasons.slice(0, MOST_REASONS).join(', ') + more;
}

/** What a person must be asked before the item goes out, if anything. */
export function doubtAbout(run: ItemRun, course: Course): Call['doubt'] {
  if (course.kind === 'unknown') {
    const prompt = `This task${run.label} was cut off in the earlier run. It may have run, wholly or in part.`;
    return { kind: 'unknown-outcome', prompt };
  }
  if (course.kind !== 'changed' && course.kind !== 'doubtful') return undefined;
  if (run.repeatable && !course.insists) return undefined;
  const prompt =
    course.kind === 'changed'
      ? `This task${run.label} had finished, but ${listed(course.reasons)}. It may act twice: retry runs it again, and continue keeps the earlier result.${lacksOutput(run, course.precedent) ? ' That has no output, since nothing registered it.' : ''}`
      : `This task${run.label} may act twice: ${course.reason}. Retry runs it, and continue leaves it out.`;
  return { kind: 'changed-step', prompt };
}

function lacksOutput({ task }: ItemRun, precedent: Precedent): boolean {
  const answer = precedent.answer();
  return readsResult(task) && answer.kind === 'over' && answer.result.result.size === 0;
}

/** The outcome that a person gives the item; undefined to run it. */
export function* settleDoubt(
  run: ItemRun,
  call: Call,
  { kind, prompt }: NonNullable<Call['doubt']>,
): Work<Outcome | undefined> {
  const { at, turn } = run;
  if (kind === 'unknown-outcome') {
    const outcome = yield* askAboutUnknown(run, [kind, ...turn.place, 0, 0], prompt);
    return outcome && isSuccess(outcome) ? { ...outcome, notify: call.notify } : outcome;
  }
  const { action, by } = yield* awaited(at.ask([kind, ...turn.place], { prompt }));
  if (action === 'retry') return undefined;
  if (action !== 'continue') return { ...failure(`${by} failed the host.`, undefined, 'person'), ignored: false };
  const found = at.run.continuation?.stepOf(at.owner, at.step)?.parts.get(turn.part);
  const precedent = found?.acted ?? found;
  const earlier = precedent?.trace.sent && precedent.stage === 'settled' ? precedent.answer() : undefined;
  const leftOut: Outcome = {
    status: 'skipped',
    result: Dict.of({ changed: false, skipped: true, skip_reason: `${by} left it out` }),
  };
  if (!precedent || earlier?.kind !== 'over') return leftOut;
  // In a restarted play the earlier failure would have its `rescue` run a second time.
  if (isFailure(earlier.result) && !earlier.result.ignored && precedent.generation < at.step.frame.notBefore)
    return { ...leftOut, registered: registeredOf(earlier.result), secrecy: earlier.result.secrecy };
  // From now on the earlier result counts as that of today's text, variables and files.
  run.sent = true;
  call.disturbs = undefined;
  const { variables = [], files = [] } = precedent.readings();
  for (const [name] of variables) run.keywords.scope.get(name);
  for (const [path] of files) at.reads.notePath(path, at.world.files.digestOf(path));
  const { result, status } = earlier.result;
  // A result that nothing registered was not kept.
  if (result.size === 0) result.set('changed', status === 'changed').set('failed', false);
  const kept = carriedOutcome(earlier.result);
  return isSuccess(kept) ? { ...kept, notify: call.notify } : kept;
}

/** The outcome that a person gives to a step of which nobody knows how far it got; undefined to run it again. */
export function* askAboutUnknown(run: ItemRun, place: AskPlace, prompt: string): Work<Outcome | undefined> {
  const { action, by } = yield* awaited(run.at.ask(place, { prompt }));
  run.at.untold = true;
  (run.at.changedBeforeRetry ??= new Set()).add(run.turn.part);
  if (action === 'retry') return undefined;
  const fields = Dict.of({ outcome_unknown: true });
  if (action !== 'continue') {
    return { ...failure(`The outcome is unknown, and ${by} failed the host.`, fields, 'person'), ignored: false };
  }
  run.sent = true;
  // It counts as changed, so that its handlers run.
  const data = fields.set('msg', `The outcome is unknown, and ${by} chose to continue.`);
  return outcomeOf({ changed: true, data, show: 'whole' });
}

/** `again` repeats the whole block. */
export async function askAboutFailedBlock(at: HostStep, after: keyof typeof FAILED_BLOCK): Promise<Answer> {
  const preview = at.run.continuation?.preview;
  if (preview) {
    preview.note(at.sight(), 'ask', FAILED_BLOCK[after]);
    return over(passed());
  }
  const prompt = `${FAILED_BLOCK[after]} Retry repeats the whole block, and continue goes on at the step that failed.`;
  const { action, by } = await at.ask(['failed-block', ...at.place], { prompt });
  if (action === 'retry') return AT_ONCE;
  return over(action === 'continue' ? passed() : failure(`${by} failed the host.`, undefined, 'person'));
}
