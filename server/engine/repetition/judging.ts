// What decides whether a loop or an `until` goes on, for a task as for a block.
import type { Condition, Loop, Retry } from '../../playbook/types.ts';
import { firstFalse } from '../conditions.ts';
import type { Keywords } from '../keywords.ts';
import { type Again, AT_ONCE, type Attempt } from './wrappers.ts';

/** After an item: `break_when` and `pause`. */
export function afterItem(keywords: Keywords, loop: Loop, last: boolean): Again | { kind: 'break' } {
  if (loop.breakWhen.length > 0 && !firstFalse(loop.breakWhen, keywords.scope)) return { kind: 'break' };
  const seconds = last ? undefined : keywords.number('pause', loop.pause);
  return seconds ? { kind: 'again', at: Date.now() + seconds * 1000 } : AT_ONCE;
}

/** The first try and the retries. */
export function attemptsOf(keywords: Keywords, { retries, until }: Retry): number {
  return 1 + Math.max(0, Math.trunc(keywords.number('retries', retries) ?? (until.length > 0 ? 3 : 0)));
}

/** `unmet` is missing where the attempt simply failed. */
export type Judgement =
  { kind: 'holds' } | { kind: 'again'; at: number; unmet?: Condition } | { kind: 'spent'; unmet?: Condition };

/** After an attempt. Where it has `failed`, `until` is not looked at. */
export function afterAttempt(keywords: Keywords, retry: Retry, attempt: Attempt, failed: boolean): Judgement {
  const unmet = failed ? undefined : firstFalse(retry.until, keywords.scope);
  if (!failed && !unmet) return { kind: 'holds' };
  if (attempt.number >= attempt.attempts) return { kind: 'spent', unmet };
  const seconds = keywords.number('delay', retry.delay) ?? 5;
  return { kind: 'again', at: Date.now() + (seconds < 0 ? 1 : seconds) * 1000, unmet };
}
