import { randomUUID } from 'node:crypto';
import type { Occasion } from '../../shared/cluster.ts';
import type { Json } from '../../shared/json.ts';
import { type IndexedChanges, indexChanges, noteDrift } from './changes.ts';
import { fromNow, NOW } from './clock.ts';
import type { Queries } from './database.ts';
import { type MachineEvent, noteMachineEvents } from './debts.ts';
import { applyGateChange, type GateChange } from './gates.ts';
import { NO_LEASE, tidyEndedRun } from './lifecycle.ts';
import { insertLines, type Lines, type Replacement, replaceBodies } from './log.ts';
import { outlastOutage } from './outage.ts';
import { noteOccasion } from './outbox.ts';
import { dropQueuedSecrets } from './queued-secrets.ts';
import { Refusal } from './refusal.ts';
import { ENDED, lockRun } from './runs.ts';
import type { RunRow } from './schema.ts';
import { type StoredSource, sealSources } from './sources.ts';
import type { Store } from './store.ts';
import { saveVisits, type VisitChanges } from './visits.ts';

export const LEASE_MS = 10_000;

/** The right to append to a run's log. */
export interface Lease {
  /** The run as it was when the lease was taken. */
  run: RunRow;
  token: string;
}

export class LeaseLost extends Error {
  constructor(run: string) {
    super(`This process no longer holds run ${run}: it was cancelled by force, or taken for dead.`);
  }
}

/** Takes a queued run for a runner. Of several that try, one succeeds. */
export async function takeLease(transaction: Queries, id: string, runner: string): Promise<Lease> {
  const run = await lockRun(transaction, id);
  if (run.status !== 'queued') throw new Refusal('conflict', `Run ${id} is ${run.status}, and cannot be started.`);
  const token = randomUUID();
  await dropQueuedSecrets(transaction, id);
  await transaction
    .updateTable('runs')
    .set({ status: 'running', lease_holder: token, lease_expires: fromNow(LEASE_MS), heard_at: NOW, runner })
    .where('id', '=', id)
    .execute();
  return { run, token };
}

/** Extends the lease of a runner that is known to be alive, but too busy to say so. */
export async function vouchFor(db: Queries, run: RunRow): Promise<void> {
  await db
    .updateTable('runs')
    .set({ lease_expires: fromNow(LEASE_MS) })
    .where('id', '=', run.id)
    .where('lease_holder', '=', run.lease_holder)
    .execute();
}

/** Stores something beside the log, for as long as the run is this runner's. The work must bear being done twice. */
export function whileLeased<Result>(
  store: Store,
  lease: Lease,
  work: (transaction: Queries) => Promise<Result>,
): Promise<Result> {
  return outlastOutage(() =>
    store.db.transaction().execute(async (transaction) => {
      if ((await lockRun(transaction, lease.run.id)).lease_holder !== lease.token) throw new LeaseLost(lease.run.id);
      return work(transaction);
    }),
  );
}

/** All that a runner stores at one time. An empty one only renews the lease. */
export interface Commit {
  lines?: Lines;
  replaced?: Replacement[];
  journal?: { part: number; data: unknown };
  /** How many parts of the journal earlier runners wrote. */
  inheritedParts?: number;
  progress?: Partial<
    Pick<
      RunRow,
      | 'status'
      | 'started_at'
      | 'finished_at'
      | 'exit_code'
      | 'host_count'
      | 'counts'
      | 'endings'
      | 'left_out'
      | 'drift'
      | 'unfinished'
      | 'waits_for'
      | 'environments'
    >
  >;
  machines?: MachineEvent[];
  changed?: IndexedChanges;
  drifted?: string[];
  gates?: GateChange[];
  visits?: VisitChanges;
  sources?: StoredSource[];
  settings?: Record<string, Json>;
}

/** Whether a commit whose answer was lost has been stored. What has no lines and no journal can be stored twice. */
async function hasLanded(transaction: Queries, lease: Lease, { lines, journal, progress }: Commit): Promise<boolean> {
  // The lock waits for that commit, if it is still under way.
  const run = await lockRun(transaction, lease.run.id);
  if (run.lease_holder !== lease.token) return run.finished_at !== null && run.finished_at === progress?.finished_at;
  if (lines) return run.last_seq >= lines.firstSeq;
  if (!journal) return false;
  const parts = transaction.selectFrom('journal').select('part').where('run', '=', run.id);
  return (await parts.where('part', '=', journal.part).executeTakeFirst()) !== undefined;
}

/** Stores the changes once, also across a restart of the database. When it resolves, the lease has time left. */
export async function commit(store: Store, lease: Lease, changes: Commit): Promise<void> {
  const began = Date.now();
  await outlastOutage((again) => tryCommit(store, lease, changes, again));
  // A process that was frozen meanwhile holds old news: by now the run may be another's.
  if (Date.now() - began > LEASE_MS / 2 && !changes.progress?.finished_at) await commit(store, lease, {});
}

function tryCommit(store: Store, lease: Lease, changes: Commit, again: boolean): Promise<void> {
  const { id } = lease.run;
  const { lines, journal, progress, gates = [], sources = [], settings } = changes;
  const ended = progress?.status !== undefined && ENDED.includes(progress.status);
  const sealedJournal = journal &&
    progress?.status !== 'succeeded' && { run: id, part: journal.part, sealed: store.seal(id, journal.data) };
  return store.db.transaction().execute(async (transaction) => {
    if (again && (await hasLanded(transaction, lease, changes))) return;
    const { numUpdatedRows } = await transaction
      .updateTable('runs')
      .set({
        lease_expires: fromNow(LEASE_MS),
        heard_at: NOW,
        ...(lines && { updated_at: NOW, last_seq: lines.firstSeq + lines.events.length - 1 }),
        ...progress,
        ...(ended && NO_LEASE),
      })
      .where('id', '=', id)
      .where('lease_holder', '=', lease.token)
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw new LeaseLost(id);
    if (lines) await insertLines(transaction, id, lines);
    if (changes.replaced) await replaceBodies(transaction, id, changes.replaced);
    if (sealedJournal) await transaction.insertInto('journal').values(sealedJournal).execute();
    for (const change of gates) await applyGateChange(transaction, id, change);
    if (changes.machines?.length) await noteMachineEvents(transaction, lease.run, changes.machines);
    if (changes.changed) await indexChanges(transaction, changes.changed);
    if (changes.drifted) await noteDrift(transaction, id, changes.drifted);
    if (changes.visits) await saveVisits(transaction, id, changes.visits);
    await sealSources(store, transaction, id, sources);
    if (settings) {
      const sealed = store.seal(id, settings);
      await transaction.updateTable('launches').set({ sealed_settings: sealed }).where('run', '=', id).execute();
    }
    if (!ended) return;
    await tidyEndedRun(store, transaction, id, changes.inheritedParts);
    if (progress.drift && progress.status !== 'cancelled') await noteOccasion(transaction, id, 'run.drifted');
    await noteOccasion(transaction, id, `run.${progress.status}` as Occasion);
  });
}
