import { readsResult } from '../../playbook/register.ts';
import type { Loop, Retry, Task } from '../../playbook/types.ts';
import { untilScope } from '../../playbook/until-scope.ts';
import { keptWithin } from '../../template/older/kept-text.ts';
import { truthy } from '../../values/compare.ts';
import { InputError, UndefinedError } from '../../values/errors.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { Dict, type Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import type { HostScope } from '../../vars/scope.ts';
import { skippedDespite } from '../conditions.ts';
import { earlierAnswer, earlierTask } from '../continuing/sighting.ts';
import { failureBeforeModule, failureFrom } from '../failures.ts';
import type { HostStep } from '../host-step.ts';
import {
  type DecisionOf,
  type ItemPlace,
  type PassPlace,
  type RoundPlace,
  type Settled,
  TASK,
} from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import { forJournal } from '../kept.ts';
import { byPerson, hasChanged, isFailure, isSuccess, NO_TRACEBACK, type Outcome } from '../outcome.ts';
import { CENSORED_LABEL, planLoop } from '../repetition/items.ts';
import { afterItem, attemptsOf } from '../repetition/judging.ts';
import {
  type Again,
  type Attempt,
  type Attempts,
  type Item,
  type Items,
  looped,
  type Over,
  over,
  retried,
} from '../repetition/wrappers.ts';
import { labelText, reportItem, reportRetry } from '../report.ts';
import { afterTaskAttempt } from './attempts.ts';
import { keepEarlierChange } from './earlier-change.ts';
import { runItem } from './item.ts';
import { LookAhead } from './look-ahead.ts';
import { LoopTally } from './loop-tally.ts';
import { excusedBy, withEarlyPolicy, withPolicy } from './policy.ts';
import { between, type Work } from './work.ts';

/** A task's loop on one host. Where `until` is for the whole loop, all items are repeated until it holds. */
export function* runLoop(at: HostStep, task: Task, loop: Loop, round: RoundPlace): Work<Settled> {
  const { answer } = at.run.journal.decide('items', round, () => planItems(at, task, loop));
  // A list that is not evaluated again may hold secrets all the same.
  if (answer.kind === 'items' && !at.lastScope) at.scope().handled(answer.plan.items);
  const outcome = answer.kind === 'over' ? answer.result : yield* new TaskLoop(at, task, loop, round, answer).run();
  return { outcome, trace: outcome.carried ? undefined : at.trace(TASK, at.text(), {}) };
}

function planItems(at: HostStep, task: Task, loop: Loop): DecisionOf<'items'> {
  const text = at.text(at.run.outlines.marks.ofLoop(task));
  const earlier = earlierAnswer(at, 'items', text);
  if (earlier?.kind === 'items' || earlier?.kind === 'over') return { answer: earlier };
  at.readAfresh();
  const keywords = at.keywords(at.scope());
  let answer: Items | Over<Outcome>;
  try {
    const plan = planLoop(at.world, loop, (vars) => at.scope(vars), task.action);
    const result = Dict.of({ changed: false, skipped: true, skipped_reason: MATCHED.loopEmpty, results: [] });
    if (at.world.settings.ansible.rules.resultsAlwaysSayFailed) result.set('skip_reason', MATCHED.loopEmpty);
    answer =
      plan.items.length > 0 ? { kind: 'items', plan } : over(withPolicy(at, keywords, { status: 'skipped', result }));
  } catch (error) {
    const skipped = error instanceof UndefinedError && skippedDespite(task.context, keywords.scope);
    answer = over(withEarlyPolicy(at, keywords, skipped || failureBeforeModule(error, at)));
  }
  return { answer, trace: at.trace('items', text) };
}

/** It stands behind the module's own values, where a later loop over these results prints it. */
function withInvocation(result: Dict, args: Dict): Dict {
  const entries = [...result.entries()];
  const failed = entries.findIndex(([key]) => key === 'failed');
  entries.splice(failed < 0 ? entries.length : failed, 0, ['invocation', Dict.of({ module_args: args })]);
  return new Dict(entries);
}

function withFaultyBreak(outcome: Outcome, fault: Dict): Dict {
  const result = outcome.result.copy().set('failed', true).set('exception', NO_TRACEBACK);
  if (outcome.status === 'failed') result.set('break_when_suppressed_exception', NO_TRACEBACK);
  return result.set('break_when_result', fault.get('msg') ?? null);
}

function withFaultyLabel(outcome: Outcome, fault: Dict): Dict {
  return outcome.result
    .copy()
    .set('failed', true)
    .set('msg', fault.get('msg') ?? null);
}

