import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { fromNow, NOW } from './clock.ts';
import type { Queries } from './database.ts';
import { workingCopiesIn } from './folder.ts';
import { deleteParts, dropExpiredJournals } from './journals.ts';
import { unindexVisits } from './latest-visits.ts';
import { dropExpiredPlans } from './plans.ts';
import { Refusal } from './refusal.ts';
import { ENDED, findRun, idPrefix } from './runs.ts';
import type { Store } from './store.ts';

const DAY_MS = 86_400_000;
/** How long a machine may be away, and still learn which working copies to delete. */
const ERASURES_KEPT_MS = 90 * DAY_MS;
const EVENTS_PER_DELETE = 20_000;
const PARTS_OF_A_RUN = [
  'launches',
  'lock_claims',
  'plans',
  'changed_machines',
  'changes',
  'changed_hosts',
  'drifted_hosts',
  'batches',
  'run_hosts',
  'gates',
  'answers',
  'run_sources',
  'snapshots',
  'checkpoints',
  'imports',
  'deliveries',
  'written_files',
  'working_copies',
  'request_keys',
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
    // A run that is being continued gives its journal away. This waits for that, or makes it fail.
    await transaction.updateTable('runs').set({ updated_at: NOW }).where('id', '=', id).execute();
    const uses = transaction.selectFrom('run_sources').select('digest');
    await transaction
      .deleteFrom('source_texts')
      .where('digest', 'in', uses.where('run', '=', id))
      .where(({ not, exists, ref }) =>
        not(exists(uses.where('run', '!=', id).where('digest', '=', ref('source_texts.digest')))),
      )
      .execute();
    await sql`insert into erased_copies (run, at) select id, ${NOW} from runs where id = ${id} and git_commit is not null
      on conflict do nothing`.execute(transaction);
    await deleteParts(transaction, id);
    for (const table of PARTS_OF_A_RUN) await transaction.deleteFrom(table).where('run', '=', id).execute();
    const run = await transaction.deleteFrom('runs').where('id', '=', id).returningAll().executeTakeFirst();
    if (run) await unindexVisits(transaction, run);
  });
}

/** Other machines learn of it from the store. */
async function eraseWithFiles(store: Store, id: string, lastSeq: number): Promise<void> {
  await eraseRun(store.db, id, lastSeq);
  // A step with `become` may have left what this user cannot delete. Tidying tries again, and reports that.
  await rm(join(workingCopiesIn(store.location.folder), id), { recursive: true, force: true }).catch(() => {});
}

export async function deleteRun(store: Store, id: string): Promise<void> {
  const run = await findRun(store.db, id);
  if (!ENDED.includes(run.status) && run.origin !== 'import') {
    throw new Refusal('conflict', `Run ${id} is ${run.status}.`, { help: 'Cancel it first.' });
  }
  await eraseWithFiles(store, id, run.last_seq);
  await store.reclaim();
}

/** Deletes the ended runs that either rule lets go, and tells how many they were. */
export async function applyRetention(store: Store, { keepDays, keepRuns }: Retention): Promise<number> {
  const ended = store.db.selectFrom('runs').select(['id', 'last_seq']).where('status', 'in', ENDED);
  const byAge = keepDays === undefined ? '' : idPrefix(Math.max(0, Date.now() - keepDays * DAY_MS));
  const firstSurplus =
    keepRuns === undefined ? undefined : await ended.orderBy('id', 'desc').limit(1).offset(keepRuns).executeTakeFirst();
  const byCount = firstSurplus?.id ?? '';
  const runs = await ended
    .where('id', '<=', byAge > byCount ? byAge : byCount)
    .orderBy('id')
    .execute();
  for (const run of runs) {
    await eraseWithFiles(store, run.id, run.last_seq);
    await nextTurn();
  }
  await dropExpiredJournals(store.db);
  await dropExpiredPlans(store.db);
  await store.db.deleteFrom('erased_copies').where('at', '<', fromNow(-ERASURES_KEPT_MS)).execute();
  if (runs.length > 0) await store.reclaim();
  return runs.length;
}
