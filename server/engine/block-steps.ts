import type { Block, Loop, Retry } from '../playbook/types.ts';
import { UndefinedError } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import { sleepUntil } from './clock.ts';
import type { HostStep } from './host-step.ts';
import { CENSORED_LABEL, itemVariables, planLoop } from './loop-items.ts';
import { failure, failureFrom, firstFalse, passed, skippedDespite } from './outcomes.ts';
import { labelText, reportRetry } from './report.ts';
import type { BlockQuestion, Outcome } from './steps.ts';
import { attemptsOf, nextAttemptAt } from './task/attempts.ts';
import { isHidden, withPolicy } from './task/policy.ts';

/** Evaluates what a looped or repeated block needs to know. */
export async function answerBlock(at: HostStep, block: Block, question: BlockQuestion): Promise<Outcome> {
  const outcome = at.run.journal.decide(`${at.key}#`, () => {
    const decided = evaluate(at, block, question);
    if (question.ask === 'until' && decided.done === false) {
      reportRetry(at, decided, { attempt: question.attempt, attempts: question.attempts, scope: 'block' });
    }
    return decided;
  });
  if (outcome.nextAt) await sleepUntil(outcome.nextAt, at.run.signal);
  return outcome;
}

function evaluate(at: HostStep, block: Block, question: BlockQuestion): Outcome {
  const keywords = at.keywords(at.scope());
  try {
    return withPolicy(at, keywords, answer(at, block, question));
  } catch (error) {
    const guarded = error instanceof UndefinedError && skippedDespite(at.world.templar, at.step, keywords.scope);
    return withPolicy(at, keywords, guarded || failureFrom(error, at));
  }
}

function answer(at: HostStep, { loop, retry }: Block, question: BlockQuestion): Outcome {
  const keywords = at.keywords(at.scope());
  switch (question.ask) {
    case 'items':
      return itemsOf(at, loop as Loop);
    case 'attempts':
      return { ...passed(), attempts: attemptsOf(keywords, retry as Retry) };
    case 'next': {
      const { breakWhen, pause } = loop as Loop;
      const done = breakWhen.length > 0 && !firstFalse(at.world.templar, breakWhen, keywords.scope);
      const seconds = done || question.last ? 0 : (keywords.number('pause', pause) ?? 0);
      return { ...passed(), done, nextAt: Date.now() + seconds * 1000 };
    }
    case 'until':
      return judgeAttempt(at, retry as Retry, question);
  }
}

function itemsOf(at: HostStep, loop: Loop): Outcome {
  const plan = planLoop(at.world, loop, (vars) => at.scope(vars));
  if (isHidden(at, at.keywords(at.scope()))) plan.labels = plan.items.map(() => CENSORED_LABEL);
  else if (loop.label !== undefined) {
    const labelOf = (index: number): string =>
      labelText(at.keywords(at.scope(itemVariables(plan, index))).value(loop.label) ?? null);
    plan.labels = plan.items.map((_, index) => labelOf(index));
  }
  return { ...passed(), plan };
}

function judgeAttempt(at: HostStep, retry: Retry, question: Extract<BlockQuestion, { ask: 'until' }>): Outcome {
  const { templar } = at.world;
  const scope = at.scope();
  const said = (msg: string): Dict => Dict.of({ msg, attempts: question.attempt, changed: false });
  let reason = 'A task of the block failed.';
  if (!question.failed) {
    const unmet = firstFalse(templar, retry.until, scope);
    if (!unmet) return { ...passed(said('The condition holds.')), done: true };
    reason = `The condition does not hold: ${labelText(unmet.value)}`;
  }
  if (question.attempt === question.attempts) return failure(reason, said(reason));
  return {
    status: 'skipped',
    changed: false,
    result: said(reason),
    done: false,
    nextAt: nextAttemptAt(at.keywords(scope), retry),
  };
}
