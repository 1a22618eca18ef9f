import { sql } from 'kysely';
import type { Occasion } from '../../shared/cluster-api.ts';
import { NOW } from './clock.ts';
import type { Queries } from './database.ts';

/**
 * Notes a notification for each receiver that wants it, in the transaction that gives the occasion.
 * So none is lost or doubled, and no run waits for a receiver: a server sends them later.
 */
export async function noteOccasion(db: Queries, run: string, occasion: Occasion, subject = ''): Promise<void> {
  await sql`insert into deliveries (receiver, run, occasion, subject, created_at, due_at, attempts)
    select receiver, ${run}, occasion, ${subject}, ${NOW}, ${NOW}, 0 from receiver_occasions where occasion = ${occasion}
    on conflict do nothing`.execute(db);
}
