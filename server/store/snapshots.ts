import type { Queries } from './database.ts';
import type { Tables } from './schema.ts';

/** A snapshot is disposable: one that another `version` of the reducer made is not used. */
export type StoredSnapshot = Tables['snapshots'];

export function readSnapshot(db: Queries, run: string, version: string): Promise<StoredSnapshot | undefined> {
  return db
    .selectFrom('snapshots')
    .selectAll()
    .where('run', '=', run)
    .where('version', '=', version)
    .executeTakeFirst();
}

export async function saveSnapshot(db: Queries, snapshot: StoredSnapshot): Promise<void> {
  await db
    .insertInto('snapshots')
    .values(snapshot)
    .onConflict((conflict) => conflict.column('run').doUpdateSet(snapshot))
    .execute();
}
