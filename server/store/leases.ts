import { randomUUID } from 'node:crypto';
import type { RunCounts } from '../../shared/api.ts';
import type { Json } from '../../shared/json.ts';
import type { Queries } from './database.ts';
import { applyGateChange, type GateChange } from './gates.ts';
import { NO_LEASE, tidyEndedRun } from './lifecycle.ts';
import { insertLines, type Lines, saveHostCounts } from './log.ts';
import { Refusal } from './refusal.ts';
import { ENDED, lockRun } from './runs.ts';
import type { RunRow } from './schema.ts';
import { type StoredSource, sealSources } from './sources.ts';
import type { Store } from './store.ts';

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
  const now = Date.now();
  await transaction
    .updateTable('runs')
    .set({ status: 'running', lease_holder: token, lease_expires: now + LEASE_MS, heard_at: now, runner })
    .where('id', '=', id)
    .execute();
  return { run, token };
}

/** Extends the lease of a runner that is known to be alive, but too busy to say so. */
export async function vouchFor(db: Queries, run: RunRow): Promise<void> {
  await db
    .updateTable('runs')
    .set({ lease_expires: Date.now() + LEASE_MS })
    .where('id', '=', run.id)
    .where('lease_holder', '=', run.lease_holder)
    .execute();
}

/** All that a runner stores at one time. An empty one only renews the lease. */
export interface Commit {
  lines?: Lines;
  journal?: { part: number; data: unknown };
  progress?: Partial<Pick<RunRow, 'status' | 'started_at' | 'finished_at' | 'exit_code' | 'host_count' | 'counts'>>;
  gates?: GateChange[];
  hosts?: [string, RunCounts][];
  sources?: StoredSource[];
  settings?: Record<string, Json>;
}

export function commit(store: Store, lease: Lease, changes: Commit): Promise<void> {
  const { id } = lease.run;
  const { lines, journal, progress, gates = [], hosts = [], sources = [], settings } = changes;
  const ended = progress?.status !== undefined && ENDED.includes(progress.status);
  const sealedJournal = journal && !ended && { run: id, part: journal.part, sealed: store.seal(id, journal.data) };
  return store.db.transaction().execute(async (transaction) => {
    const now = Date.now();
    const { numUpdatedRows } = await transaction
      .updateTable('runs')
      .set({
        lease_expires: now + LEASE_MS,
        heard_at: now,
        ...(lines && { updated_at: now, last_seq: lines.firstSeq + lines.events.length - 1 }),
        ...progress,
        ...(ended && NO_LEASE),
      })
      .where('id', '=', id)
      .where('lease_holder', '=', lease.token)
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw new LeaseLost(id);
    if (lines) await insertLines(transaction, id, lines);
    if (sealedJournal) await transaction.insertInto('journal').values(sealedJournal).execute();
    for (const change of gates) await applyGateChange(transaction, id, change);
    await saveHostCounts(transaction, id, hosts);
    await sealSources(store, transaction, id, sources);
    if (settings) {
      const sealed = store.seal(id, settings);
      await transaction.updateTable('launches').set({ sealed_settings: sealed }).where('run', '=', id).execute();
    }
    if (ended) await tidyEndedRun(store, transaction, id);
  });
}

/** What earlier runners of this run committed as `journal`, in order. */
export async function readJournal<Part>(store: Store, run: string): Promise<Part[]> {
  const rows = await store.db.selectFrom('journal').select('sealed').where('run', '=', run).orderBy('part').execute();
  return rows.map((row) => store.open<Part>(run, row.sealed));
}
