import { setTimeout } from 'node:timers/promises';

// A timer cannot be set further ahead than about 24 days.
const LONGEST_TIMER = 2 ** 31 - 1;

/** Waits until a time, in milliseconds since the epoch. An abort rejects with the signal's reason. */
export async function sleepUntil(time: number, signal: AbortSignal): Promise<void> {
  try {
    while (Date.now() < time) await setTimeout(Math.min(time - Date.now(), LONGEST_TIMER), undefined, { signal });
  } catch {
    throw signal.reason;
  }
}
