// What happens to a run from outside its runner: it is interrupted, queued again or cancelled.
import type { EventData } from '../../shared/events.ts';
import { NOW } from './clock.ts';
import { insertCommand } from './commands.ts';
import type { Queries } from './database.ts';
import { keepInFlight } from './in-flight.ts';
import { keepOrDropJournal } from './journals.ts';
import { insertLines } from './log.ts';
import { noteOccasion } from './outbox.ts';
import { dropQueuedSecrets } from './queued-secrets.ts';
import { Refusal } from './refusal.ts';
import { ENDED, findRun, LIVE, lockRun } from './runs.ts';
import { noteLeftOut } from './left-out.ts';
import type { RunRow } from './schema.ts';
import { openIfPossible } from './seal.ts';
import { abandonLocks, dropClaim } from './locks.ts';
import { readSources, shareSources } from './sources.ts';
import type { Store } from './store.ts';

export const NO_LEASE = { lease_holder: null, lease_expires: null, runner: null } as const;

/** Ansible's exit code for a run that its user stopped. */
const CANCELLED = 99;

/** Keeps of what is sealed what people may see. The rest goes, unless the run can be continued. */
export async function tidyEndedRun(store: Store, db: Queries, id: string, inheritedParts?: number): Promise<void> {
  await db.deleteFrom('commands').where('run', '=', id).execute();
  await dropClaim(db, id);
  await db.updateTable('gates').set({ closed: 1 }).where('closed', '=', 0).where('run', '=', id).execute();
  const sources = await readSources(store, db, id);
  await shareSources(db, id, sources);
  const row = await db.selectFrom('launches').selectAll().where('run', '=', id).executeTakeFirstOrThrow();
  const settings = row.settings ?? JSON.stringify(openIfPossible(store, id, row.sealed_settings) ?? {});
  await db.updateTable('launches').set({ settings, sealed_settings: null }).where('run', '=', id).execute();
  const run = await findRun(db, id);
  if (JSON.parse(settings).limit) await noteLeftOut(db, run);
  await keepInFlight(store, db, run, inheritedParts);
  await keepOrDropJournal(store, db, run, sources);
}

/** Appends to a locked run, and takes its lease away: no runner that was there can write again. */
async function append(db: Queries, run: RunRow, events: EventData[], columns: Partial<RunRow>): Promise<void> {
  const at = Date.now();
  const firstSeq = run.last_seq + 1;
  const lines = events.map((event, index) => JSON.stringify({ seq: firstSeq + index, at, ...event }));
  await dropQueuedSecrets(db, run.id);
  await insertLines(db, run.id, { firstSeq, events: lines, bodies: lines.map(() => '') });
  await db
    .updateTable('runs')
    .set({ ...NO_LEASE, ...columns, last_seq: run.last_seq + events.length })
    .where('id', '=', run.id)
    .execute();
}

async function endCancelled(store: Store, db: Queries, run: RunRow, by: string, events: EventData[]): Promise<void> {
  await endWithoutRunner(store, db, run, [...events, { type: 'run.cancelling', by }]);
  await noteOccasion(db, run.id, 'run.cancelled');
}

/** Ends a locked, interrupted run, and tells nobody: the run that continues it will. */
export function endContinued(store: Store, db: Queries, run: RunRow, by: string): Promise<void> {
  return endWithoutRunner(store, db, run, [{ type: 'run.cancelling', by, toContinue: true }]);
}

async function endWithoutRunner(store: Store, db: Queries, run: RunRow, events: EventData[]): Promise<void> {
  const gates = await db.selectFrom('gates').select('id').where('closed', '=', 0).where('run', '=', run.id).execute();
  const ending: EventData[] = [
    ...events,
    ...gates.map((gate) => ({ type: 'gate.closed' as const, gate: gate.id })),
    { type: 'run.finished', status: 'cancelled', exitCode: CANCELLED },
  ];
  await append(db, run, ending, { status: 'cancelled', finished_at: Date.now(), exit_code: CANCELLED });
  await tidyEndedRun(store, db, run.id);
}

/**
 * Takes a run from its runner, or out of the queue, provided that `still` holds once the run is locked.
 * A run that someone has cancelled ends as cancelled.
 */
export async function interruptRun(
  store: Store,
  id: string,
  reason: string,
  still: (run: RunRow) => boolean,
): Promise<void> {
  const attempt = (): Promise<void> =>
    store.db.transaction().execute(async (transaction) => {
      const run = await lockRun(transaction, id);
      if (ENDED.includes(run.status) || run.status === 'interrupted' || !still(run)) return;
      const events: EventData[] = [{ type: 'run.interrupted', reason }];
      await abandonLocks(transaction, id);
      if (run.cancelled_by !== null) return endCancelled(store, transaction, run, run.cancelled_by, events);
      await append(transaction, run, events, { status: 'interrupted' });
      await noteOccasion(transaction, id, 'run.interrupted', String(run.last_seq + 1));
    });
  await attempt().catch((error: unknown) => (store.spendReserve?.(error) ? attempt() : Promise.reject(error)));
}

export function checkInterrupted({ id, status }: RunRow): void {
  if (status !== 'interrupted')
    throw new Refusal('conflict', `Only an interrupted run resumes, and ${id} is ${status}.`);
}

export async function requeueRun(transaction: Queries, id: string, by: string): Promise<void> {
  const run = await lockRun(transaction, id);
  checkInterrupted(run);
  await append(transaction, run, [{ type: 'run.resumed', by }], { status: 'queued', copied: 0 });
}

/** Tells a live run to stop, and ends one that has no runner. */
export function requestCancel(store: Store, id: string, by: string): Promise<void> {
  return store.db.transaction().execute(async (transaction) => {
    const run = await lockRun(transaction, id);
    if (ENDED.includes(run.status)) throw new Refusal('conflict', `Run ${id} has already ended: it is ${run.status}.`);
    if (!LIVE.includes(run.status)) return endCancelled(store, transaction, run, by, []);
    if (run.cancelled_by !== null) return;
    await transaction.updateTable('runs').set({ cancelled_by: by, cancelled_at: NOW }).where('id', '=', id).execute();
    await insertCommand(store, transaction, run, { type: 'cancel', by });
  });
}
