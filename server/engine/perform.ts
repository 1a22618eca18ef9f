import { Dict } from '../values/model.ts';
import { apply } from './apply.ts';
import type { Batch, SharedStep } from './batch.ts';
import { answerBlock } from './block-questions.ts';
import { replays } from './continuing/spectators.ts';
import { Cohort } from './gates/cohort.ts';
import { HostStep, type Party } from './host-step.ts';
import { groupIncludes } from './includes.ts';
import type { Answer, HostPlace } from './journal/entries.ts';
import { forJournal } from './kept.ts';
import { runMeta } from './meta.ts';
import { over } from './repetition/wrappers.ts';
import { reportFinished } from './report.ts';
import { startRow, titleOf } from './rows.ts';
import { GO_ON, type Reply, type Step, type TaskStep } from './steps.ts';
import { runTask } from './task/run-task.ts';
import type { Walker } from './walker.ts';

/** Where in the journal's order a host settled the step that it stands at; undefined if it has not. */
export function recordedOrder({ run, place }: Batch, { step, name }: Walker): number | undefined {
  if (!step || !run.journal.resumed) return undefined;
  return run.journal.orderOf(step.kind === 'task' ? 'outcome' : 'replied', [...place, step.frame.path, name]);
}

/**
 * Takes hosts through the step that they all wait at, and gives a reply for each. An answer is recalled from the
 * journal, taken from an earlier run or worked out now; from there on all go the same way.
 */
export async function perform(batch: Batch, walkers: readonly Walker[], party: Party = 'each'): Promise<Reply[]> {
  const { run } = batch;
  const step = walkers[0]?.step as Step;
  await run.breathe();
  const ownerOf = ({ name }: Walker): string | number => (party === 'each' ? name : batch.number);
  const watching = run.continuation && replays(batch, walkers, party, ownerOf);
  const acting = watching ? walkers.filter((walker) => !watching.has(walker)) : walkers;
  const recorded = acting.filter((walker) => recordedOrder(batch, walker) !== undefined);
  const live = recorded.length === 0 ? acting : acting.filter((walker) => recordedOrder(batch, walker) === undefined);
  const shared = sharedAt(batch, step);
  if (step.kind === 'task' && acting[0]) {
    if (live.length > 0) await run.interventions.released();
    if (!(await isAllowed(batch, step, shared, acting[0].name))) {
      reportDeclined(batch, step, shared, acting);
      return walkers.map(() => GO_ON);
    }
    run.checkGoing();
    shared.row ??= startRow(batch, step, acting[0].name);
  }

  const settle = (walker: Walker, answer: Answer | undefined): void => {
    const own = walker.step ?? step;
    run.continuation?.visit(batch, ownerOf(walker), walker.name, own);
    walker.settled =
      answer?.kind === 'over' ? apply(batch, walker, own, answer, party, shared.row) : { ...GO_ON, answer };
  };
  for (const [walker, answer] of watching ?? []) settle(walker, answer);
  recorded.sort((a, b) => (recordedOrder(batch, a) ?? 0) - (recordedOrder(batch, b) ?? 0));
  for (const walker of recorded) settle(walker, recall(batch, step, [...batch.placeOf(step.frame), walker.name]));

  const cohort = new Cohort(run.gates, live);
  const take = async (walker: Walker): Promise<void> => {
    // Hosts share the position, but each has its own items of the enclosing loops.
    const own = walker.step;
    // Under `free`, another host's `end_play` may have ended this walk meanwhile.
    if (!own) return cohort.leave();
    const at = new HostStep(batch, own, walker, party, shared, cohort);
    try {
      await decide(at, own, (answer) => settle(walker, answer));
    } catch (error) {
      run.fatal ??= { error };
      at.abandon();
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
  return groupIncludes(batch, step, shared, walkers);
}

/** In step mode a person says whether a task runs. */
function isAllowed(batch: Batch, step: TaskStep, shared: SharedStep, firstHost: string): Promise<boolean> | true {
  const { interventions } = batch.run;
  if (interventions.stepping && step.node.action !== 'meta') {
    shared.allowed ??= interventions.allows(batch.placeOf(step.frame), titleOf(batch, step, firstHost));
  }
  return shared.allowed ?? true;
}

/** It has a row like any skipped task. Unlike one, it registers nothing and is not in the recap. */
function reportDeclined(batch: Batch, step: TaskStep, shared: SharedStep, walkers: readonly Walker[]): void {
  const { journal, world } = batch.run;
  const message = 'Skipped in step mode';
  for (const { name: host } of walkers) {
    const { number: task } = (shared.row ??= startRow(batch, step, host, true));
    const event = { type: 'host.finished', task, host, status: 'skipped', ms: 0, message } as const;
    journal.once('declined', [...batch.placeOf(step.frame), host], () =>
      world.recording.emit(event, { result: Dict.of({ skipped: true, skip_reason: message }) }),
    );
  }
}

function recall({ run: { journal } }: Batch, step: Step, place: HostPlace): Answer | undefined {
  if (step.kind !== 'task') return journal.recall('answer', place)?.answer;
  const outcome = journal.recall('outcome', place)?.outcome;
  return outcome && over(outcome);
}

/** The entry, the event and what `settle` makes of the answer are committed together. */
async function decide(at: HostStep, step: Step, settle: (answer: Answer) => void): Promise<void> {
  const { journal } = at.run;
  if (step.kind === 'question') {
    const { answer, shown } = await answerBlock(at, step.node, step.question);
    at.run.planning?.settle(at);
    journal.once('replied', at.place);
    if (shown) reportFinished(at, shown);
    return settle(answer);
  }
  const { outcome, trace } = await (step.node.action === 'meta' ? runMeta(at, step.node) : runTask(at, step.node));
  at.run.planning?.settle(at, outcome);
  journal.record('outcome', at.place, { outcome: forJournal(outcome, at.step), trace });
  reportFinished(at, outcome);
  settle(over(outcome));
}

function sharedAt(batch: Batch, { frame }: Step): SharedStep {
  if (batch.plan.strategy === 'linear') return {};
  const path = frame.path.join();
  let shared = batch.shared.get(path);
  if (!shared) batch.shared.set(path, (shared = {}));
  return shared;
}