class TaskLoop {
  private readonly untilFor: ReturnType<typeof untilScope>;
  private readonly parts: string[];
  /** The scope of the first item that failed, whose variables explain the task's failure. */
  private failedIn: HostScope | undefined;
  private ahead: LookAhead | undefined;

  constructor(
    private readonly at: HostStep,
    private readonly task: Task,
    private readonly loop: Loop,
    private readonly round: RoundPlace,
    private readonly items: Items,
  ) {
    this.untilFor = untilScope(task);
    this.parts = at.run.digests.ofItems(items.plan.items);
  }

  *run(): Work<Outcome> {
    if (this.untilFor === 'item') return (yield* this.pass(1)).outcome();
    const passes = this.at.run.journal.decide('passes', this.round, () => this.countPasses());
    return passes.kind === 'over' ? passes.result : yield* retried(passes.attempts, (attempt) => this.attempt(attempt));
  }

  private *attempt(attempt: Attempt): Work<Again | Over<Outcome>> {
    const { run } = this.at;
    const tally = yield* this.pass(attempt.number);
    const place: PassPlace = [...this.round, attempt.number];
    return yield* between(run, run.journal.recall('pass', place) ?? this.judgePass(tally, attempt, place));
  }

  private *pass(number: number): Work<LoopTally> {
    const { at, items } = this;
    const tally = new LoopTally(at.world.settings.ansible, at.step, items.plan.items.length, earlierTask(at));
    this.failedIn = undefined;
    this.ahead = new LookAhead(at, this.task, items.plan);
    if (readsResult(this.task)) at.currentTask().beginLoop();
    yield* looped(items.plan, (item) => this.item(item, [...this.round, number, item.index], tally));
    at.lastScope = this.failedIn ?? at.lastScope;
    return tally;
  }

  private *item(item: Item, place: ItemPlace, tally: LoopTally): Work<Again | Over<undefined>> {
    const { at, task } = this;
    at.currentTask().beginItem(item.index);
    const { outcome, next } = at.run.journal.recall('item', place) ?? (yield* this.takeItem(item, place));
    at.foresee(task, outcome.result, isSuccess(outcome) ? outcome.effects : undefined);
    tally.add(outcome);
    return next.kind === 'break' ? over(undefined) : yield* between(at.run, next);
  }

  private *takeItem({ plan, index, last, vars }: Item, place: ItemPlace): Work<DecisionOf<'item'>> {
    const { at, task, loop, untilFor, parts, ahead } = this;
    // A module that returns `results` of its own, such as dnf, keeps an `until` that reads them for each item.
    const repeats = (result: Dict): boolean => untilFor === 'item' || (untilFor === 'implied' && result.has('results'));
    const part = parts[index] as string;
    const taken = yield* runItem(at, task, { place, part, parts, vars, ahead, repeats, mayCarry: place[5] === 1 });
    let { outcome } = taken;
    let next: DecisionOf<'item'>['next'] = { kind: 'again' };
    let label: Value | undefined;
    // The label and `break_when` see the item in its result.
    if (!(isFailure(outcome) && outcome.endsLoop))
      for (const [name, value] of vars.entries()) outcome.result.set(name, value);
    at.foresee(task, outcome.result, isSuccess(outcome) ? outcome.effects : undefined);
    const keywords = at.keywords(at.lastScope ?? at.scope(vars));
    const { rules } = at.world.settings.ansible;
    try {
      label = this.labelOf(plan.items[index] ?? null, keywords);
      // The pause is for the host's sake, to which nothing was sent for a carried item.
      if (!at.run.continuation?.preview) next = afterItem(keywords, loop, last || outcome.carried === true);
      if (loop.breakWhen.length > 0 && rules.keepsChangedWhenResult)
        outcome.result.set('break_when_result', next.kind === 'break');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const failed = { ...failureFrom(error, at), changed: hasChanged(outcome) };
      if (loop.breakWhen.length > 0 && rules.keepsChangedWhenResult) {
        failed.result = withFaultyBreak(outcome, failed.result);
        failed.secrecy = outcome.secrecy;
      } else if (label === undefined) {
        failed.result = withFaultyLabel(outcome, failed.result);
        failed.secrecy = outcome.secrecy;
      }
      outcome = withPolicy(at, keywords, failed);
      // Where it cannot be told whether the loop should end, it does.
      if (label !== undefined) next = { kind: 'break' };
    }
    if (isFailure(taken.outcome) && taken.outcome.endsLoop) outcome = taken.outcome;
    const endsLoop = isFailure(outcome) && outcome.endsLoop;
    if (endsLoop || byPerson(taken.outcome)) next = { kind: 'break' };
    if (isFailure(outcome)) this.failedIn ??= keywords.scope;
    // A faulty label or `break_when` is not for `failed_when` to excuse.
    const judged = outcome === taken.outcome ? outcome.result.get('failed_when_result') : true;
    if (task.failedWhen.length > 0 && judged !== undefined) outcome.failedWhen = truthy(judged);
    if (rules.ignoresWholeLoop && outcome.status !== 'skipped') outcome.excuses = excusedBy(at, keywords);
    if (!endsLoop) {
      for (const [name, value] of vars.entries()) outcome.result.set(name, value);
      // In place of a faulty label Ansible prints the result's `item`, which that of `debug` does not show.
      if (label === undefined) label = task.action === 'debug' ? null : (vars.get('item') ?? null);
      this.report(outcome, { index, vars, label, part, pass: place[5] });
    }
    if (taken.invocation && !outcome.result.has('invocation')) {
      outcome = { ...outcome, result: withInvocation(outcome.result, taken.invocation) };
    }
    keepEarlierChange(at, task, { part, vars }, outcome);
    if (outcome.registered) for (const [name, value] of vars.entries()) outcome.registered.set(name, value);
    at.run.journal.record('item', place, { outcome: forJournal(outcome, at.step), next, trace: taken.trace?.() });
    return { outcome, next };
  }

