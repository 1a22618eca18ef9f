import type { Action, ModuleResult } from '../../modules/types.ts';
import { toDict, toValue } from '../../values/convert.ts';
import { Dict } from '../../values/model.ts';
import type { Outcome } from '../outcome.ts';

/** Completes what a module returned to the result that Ansible registers. */
export function outcomeOf({
  changed = false,
  failed = false,
  skipped,
  data = {},
  diff,
  effects,
  show,
  changes,
  hidden,
}: ModuleResult): Outcome {
  const result = data instanceof Dict ? data : toDict(data);
  for (const stream of ['stdout', 'stderr']) {
    const text = result.get(stream);
    if (typeof text === 'string' && !result.has(`${stream}_lines`)) result.set(`${stream}_lines`, splitLines(text));
  }
  for (const effect of effects ?? []) {
    if (effect.type === 'facts') result.set('ansible_facts', effect.facts);
    else if (effect.type === 'set-vars') result.set('ansible_facts', effect.vars);
    else if (effect.type === 'include-vars') result.set('ansible_facts', effect.vars);
  }
  if (skipped) result.set('skipped', true);
  if (skipped !== 'early') result.set('failed', failed);
  result.set('changed', changed);
  const outcome: Outcome = {
    status: skipped ? 'skipped' : changed ? 'changed' : 'ok',
    result,
    changes,
    secrecy: hidden && 'hidden',
    diff: diff?.length ? diff : undefined,
    shown: show && true,
  };
  if (!failed) return outcome;
  // A job that has outlasted its `async` was ended at some point of its work.
  return { ...outcome, status: 'failed', changed, cause: result.has('async_result') ? 'cut-off' : 'task' };
}

/** Repeats the diff in the result, for a task that registers it. */
export function withDiff(outcome: Outcome, returned: ModuleResult, { oneDiff }: Action, diffMode: boolean): Outcome {
  if (outcome.result.has('diff')) return outcome;
  const own = returned.registeredDiff?.(diffMode);
  if (own !== undefined) outcome.result.set('diff', toValue(own));
  if (own !== undefined || !outcome.diff) return outcome;
  const diffs = outcome.diff.map(({ beforeHeader, afterHeader, ...sides }) =>
    Dict.of({ ...sides, before_header: beforeHeader, after_header: afterHeader }),
  );
  outcome.result.set('diff', oneDiff ? (diffs[0] ?? null) : diffs);
  return outcome;
}

/** Python's `str.splitlines`. */
function splitLines(text: string): string[] {
  const lines = text.split(/\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
