import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../shared/limits.ts';
import { Refusal } from './refusal.ts';

const RETRY_MS = 250;

export function isOutage(error: unknown): boolean {
  return error instanceof Refusal && error.kind === 'unavailable';
}

/** Repeats work until the database is back. A try that failed may have committed all the same: `again` warns of that. */
export async function outlastOutage<Result>(work: (again: boolean) => Promise<Result>): Promise<Result> {
  let deadline: number | undefined;
  for (; ; await sleep(RETRY_MS * (0.5 + Math.random()))) {
    try {
      return await work(deadline !== undefined);
    } catch (error) {
      deadline ??= performance.now() + LIMITS.databaseOutageSeconds * 1000;
      if (!isOutage(error) || performance.now() > deadline) throw error;
    }
  }
}
