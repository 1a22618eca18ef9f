import { type AnyTables, createTable } from '../step.ts';

export async function addLocks(db: AnyTables): Promise<void> {
  await createTable(db, 'lock_claims', ['run'], {
    run: 'text',
    arrived_at: 'bigint',
    locks: 'text',
    'lease?': 'text',
    held: 'integer',
    'awaits?': 'text',
    'abandoned_at?': 'bigint',
  });
  await createTable(db, 'lock_turns', ['id'], { id: 'integer' });
  await db.schema.alterTable('runs').addColumn('waits_for', 'text').execute();
}
