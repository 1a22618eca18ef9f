import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskContext } from '../types.ts';

/** Node's timers hold at most this many milliseconds. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** The time of a task that waits. */
export class Clock {
  private readonly began = Date.now();
  private deadline = Number.POSITIVE_INFINITY;

  constructor(private readonly task: TaskContext) {}

  /** Whole seconds since the start. */
  get elapsed(): number {
    return Math.floor((Date.now() - this.began) / 1000);
  }

  /** Seconds until the deadline. */
  get left(): number {
    return (this.deadline - Date.now()) / 1000;
  }

  /** Sets the deadline, and has the run view count down to it. */
  waitFor(label: string, seconds: number): void {
    this.deadline = Date.now() + seconds * 1000;
    this.task.waiting(label, this.deadline);
  }

  async sleep(seconds: number): Promise<void> {
    for (let left = seconds * 1000; left > 0; left -= LONGEST_TIMER) {
      await sleep(Math.min(left, LONGEST_TIMER), undefined, { signal: this.task.signal }).catch(() =>
        this.task.signal.throwIfAborted(),
      );
    }
  }

  /** Tries at least once, and again after each pause until the deadline. Undefined means that time ran out. */
  async poll<T>(pause: number, attempt: () => Promise<T | undefined | false>): Promise<T | undefined> {
    for (;;) {
      const found = await attempt();
      if (found) return found;
      await this.sleep(Math.min(Math.max(pause, 0.05), this.left));
      if (this.left <= 0.005) return undefined;
    }
  }
}
