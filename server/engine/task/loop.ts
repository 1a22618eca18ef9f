import type { Loop, Task } from '../../playbook/types.ts';
import { untilScope } from '../../playbook/until-scope.ts';
import { InputError, UndefinedError } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { sleepUntil } from '../clock.ts';
import type { HostStep } from '../host-step.ts';
import { CENSORED_LABEL, itemVariables, planLoop } from '../loop-items.ts';
import { failureFrom, firstFalse, forJournal, skippedDespite } from '../outcomes.ts';
import { labelText, reportItem, reportRetry } from '../report.ts';
import type { LoopPlan, Outcome } from '../steps.ts';
import { attemptsOf, endsAttempts, type Repeats } from './attempts.ts';
import { runItem } from './item.ts';
import { LoopTally } from './loop-tally.ts';
import { withPolicy } from './policy.ts';

/** A task's loop on one host. Where `until` is for the whole loop, all items are repeated until it holds. */
export async function runLoop(at: HostStep, task: Task, loop: Loop, key: string): Promise<Outcome> {
  const { journal, signal } = at.run;
  const start = journal.decide(`${key}:items`, () => startLoop(at, task, loop));
  const { plan, attempts = 1 } = start;
  if (!plan) return start;
  const scope = untilScope(task);
  // A module that returns `results` of its own, such as dnf, keeps an `until` that reads them for each item.
  const repeats: Repeats = ({ result }) => scope === 'item' || (scope === 'implied' && result.has('results'));

  for (let number = 1; ; number++) {
    const tally = new LoopTally(at.step, plan.items.length);
    for (let index = 0; index < plan.items.length; index++) {
      const itemKey = `${key}:${number}.${index}`;
      let item = journal.recall<Outcome>(itemKey);
      if (item) at.foresee(task, item);
      else {
        const attempt = scope === 'item' ? undefined : number;
        item = await runLoopItem(at, task, { loop, plan, index, key: itemKey, repeats, attempt });
      }
      tally.add(item);
      if (item.done) break;
      if (item.nextAt) await sleepUntil(item.nextAt, signal);
      const breath = at.run.breathe();
      if (breath) await breath;
      at.run.checkGoing();
    }
    const outcome = tally.outcome();
    const perItem = scope === 'item' || (scope === 'implied' && tally.hasOwnResults);
    if (perItem || attempts === 1 || outcome.status === 'skipped' || outcome.status === 'unreachable') return outcome;
    const nextAt =
      journal.recall<number>(`${key}:${number}`) ?? judgePass(at, task, outcome, { key, number, attempts });
    if (typeof nextAt !== 'number') return nextAt;
    await sleepUntil(nextAt, signal);
  }
}

/** An outcome with the loop's plan, or else the task's whole outcome. */
function startLoop(at: HostStep, task: Task, loop: Loop): Outcome {
  const keywords = at.keywords(at.scope());
  try {
    const plan = planLoop(at.world, loop, (vars) => at.scope(vars), task.action);
    const result = Dict.of({ changed: false, skipped: true, skipped_reason: 'No items in the list', results: [] });
    const empty: Outcome = { status: 'skipped', changed: false, result };
    if (plan.items.length === 0) return withPolicy(at, keywords, empty);
    const wholeLoop = task.retry && untilScope(task) !== 'item';
    return { ...empty, plan, attempts: wholeLoop ? attemptsOf(keywords, task.retry) : undefined };
  } catch (error) {
    const guarded = error instanceof UndefinedError && skippedDespite(at.world.templar, at.step, keywords.scope);
    return withPolicy(at, keywords, guarded || failureFrom(error, at));
  }
}

interface Place {
  loop: Loop;
  plan: LoopPlan;
  index: number;
  key: string;
  repeats: Repeats;
  attempt: number | undefined;
}

async function runLoopItem(
  at: HostStep,
  task: Task,
  { loop, plan, index, key, repeats, attempt }: Place,
): Promise<Outcome> {
  const vars = itemVariables(plan, index);
  let outcome = await runItem(at, task, key, vars, repeats);
  let label: Value = plan.items[index] ?? null;
  outcome.nextAt = undefined;
  at.foresee(task, outcome);
  const keywords = at.keywords(at.lastScope ?? at.scope(vars));
  let labelled = false;
  try {
    if (loop.label !== undefined) label = keywords.value(loop.label) ?? null;
    labelled = true;
    if (loop.breakWhen.length > 0) outcome.done = !firstFalse(at.world.templar, loop.breakWhen, keywords.scope);
    const pause = index < plan.items.length - 1 ? keywords.number('pause', loop.pause) : undefined;
    if (pause) outcome.nextAt = Date.now() + pause * 1000;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    outcome = withPolicy(at, keywords, { ...failureFrom(error, at), changed: outcome.changed });
    // Where it cannot be told whether the loop should end, it does.
    if (labelled) outcome.done = true;
    else label = null;
  }
  for (const [name, value] of vars.entries()) outcome.result.set(name, value);
  const [request] = outcome.includes ?? [];
  // Ansible registers no `changed` for an item of an include.
  if (request) outcome.result.delete('changed');
  if (request) request.item = { vars, index, label: outcome.hidden ? CENSORED_LABEL : labelText(label) };
  // Ansible prints no line for an item whose file is missing, only the error.
  else if (outcome.unloadable && !outcome.hidden) at.world.warn(str(outcome.result.get('msg') ?? ''), task.position);
  else reportItem(at, outcome, { index, label, attempt });
  const { invocation, result } = outcome;
  if (invocation && !result.has('invocation')) {
    outcome = {
      ...outcome,
      invocation: undefined,
      result: result.copy().set('invocation', Dict.of({ module_args: invocation })),
    };
  }
  at.run.journal.record(key, forJournal(outcome, at.step));
  return outcome;
}

/** The task's outcome if this pass of the whole loop is the last; otherwise the time of the next. */
function judgePass(
  at: HostStep,
  task: Task,
  outcome: Outcome,
  { key, number, attempts }: { key: string; number: number; attempts: number },
): Outcome | number {
  const keywords = at.keywords(at.scope());
  outcome.result.set('attempts', number);
  if (task.register) at.pending.vars.set(task.register, outcome.result);
  try {
    if (endsAttempts(at, task, keywords, outcome, { number, attempts })) {
      if (outcome.status !== 'failed') return outcome;
      if (outcome.result.get('msg') === 'All items completed')
        outcome.result.set('msg', `"until" did not hold after ${number} attempts`);
      return withPolicy(at, keywords, outcome);
    }
  } catch (error) {
    return withPolicy(at, keywords, failureFrom(error, at));
  }
  at.run.journal.record(`${key}:${number}`, outcome.nextAt);
  reportRetry(at, outcome, { attempt: number, attempts, scope: 'loop' });
  return outcome.nextAt ?? 0;
}
