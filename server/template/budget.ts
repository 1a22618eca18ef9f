import { LIMITS } from '../../shared/limits.ts';
import { InputError } from '../values/errors.ts';

/** A limit was passed. Nothing in a template may swallow it. */
export class LimitError extends InputError {}

export function tooMuchText(): LimitError {
  return new LimitError(`The template makes text over the limit of ${LIMITS.templateOutput} characters.`);
}

export function checkText(length: number): void {
  if (length > LIMITS.templateOutput) throw tooMuchText();
}

export function checkItems(count: number): void {
  if (count > LIMITS.templateItems) {
    throw new LimitError(`The template makes a list over the limit of ${LIMITS.templateItems} items.`);
  }
}

/** What is being rendered now. Templates are synchronous, so one record serves them all. */
export const activity = {
  /** See filters/markup.ts. */
  escaped: undefined as Set<string> | undefined,
  depth: 0,
  steps: 0,
  /** Set at the first look at the clock, which short templates never take. */
  deadline: 0,
  /** The running template reads private copies of its variables, and may change them. */
  onCopies: false,
  /** Counts what templates have done that costs much or may have effects, and so is never done on a guess. */
  excursions: 0,
  tentative: false,
};

const STEPS_BETWEEN_LOOKS = 64;

/** Counts a piece of work that a template can repeat without bound. */
export function step(): void {
  if (++activity.steps % STEPS_BETWEEN_LOOKS !== 0) return;
  const now = performance.now();
  activity.deadline ||= now + LIMITS.templateSeconds * 1000;
  if (now > activity.deadline) {
    throw new LimitError(`The template has computed for longer than the limit of ${LIMITS.templateSeconds} seconds.`);
  }
}

/** Goes one template, macro or recursive loop deeper. Unless it throws, `leave` must follow. */
export function enter(): void {
  if (activity.depth === 0) {
    activity.steps = activity.deadline = 0;
    activity.escaped = undefined;
  }
  if (activity.depth >= LIMITS.templateRecursion) {
    throw new LimitError(`Recursive loop detected in template: over the limit of ${LIMITS.templateRecursion} levels.`);
  }
  step();
  activity.depth++;
}

export function leave(): void {
  activity.depth--;
}

export function deeper<Result>(work: () => Result): Result {
  enter();
  try {
    return work();
  } finally {
    leave();
  }
}

/** Renders on a guess. Throws `LimitError` in place of an excursion. */
export function tentatively<Result>(work: () => Result): Result {
  activity.tentative = true;
  try {
    return work();
  } finally {
    activity.tentative = false;
  }
}

export function beginExcursion(): void {
  if (activity.tentative) throw new LimitError('This cannot be rendered ahead of its turn.');
  activity.excursions++;
}

/** Waits for the world outside, whose time does not count against the template. */
export function offTheClock<Result>(work: () => Result): Result {
  const start = performance.now();
  try {
    return work();
  } finally {
    if (activity.deadline > 0) activity.deadline += performance.now() - start;
  }
}
