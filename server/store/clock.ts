// Machines disagree about the time, so what one of them writes and another compares is timed by the database.
import { type RawBuilder, sql } from 'kysely';
import type { Queries } from './database.ts';

/** Each kind of database defines this function. It gives milliseconds since the epoch. */
export const CLOCK_FUNCTION = 'playhead_now';

export const NOW: RawBuilder<number> = sql.raw(`${CLOCK_FUNCTION}()`);

export function fromNow(ms: number): RawBuilder<number> {
  return sql`${NOW} + ${ms}`;
}

export async function readClock(db: Queries): Promise<number> {
  return (await db.selectNoFrom(NOW.as('now')).executeTakeFirstOrThrow()).now;
}
