// What a continued run does with a step, by what became of it before. docs/continuing.md has the same as a table.
import type { Dict } from '../../values/model.ts';
import type { Answer } from '../journal/entries.ts';
import { isSuccess, type Outcome } from '../outcome.ts';
import type { Precedent } from './precedents.ts';

/** `disturbs`: if it changes its host now, the steps that had finished after it may have been undone. */
export type Course =
  | { readonly kind: 'carry'; readonly answer: Answer; readonly precedent: Precedent }
  | { readonly kind: 'run'; readonly why: Why; readonly reasons?: string[]; readonly disturbs: boolean }
  /** It had finished. If it may act twice, or `insists`, a person is asked first. */
  | {
      readonly kind: 'changed';
      readonly reasons: string[];
      readonly precedent: Precedent;
      readonly disturbs: boolean;
      readonly insists?: boolean;
    }
  /** It may be what a finished step has become. If it may act twice, or `insists`, a person is asked first. */
  | { readonly kind: 'doubtful'; readonly reason: string; readonly disturbs: true; readonly insists?: boolean }
  | { readonly kind: 'unknown'; readonly disturbs: boolean };

/** Run again for this reason alone, a step puts back what the later ones had found. */
export const LEFT_BEHIND = "it wrote into the earlier run's working copy";

export type Why = 'failed' | 'unreached' | 'new' | 'decided-afresh' | 'repeated' | 'tagged' | 'asked-for';

/** A task, one of its items, or a question of a loop or a block. */
export interface Part {
  /** What it is known by in another run. */
  readonly part: string;
  readonly vars?: Dict;
  /** For an item: those of the whole loop. */
  readonly parts?: readonly string[];
  /** False in the later passes of a loop that is repeated as a whole. */
  readonly mayCarry?: boolean;
}

/** One part of a step, as this run meets it. */
export interface Sighting {
  /** Those that still count: the latest, and where that sent nothing, the latest that did. */
  readonly latest: Precedent | undefined;
  readonly acted: Precedent | undefined;
  readonly forced: 'tagged' | 'asked-for' | undefined;
  /** Whether it got through, if only with a failure that was ignored or rescued. */
  finished(precedent: Precedent): boolean;
  /** How it differs from what it was. */
  changes(precedent: Precedent): string[];
  withoutPrecedent(): Course;
}

export function decideCourse(sighting: Sighting): Course {
  const { latest, forced } = sighting;
  if (!latest) return sighting.withoutPrecedent();
  if (forced) return { kind: 'run', why: forced, disturbs: forced === 'asked-for' };
  const course = courseBy(latest, sighting);
  if (course.kind === 'carry') return course;
  // A run that skipped the step, or failed before sending it, does not undo the one before that did send it.
  if (sighting.acted) return courseBy(sighting.acted, sighting);
  const { doubt: reason } = latest.trace;
  return reason === undefined ? course : { kind: 'doubtful', reason, disturbs: true };
}

function courseBy(precedent: Precedent, sighting: Sighting): Course {
  const { sent, disturbs = false } = precedent.trace;
  if (!sighting.finished(precedent)) {
    return precedent.unknown ? { kind: 'unknown', disturbs } : { kind: 'run', why: 'failed', disturbs };
  }
  const reasons = sighting.changes(precedent);
  if (reasons.length === 0) return { kind: 'carry', answer: carried(precedent.answer()), precedent };
  return sent
    ? { kind: 'changed', reasons, precedent, disturbs: reasons.some((reason) => reason !== LEFT_BEHIND) }
    : { kind: 'run', why: 'decided-afresh', reasons, disturbs: true };
}

export function carried(answer: Answer): Answer {
  // An earlier run has waited already.
  if (answer.kind === 'again') return { kind: 'again' };
  return answer.kind === 'over' ? { kind: 'over', result: carriedOutcome(answer.result) } : answer;
}

export function carriedOutcome(outcome: Outcome): Outcome {
  return Object.assign({}, outcome, { carried: true }, isSuccess(outcome) && { notifies: undefined });
}
