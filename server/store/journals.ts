// A run's sealed journal. That of a run that did not succeed is kept for a while, so that another can continue it.
import { fromNow, NOW } from './clock.ts';
import type { Queries } from './database.ts';
import type { RunRow } from './schema.ts';
import type { StoredSource } from './sources.ts';
import type { Store } from './store.ts';

const DAY_MS = 86_400_000;
const KEPT_DAYS = 14;

/** What each file that a run read held, by its absolute path. */
export type FileDigests = [path: string, digest: string | undefined][];

export async function readJournal<Part>(store: Store, run: string): Promise<Part[]> {
  const rows = await store.db.selectFrom('journal').select('sealed').where('run', '=', run).orderBy('part').execute();
  return rows.map((row) => store.open<Part>(run, row.sealed));
}

export function digestsOf(sources: readonly StoredSource[]): FileDigests {
  return sources.map(({ path, fileDigest }) => [path, fileDigest]);
}

/** For how long a run that did not succeed can be continued. */
export function continuableMs(): number {
  const days = Number(process.env.PLAYHEAD_CONTINUE_DAYS?.trim() || KEPT_DAYS);
  return Math.round((Number.isFinite(days) ? days : KEPT_DAYS) * DAY_MS);
}

/** Keeps what continuing the run takes, or deletes it. */
export async function keepOrDropJournal(
  store: Store,
  db: Queries,
  run: RunRow,
  sources: StoredSource[],
): Promise<void> {
  const keptMs = continuableMs();
  if (run.status === 'succeeded' || run.journal_format === null || run.continued_by !== null || keptMs <= 0) {
    await dropJournal(db, run.id);
  } else {
    await db
      .updateTable('runs')
      .set({ continuable_until: fromNow(keptMs) })
      .where('id', '=', run.id)
      .execute();
    const sealed = store.seal(run.id, digestsOf(sources));
    await db.updateTable('launches').set({ sealed_digests: sealed }).where('run', '=', run.id).execute();
  }
}

export async function dropExpiredJournals(db: Queries): Promise<void> {
  const expired = await db.selectFrom('runs').select('id').where('continuable_until', '<', NOW).execute();
  for (const { id } of expired) await db.transaction().execute((transaction) => dropJournal(transaction, id));
}

/** Those that the run has taken over, and its own unless another has taken them. */
export async function deleteParts(db: Queries, id: string): Promise<void> {
  const taken = db.selectFrom('taken_journals').select('writer');
  if (!(await taken.where('writer', '=', id).executeTakeFirst()))
    await db.deleteFrom('journal').where('run', '=', id).execute();
  for (const { writer } of await taken.where('run', '=', id).execute()) {
    await db.deleteFrom('journal').where('run', '=', writer).execute();
    await db.deleteFrom('taken_journals').where('writer', '=', writer).execute();
  }
}

export async function dropJournal(db: Queries, id: string): Promise<void> {
  await db.updateTable('runs').set({ continuable_until: null }).where('id', '=', id).execute();
  await deleteParts(db, id);
  // The copy of a plan that it applied. A check run's own stays.
  await db.deleteFrom('plans').where('run', '=', id).where('unpredictable', 'is', null).execute();
  await db
    .updateTable('launches')
    .set({ sealed_launch: null, sealed_start: null, sealed_digests: null, sealed_approval: null })
    .where('run', '=', id)
    .execute();
}

/**
 * Gives a run's journal, with those that it had taken over, to the new run that continues it. The parts stay
 * as they are, since SQLite would write each of them anew.
 */
export async function handOverJournal(transaction: Queries, from: string, to: string): Promise<void> {
  await transaction
    .updateTable('plans')
    .set({ run: to })
    .where('run', '=', from)
    .where('unpredictable', 'is', null)
    .execute();
  await transaction.updateTable('taken_journals').set({ run: to }).where('run', '=', from).execute();
  await transaction.insertInto('taken_journals').values({ writer: from, run: to }).execute();
}
