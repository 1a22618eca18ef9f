import type { Condition, Retry, Task } from '../../playbook/types.ts';
import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { sleepUntil } from '../clock.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';
import { failureFrom, firstFalse, NO_TRACEBACK } from '../outcomes.ts';
import { reportRetry } from '../report.ts';
import type { Outcome } from '../steps.ts';
import { isHidden } from './policy.ts';

/** Tells from an item's result whether `until` is for that item, and not for the whole loop. */
export type Repeats = (outcome: Outcome) => boolean;

/** The first try and the retries. */
export function attemptsOf(keywords: Keywords, { retries }: Retry): number {
  return 1 + Math.max(0, Math.trunc(keywords.number('retries', retries) ?? 3));
}

export function nextAttemptAt(keywords: Keywords, { delay }: Retry): number {
  const seconds = keywords.number('delay', delay) ?? 5;
  return Date.now() + (seconds < 0 ? 1 : seconds) * 1000;
}

/** Runs a module, judges it by `changed_when` and `failed_when`, and repeats it until `until` holds. */
export async function attempt(
  at: HostStep,
  task: Task,
  keywords: Keywords,
  { key, delegate, repeats }: { key: string; delegate: string | undefined; repeats: Repeats | undefined },
  once: (key: string) => Promise<Outcome>,
): Promise<Outcome> {
  const { journal, signal } = at.run;
  const attempts = task.retry ? attemptsOf(keywords, task.retry) : 1;
  for (let number = 1; ; number++) {
    const attemptKey = `${key}#${number}`;
    let outcome = journal.recall<Outcome>(attemptKey);
    if (!outcome) {
      outcome = await once(attemptKey);
      if (outcome.status === 'unreachable' || outcome.answered) return outcome;
      const repeating = attempts > 1 && (repeats?.(outcome) ?? true);
      if (repeating) outcome.result.set('attempts', number);
      judge(at, task, keywords, outcome);
      if (!repeating || endsAttempts(at, task, keywords, outcome, { number, attempts })) return outcome;
      journal.record(attemptKey, outcome);
      const hidden = isHidden(at, keywords);
      reportRetry(at, { ...outcome, hidden, delegate }, { attempt: number, attempts, scope: 'item' });
    }
    await sleepUntil(outcome.nextAt ?? 0, signal);
    await at.run.breathe();
  }
}

/** Whether this attempt is the last: it holds, or it fails for good. Otherwise it gets the time of the next. */
export function endsAttempts(
  at: HostStep,
  task: Task,
  keywords: Keywords,
  outcome: Outcome,
  { number, attempts }: { number: number; attempts: number },
): boolean {
  const retry = task.retry as Retry;
  const { result } = outcome;
  const holds =
    retry.until.length > 0 ? !firstFalse(at.world.templar, retry.until, keywords.scope) : outcome.status !== 'failed';
  if (holds) return true;
  if (number < attempts) {
    result.set('retries', attempts);
    outcome.nextAt = nextAttemptAt(keywords, retry);
    return false;
  }
  // Ansible reports the number of retries here, not of attempts.
  result.set('attempts', attempts - 1).set('failed', true);
  outcome.status = 'failed';
  return true;
}

function judge(at: HostStep, task: Task, { scope }: Keywords, outcome: Outcome): void {
  const { result } = outcome;
  const conditional = task.changedWhen.length + task.failedWhen.length > 0;
  if (conditional || task.retry) at.foresee(task, outcome);
  if (!conditional || outcome.status === 'skipped') return;
  const decide = (field: 'changed' | 'failed', conditions: readonly Condition[]): boolean => {
    if (conditions.length === 0) return true;
    try {
      const holds = !firstFalse(at.world.templar, conditions, scope);
      result.set(field, holds);
      if (field === 'failed') result.set('failed_when_result', holds);
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      result.set('failed', true).set(`${field}_when_result`, failureFrom(error, at).result.get('msg') ?? null);
      return false;
    }
  };
  const hadFailed = outcome.status === 'failed';
  if (decide('changed', task.changedWhen)) decide('failed', task.failedWhen);
  outcome.changed = truthy(result.get('changed') ?? false);
  outcome.status = truthy(result.get('failed') ?? false) ? 'failed' : outcome.changed ? 'changed' : 'ok';
  if (!hadFailed || outcome.status === 'failed') return;
  result.delete('exception');
  // Ansible's own actions, such as `fail`, have no exception yet at this point.
  if (at.dispatched) result.set('failed_when_suppressed_exception', NO_TRACEBACK);
}
