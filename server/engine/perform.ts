import { apply } from './apply.ts';
import type { Batch, SharedStep } from './batch.ts';
import { answerBlock } from './block-steps.ts';
import { Cohort } from './gates/cohort.ts';
import { HostStep } from './host-step.ts';
import { groupIncludes } from './includes.ts';
import { runMeta } from './meta.ts';
import { forJournal } from './outcomes.ts';
import { reportFinished } from './report.ts';
import { startRow, titleOf } from './rows.ts';
import type { Outcome, Reply, Step, Walker } from './steps.ts';
import { runTask } from './task/run-task.ts';

export function outcomeKey(stepKey: string, host: string): string {
  return `${stepKey}@${host}`;
}

/**
 * Takes hosts through the step that they all wait at, and gives a reply for each. An outcome is either recalled
 * from the journal or worked out now; from there on both go the same way. With `run_once`, `everyone` gets the result.
 */
export async function perform(
  batch: Batch,
  walkers: readonly Walker[],
  everyone?: readonly Walker[],
): Promise<Reply[]> {
  const { run } = batch;
  const { journal } = run;
  const [first] = walkers as [Walker];
  const step = first.step as Step;
  const key = batch.keyOf(step.frame);
  const shared = sharedAt(batch, key);
  const orderOf = (walker: Walker): number | undefined => journal.orderOf(outcomeKey(key, walker.name));
  const recorded = walkers.filter((walker) => orderOf(walker) !== undefined);
  const live = recorded.length === 0 ? walkers : walkers.filter((walker) => orderOf(walker) === undefined);

  await run.breathe();
  if (step.kind === 'task') {
    if (live.length > 0) await run.interventions.released();
    if (run.interventions.stepping && step.node.action !== 'meta') {
      shared.allowed ??= run.interventions.allows(key, titleOf(batch, step, first.name));
    }
    if (shared.allowed && !(await shared.allowed)) return walkers.map(() => ({ verdict: 'ok' }));
    run.checkGoing();
    shared.row ??= startRow(batch, step, first.name);
  }

  const replies = new Map<Walker, Reply>();
  const settle = (walker: Walker, outcome: Outcome): void => {
    replies.set(walker, { verdict: apply(batch, walker, step, outcome, everyone), outcome });
  };
  for (const walker of recorded.sort((a, b) => (orderOf(a) ?? 0) - (orderOf(b) ?? 0))) {
    settle(walker, journal.recall<Outcome>(outcomeKey(key, walker.name)) as Outcome);
  }

  const cohort = new Cohort(run.gates, live);
  const take = async (walker: Walker): Promise<void> => {
    // Under `free`, another host's `end_play` may have ended this walk meanwhile.
    if (!walker.step) return cohort.leave();
    // Hosts share the position, but each has its own items of the enclosing loops.
    const at = new HostStep(batch, walker.step, walker.name, outcomeKey(key, walker.name), shared, cohort);
    try {
      const outcome = await decide(at);
      journal.record(at.key, forJournal(outcome, step));
      reportFinished(at, outcome);
      settle(walker, outcome);
    } catch (error) {
      run.fatal ??= { error };
      at.abandon(error);
    } finally {
      at.releaseSlots();
      cohort.leave();
    }
  };
  const taken: Promise<void>[] = [];
  try {
    for (const walker of live) {
      taken.push(take(walker));
      // Lets a step that needs no waiting finish before the next host's begins, so that few are in memory at once.
      await run.breathe();
      run.checkGoing();
    }
  } catch (error) {
    run.fatal ??= { error };
    for (let left = live.length - taken.length; left > 0; left--) cohort.leave();
  }
  await Promise.all(taken);
  run.checkGoing();
  return groupIncludes(batch, step, shared, walkers, replies);
}

function decide(at: HostStep): Promise<Outcome> {
  const { step } = at;
  if (step.kind === 'block') return answerBlock(at, step.node, step.question);
  return step.node.action === 'meta' ? runMeta(at, step.node) : runTask(at, step.node);
}

function sharedAt(batch: Batch, key: string): SharedStep {
  if (batch.plan.strategy === 'linear') return {};
  let shared = batch.shared.get(key);
  if (!shared) batch.shared.set(key, (shared = {}));
  return shared;
}
