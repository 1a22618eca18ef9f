import type { AnyTables } from './step.ts';

export async function addInFlight(db: AnyTables): Promise<void> {
  await db.schema.alterTable('lock_claims').addColumn('in_flight', 'text').execute();
}
