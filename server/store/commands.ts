import type { Command } from '../../shared/commands.ts';
import type { Queries } from './database.ts';
import { Refusal } from './refusal.ts';
import { LIVE, lockRun } from './runs.ts';
import type { RunRow } from './schema.ts';
import type { Store } from './store.ts';

export interface StoredCommand {
  seq: number;
  command: Command;
  /** What was typed into hidden fields. */
  secrets: string[];
}

/** The run must be locked. Commands are sealed, since an answer may hold a password. */
export async function insertCommand(
  store: Store,
  transaction: Queries,
  run: RunRow,
  command: Command,
  secrets: string[] = [],
): Promise<void> {
  const seq = run.last_command + 1;
  await transaction.updateTable('runs').set({ last_command: seq }).where('id', '=', run.id).execute();
  await transaction
    .insertInto('commands')
    .values({ run: run.id, seq, sealed: store.seal(run.id, { command, secrets }) })
    .execute();
}

export async function readCommands(store: Store, run: string, after: number): Promise<StoredCommand[]> {
  const rows = await store.db
    .selectFrom('commands')
    .select(['seq', 'sealed'])
    .where('run', '=', run)
    .where('seq', '>', after)
    .orderBy('seq')
    .execute();
  return rows.map(({ seq, sealed }) => ({ seq, ...store.open<Omit<StoredCommand, 'seq'>>(run, sealed) }));
}

export function holdRun(store: Store, id: string, by: string): Promise<void> {
  return store.db.transaction().execute(async (transaction) => {
    const run = await lockRun(transaction, id);
    if (!LIVE.includes(run.status)) throw new Refusal('conflict', `Run ${id} is ${run.status}, and cannot be held.`);
    await insertCommand(store, transaction, run, { type: 'hold', by });
  });
}
