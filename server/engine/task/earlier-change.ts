// A step that has changed its host, and runs again, finds nothing left to do. Its register must tell of that change all
// the same, or `when: result is changed` would skip a restart that the host still needs.
import { readsResult } from '../../playbook/register.ts';
import type { Task } from '../../playbook/types.ts';
import { Dict } from '../../values/model.ts';
import { editsSince } from '../continuing/changes.ts';
import type { Part } from '../continuing/course.ts';
import type { HostStep } from '../host-step.ts';
import { TASK } from '../journal/entries.ts';
import { type Failure, hasChanged, isSuccess, type Outcome, registeredOf } from '../outcome.ts';

/** Gives the outcome of a task or item what is to be registered in place of its result, if that differs. */
export function keepEarlierChange(at: HostStep, task: Task, turn: Part, outcome: Outcome): void {
  const { continuation } = at.run;
  if (!continuation && !at.changedBeforeRetry) return;
  // The item that changed may have left the list.
  const ofLoop = turn.part === TASK && task.loop !== undefined;
  if ((outcome.carried && !ofLoop) || outcome.registered || hasChanged(outcome) || !registersChanges(task)) return;
  const step = continuation?.stepOf(at.owner, at.step);
  const change = step?.parts.get(turn.part)?.lastChange;
  const tried = at.changedBeforeRetry?.has(turn.part);
  if (!tried && !change && !(turn.part === TASK && step?.changedIn() !== undefined)) return;
  const answer = change?.stage === 'settled' && !ofLoop ? change.answer() : undefined;
  const earlier = answer?.kind === 'over' && isSuccess(answer.result) ? answer.result : undefined;
  if (outcome.status === 'skipped' && !earlier && !ofLoop) return;
  if (!change || !earlier || earlier.result.size === 0) {
    outcome.registered = outcome.result.copy().set('changed', true);
    return;
  }
  outcome.secrecy ??= earlier.secrecy && 'made-from-secret';
  // The same call has confirmed the earlier result. A command under `changed_when` may have fresh output instead.
  const confirms =
    isSuccess(outcome) && task.changedWhen.length === 0 && editsSince(at, change, at.text(), turn.vars).length === 0;
  outcome.registered =
    confirms || outcome.status === 'skipped' ? earlier.result.copy() : merged(earlier.result, outcome.result);
}

/** Notes what a try of the task has changed, or may have, before a person has it sent again. */
export function noteRetried(at: HostStep, outcome: Failure): void {
  const result = registeredOf(outcome);
  const results = outcome.items === undefined ? undefined : result.get('results');
  const items = Array.isArray(results) ? results.filter((each) => each instanceof Dict) : [];
  const parts = (at.changedBeforeRetry ??= new Set());
  const digests = at.run.digests.ofItems(items.map((each) => each.get(each.get('ansible_loop_var') ?? null) ?? null));
  for (const [index, item] of items.entries()) {
    const cutOff = outcome.cause === 'cut-off' && (item.has('timedout') || item.has('unreachable'));
    if (cutOff || item.get('changed') === true) parts.add(digests[index] as string);
  }
  if (result.get('changed') === true || outcome.cause === 'cut-off') parts.add(TASK);
}

export function registersChanges(task: Task): boolean {
  return readsResult(task) && !task.changedWhen.some(({ value }) => value === false);
}

/** What only a change gives, such as `backup_file`, is kept. So is `before`, which playbooks compare with `after`. */
function merged(earlier: Dict, fresh: Dict): Dict {
  const result = new Dict([...earlier.entries(), ...fresh.entries()]).set('changed', true);
  const before = earlier.get('before');
  return before === undefined ? result : result.set('before', before);
}