  private labelOf(item: Value, keywords: Keywords): Value {
    const { at, loop } = this;
    if (loop.label === undefined || at.run.continuation?.preview) return item;
    try {
      return keywords.value(loop.label) ?? null;
    } catch (error) {
      if (!(error instanceof InputError) || !at.world.settings.ansible.rules.labelsOnlyWarn) throw error;
      at.world.warn(`The label of the loop cannot be rendered: ${error.message}`, error.position ?? loop.position);
      // Ansible prints the item instead, which a label is often there to hide.
      return str(loop.label);
    }
  }

  private report(
    outcome: Outcome,
    item: { index: number; vars: Dict; label: Value; part: string; pass: number },
  ): void {
    const { at, task } = this;
    const { index, vars, label, part, pass } = item;
    const hidden = outcome.secrecy === 'hidden';
    const [request] = (isSuccess(outcome) && outcome.includes) || [];
    if (request) {
      // Ansible registers no `changed` for an item of an include.
      outcome.result.delete('changed');
      request.item = { vars, turn: part, label: hidden ? CENSORED_LABEL : labelText(label) };
      const kept = keptWithin(vars);
      if (kept.length > 0) request.item.kept = kept;
    } else if (isFailure(outcome) && outcome.cause === 'unloadable' && !hidden) {
      // Ansible prints no line for an item whose file is missing, only the error.
      at.world.warn(str(outcome.result.get('msg') ?? ''), task.position);
    } else reportItem(at, outcome, { index, label, attempt: this.untilFor === 'item' ? undefined : pass });
  }

  private countPasses(): Attempts | Over<Outcome> {
    const { at, task } = this;
    const keywords = at.keywords(at.scope());
    try {
      return {
        kind: 'attempts',
        attempts: at.run.continuation?.preview ? 1 : attemptsOf(keywords, task.retry as Retry),
      };
    } catch (error) {
      return over(withPolicy(at, keywords, failureFrom(error, at)));
    }
  }

  private judgePass(tally: LoopTally, attempt: Attempt, place: PassPlace): Again | Over<Outcome> {
    const { at, task } = this;
    const outcome = tally.outcome();
    if (byPerson(outcome)) return over(outcome);
    const perItem = this.untilFor === 'implied' && tally.hasOwnResults;
    if (perItem || attempt.attempts === 1 || outcome.status === 'skipped' || outcome.status === 'unreachable') {
      return over(outcome);
    }
    const keywords = at.keywords(at.scope());
    outcome.result.set('attempts', attempt.number);
    at.foresee(task, outcome.result);
    try {
      const next = outcome.carried ? over(outcome) : afterTaskAttempt(keywords, task.retry as Retry, outcome, attempt);
      if (next.kind === 'again') {
        at.run.journal.record('pass', place, next);
        reportRetry(at, outcome, attempt, next.at, 'loop');
        return next;
      }
      if (!isFailure(next.result)) return next;
      if (!isFailure(outcome)) outcome.result.set('msg', `"until" did not hold after ${attempt.number} attempts`);
      return over(withPolicy(at, keywords, next.result));
    } catch (error) {
      return over(withPolicy(at, keywords, failureFrom(error, at)));
    }
  }
}
