// How passwords get from the server that took a launch to a worker on another machine.
import type { Queries } from './database.ts';
import type { Sealer } from './seal.ts';

function ownerOf(run: string): string {
  return `the passwords of run ${run}`;
}

/** The run must be locked, and queued. */
export async function saveQueuedSecrets(sealer: Sealer, db: Queries, run: string, secrets: unknown): Promise<void> {
  await db
    .insertInto('queued_secrets')
    .values({ run, sealed: sealer.seal(ownerOf(run), secrets) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function readQueuedSecrets<Secrets>(
  sealer: Sealer,
  db: Queries,
  run: string,
): Promise<Secrets | undefined> {
  const row = await db.selectFrom('queued_secrets').select('sealed').where('run', '=', run).executeTakeFirst();
  return row && sealer.open<Secrets>(ownerOf(run), row.sealed);
}

/** For the transaction in which a run leaves the queue. */
export async function dropQueuedSecrets(db: Queries, run: string): Promise<void> {
  await db.deleteFrom('queued_secrets').where('run', '=', run).execute();
}
