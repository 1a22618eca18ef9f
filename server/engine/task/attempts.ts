import type { AnsibleVersion } from '../../config/versions.ts';
import type { Condition, Retry } from '../../playbook/types.ts';
import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { firstFalse } from '../conditions.ts';
import { changeInventory } from '../effects.ts';
import { failureFrom } from '../failures.ts';
import type { AttemptPlace, Call } from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import { forJournal } from '../kept.ts';
import { type AimedEffect, hasChanged, isSuccess, NO_TRACEBACK, type Outcome, restated } from '../outcome.ts';
import { afterAttempt } from '../repetition/judging.ts';
import { type Again, type Attempt, type Over, over, retried } from '../repetition/wrappers.ts';
import { reportRetry } from '../report.ts';
import { dispatch } from './dispatch.ts';
import type { ItemRun } from './item-run.ts';
import { pause } from './pause.ts';
import { isHidden } from './policy.ts';
import { awaited, between, type Work } from './work.ts';

/** When Ansible's own code for these skips them, as in check mode, `until` is not looked at. */
function isSkippedForGood(action: string, { rules }: AnsibleVersion): boolean {
  if (action === 'script' || action === 'unarchive') return rules.actionsSkipPastUntil;
  return action === 'uri' ? rules.uriSkipsPastUntil : action === 'fetch' || action === 'assemble';
}

/** Runs a module, judges it by `changed_when` and `failed_when`, and repeats it until `until` holds. */
export function runAttempts(run: ItemRun, call: Call): Work<Outcome> {
  return retried(call.attempts, (attempt) => recallOrTake(run, call, attempt));
}

// A generator that is written inside a function gets a prototype of its own with each call, which is slow.
function* recallOrTake(run: ItemRun, call: Call, attempt: Attempt): Work<Again | Over<Outcome>> {
  const { at, task, turn } = run;
  const place: AttemptPlace = [...turn.place, attempt.number];
  const recalled = at.run.journal.recall('attempt', place);
  if (recalled) at.foresee(task, recalled.outcome.result);
  return yield* between(at.run, recalled?.next ?? (yield* takeAttempt(run, call, attempt, place)));
}

function* takeAttempt(run: ItemRun, call: Call, attempt: Attempt, place: AttemptPlace): Work<Again | Over<Outcome>> {
  const { at, keywords, turn, action } = run;
  const returned = yield* action ? dispatch(run, action, call, place) : awaited(pause(run, call, place));
  const { factsFor: on } = call;
  const effects = returned.effects?.map((effect) =>
    on && effect.type !== 'stats' && effect.type !== 'add-to-group' ? { ...effect, on } : effect,
  );
  const ending = (outcome: Outcome): Over<Outcome> =>
    over(isSuccess(outcome) ? Object.assign(outcome, { effects, notify: call.notify }) : outcome);
  let { outcome } = returned;
  if (returned.final || (outcome.status === 'skipped' && isSkippedForGood(call.action, at.world.settings.ansible)))
    return ending(outcome);

  const repeating = attempt.attempts > 1 && (turn.repeats?.(outcome.result) ?? true);
  if (repeating) outcome.result.set('attempts', attempt.number);
  outcome = judge(run, outcome, effects);
  // Whether the inventory changes is known only by changing it, which a task that fails must not.
  if (isSuccess(outcome) && effects?.filter((effect) => changeInventory(at.world, at.host, effect, at.step)).length) {
    outcome.result.set('changed', true);
    outcome = judge(run, restated(outcome, { failed: false, changed: true }), effects);
  }
  const next = repeating ? lookAtUntil(run, outcome, attempt) : over(outcome);
  if (next.kind === 'over') return ending(next.result);
  at.run.journal.record('attempt', place, { outcome: forJournal(outcome, at.step), next, trace: run.trace(outcome) });
  const secrecy = isHidden(at, keywords) ? 'hidden' : outcome.secrecy;
  reportRetry(at, { ...outcome, secrecy, delegate: call.delegate }, attempt, next.at, 'item');
  return next;
}

function lookAtUntil(
  { at, task, keywords }: ItemRun,
  outcome: Outcome,
  attempt: Attempt,
): Required<Again> | Over<Outcome> {
  try {
    return afterTaskAttempt(keywords, task.retry as Retry, outcome, attempt);
  } catch (error) {
    if (!(error instanceof InputError) || !at.world.settings.ansible.rules.faultyUntilKeepsResult) throw error;
    outcome.result.set('failed', true).set('msg', failureFrom(error, at).result.get('msg') ?? null);
    return over(restated(outcome, { failed: true, changed: hasChanged(outcome) }));
  }
}

/** Looks at `until` after an attempt of an item or of a whole loop, and notes in the result what Ansible does. */
export function afterTaskAttempt(
  keywords: Keywords,
  retry: Retry,
  outcome: Outcome,
  attempt: Attempt,
): Required<Again> | Over<Outcome> {
  const { result } = outcome;
  const judgement = afterAttempt(keywords, retry, attempt, retry.until.length === 0 && outcome.status === 'failed');
  if (judgement.kind === 'holds') return over(outcome);
  if (judgement.kind === 'again') {
    result.set('retries', attempt.attempts);
    return { kind: 'again', at: judgement.at };
  }
  // Ansible reports the number of retries here, not of attempts. A `failed_when` that does not hold has the last word.
  result.set('attempts', attempt.attempts - 1).set('failed', true);
  return over(restated(outcome, { failed: result.get('failed_when_result') !== false, changed: hasChanged(outcome) }));
}

function judge({ at, task, keywords }: ItemRun, outcome: Outcome, effects: AimedEffect[] | undefined): Outcome {
  const { result } = outcome;
  const conditional = task.changedWhen.length + task.failedWhen.length > 0;
  if (conditional || task.retry) at.foresee(task, result, effects);
  if (!conditional || outcome.status === 'skipped') return outcome;
  const decide = (field: 'changed' | 'failed', conditions: readonly Condition[]): boolean => {
    if (conditions.length === 0) return true;
    try {
      const holds = !firstFalse(conditions, keywords.scope);
      result.set(field, holds);
      if (field === 'failed' || at.world.settings.ansible.rules.keepsChangedWhenResult)
        result.set(`${field}_when_result`, holds);
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (outcome.status === 'failed' && at.world.settings.ansible.rules.keepsChangedWhenResult)
        result.set(`${field}_when_suppressed_exception`, NO_TRACEBACK);
      result.set('failed', true).set(`${field}_when_result`, failureFrom(error, at).result.get('msg') ?? null);
      return false;
    }
  };
  if (decide('changed', task.changedWhen)) decide('failed', task.failedWhen);
  const failed = truthy(result.get('failed') ?? false);
  if (outcome.status === 'failed' && !failed) {
    result.delete('exception');
    // Ansible's own actions, such as `fail`, have no exception yet at this point.
    if (at.dispatched && at.world.settings.ansible.rules.resultsHoldExceptions)
      result.set('failed_when_suppressed_exception', NO_TRACEBACK);
  }
  return restated(outcome, { failed, changed: truthy(result.get('changed') ?? false) });
}
