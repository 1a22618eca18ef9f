import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Queries } from './database.ts';
import { Refusal } from './refusal.ts';
import { ENDED, findRun, idPrefix } from './runs.ts';
import type { Store } from './store.ts';

const DAY_MS = 86_400_000;
const EVENTS_PER_DELETE = 20_000;
const PARTS_OF_A_RUN = [
  'launches',
  'batches',
  'run_hosts',
  'gates',
  'answers',
  'run_sources',
  'snapshots',
  'deliveries',
] as const;

export interface Retention {
  /** Runs launched longer ago are deleted. */
  keepDays?: number;
  /** All but this many of the newest are deleted. */
  keepRuns?: number;
}

/** Deletes in small transactions, so that live runs never wait long. The run's own row goes last. */
export async function eraseRun(db: Queries, id: string, lastSeq: number): Promise<void> {
  for (let seq = EVENTS_PER_DELETE; seq < lastSeq; seq += EVENTS_PER_DELETE) {
    await db.deleteFrom('batches').where('run', '=', id).where('last_seq', '<=', seq).execute();
    await nextTurn();
  }
  await db.transaction().execute(async (transaction) => {
    const uses = transaction.selectFrom('run_sources').select('digest');
    await transaction
      .deleteFrom('source_texts')
      .where('digest', 'in', uses.where('run', '=', id))
      .where(({ not, exists, ref }) =>
        not(exists(uses.where('run', '!=', id).where('digest', '=', ref('source_texts.digest')))),
      )
      .execute();
    for (const table of PARTS_OF_A_RUN) await transaction.deleteFrom(table).where('run', '=', id).execute();
    await transaction.deleteFrom('runs').where('id', '=', id).execute();
  });
}

export async function deleteRun(store: Store, id: string): Promise<void> {
  const run = await findRun(store.db, id);
  if (!ENDED.includes(run.status) && run.origin !== 'import') {
    throw new Refusal('conflict', `Run ${id} is ${run.status}.`, { help: 'Cancel it first.' });
  }
  await eraseRun(store.db, id, run.last_seq);
  await store.reclaim();
}

/** Deletes the ended runs that either rule lets go, and tells how many they were. */
export async function applyRetention(store: Store, { keepDays, keepRuns }: Retention): Promise<number> {
  const ended = store.db.selectFrom('runs').select(['id', 'last_seq']).where('status', 'in', ENDED);
  const byAge = keepDays === undefined ? '' : idPrefix(Math.max(0, Date.now() - keepDays * DAY_MS));
  const firstSurplus =
    keepRuns === undefined ? undefined : await ended.orderBy('id', 'desc').limit(1).offset(keepRuns).executeTakeFirst();
  const byCount = firstSurplus?.id ?? '';
  const runs = await ended.where('id', '<=', byAge > byCount ? byAge : byCount).execute();
  for (const run of runs) {
    await eraseRun(store.db, run.id, run.last_seq);
    await nextTurn();
  }
  if (runs.length > 0) await store.reclaim();
  return runs.length;
}
