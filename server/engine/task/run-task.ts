import type { Task } from '../../playbook/types.ts';
import { InputError } from '../../values/errors.ts';
import { unknownNotification } from '../handlers/unknown.ts';
import { failureFrom } from '../failures.ts';
import type { HostStep } from '../host-step.ts';
import { type RoundPlace, type Settled, TASK } from '../journal/entries.ts';
import { forJournal } from '../kept.ts';
import { type Failure, hasChanged, isFailure, isSuccess, type Outcome } from '../outcome.ts';
import { reportHeld, summary } from '../report.ts';
import { keepEarlierChange, noteRetried } from './earlier-change.ts';
import { describeFailedTask } from './failed-task.ts';
import { runItem } from './item.ts';
import { runLoop } from './loop.ts';
import { project } from './projections.ts';
import { awaited, finish, type Work } from './work.ts';

const WHOLE = { part: TASK };

/** A task on one host, from its `when` to its verdict. */
export function runTask(at: HostStep, task: Task): Promise<Settled> {
  const work = held(at, task);
  return finish(at.run.planning?.heeding(at, work) ?? work);
}

function* whole(at: HostStep, task: Task, round: RoundPlace): Work<Settled> {
  // Its arguments may hold lookups, so nothing of an edited file is evaluated before it is approved.
  const edited = at.run.admission?.edits(at.row);
  if (edited) yield* awaited(edited);
  let settled: Settled;
  if (task.loop) {
    settled = yield* runLoop(at, task, task.loop, round);
    keepEarlierChange(at, task, WHOLE, settled.outcome);
    project(at, task, settled.outcome);
  } else {
    const { outcome, trace } = yield* runItem(at, task, { place: [...round, 1, 0], part: TASK });
    keepEarlierChange(at, task, WHOLE, outcome);
    project(at, task, outcome);
    settled = { outcome, trace: trace?.() };
  }
  const { outcome } = settled;
  if (outcome.status === 'failed' && at.step.frame.rescuer !== undefined) {
    outcome.failedTask ??= describeFailedTask(at, task);
  }
  return settled;
}

/** With "hold on failure" a person has the last word. */
function* held(at: HostStep, task: Task): Work<Settled> {
  const { journal } = at.run;
  const written = at.run.writtenAs(task);
  let unreadable: Settled | undefined;
  for (let number = 0; ; number++) {
    const round: RoundPlace = [...at.place, number];
    const recalled = journal.recall('held', round);
    const { outcome, trace } = recalled ?? unreadable ?? (yield* whole(at, at.step.node as Task, round));
    if (!isHeld(at, outcome)) return withUntold(at, { outcome, trace });
    if (!recalled) {
      journal.record('held', round, { outcome: forJournal(outcome, at.step), trace });
      reportHeld(at, outcome);
    }
    const before = at.run.editedFiles.length;
    const read = trace?.variables ? trace : at.run.digests.ofReads(at.lastScope?.reads ?? at.reads);
    const why = outcome.secrecy === 'hidden' ? 'The task failed. no_log hides why.' : summary(at, outcome);
    const whichItems =
      (outcome.items ?? 0) > 1 ? ' (Retry runs the whole loop again, with the items that got through)' : '';
    const prompt = `${why ?? 'The task failed.'}${whichItems}`;
    const { action } = yield* awaited(at.ask(['failure', ...round], { prompt }));
    if (action !== 'retry') return { outcome: { ...outcome, ignored: action === 'continue' }, trace };
    at.untold ||= hasChanged(outcome) || outcome.cause === 'cut-off';
    noteRetried(at, outcome);
    try {
      const { takeUpEdits } = yield* awaited(import('./retry-edits.ts'));
      takeUpEdits(at, written, round, { read, before });
      unreadable = undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const edited = new InputError(`Nothing was sent, since the edited files cannot be read. ${error.message}`, error);
      // The host's variables may be what cannot be read, so the task's keywords are not rendered again.
      unreadable = { outcome: { ...failureFrom(edited, at), fatal: outcome.fatal, secrecy: outcome.secrecy } };
    }
    for (const name of at.pending.vars.keys()) at.pending.vars.delete(name);
  }
}

/** A `template` that wrote its file and then failed finds nothing to do the next time. Its handlers must run all the same. */
function withUntold(at: HostStep, { outcome, trace }: Settled): Settled {
  if (!isSuccess(outcome) || !outcome.notify?.length) return { outcome, trace };
  const { journal, continuation } = at.run;
  const earlier = continuation?.stepOf(at.owner, at.step);
  if (at.untold || (earlier?.untold && !at.walker.spectator)) outcome.notifies = true;
  if (unknownNotification(at.batch, outcome) !== undefined)
    return { outcome, trace: trace && { ...trace, unheard: true } };
  if (earlier?.untold && !trace) journal.once('told', [at.owner, at.step.frame.lineage.trail, earlier.node]);
  return { outcome, trace };
}

/** Failures that the playbook itself deals with are not held. */
function isHeld({ world, step }: HostStep, outcome: Outcome): outcome is Failure {
  if (!world.options.holdOnFailure || !isFailure(outcome) || outcome.ignored || outcome.cause === 'person')
    return false;
  return outcome.status === 'unreachable' || step.frame.rescuer === undefined;
}
