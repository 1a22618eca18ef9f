import type { ProjectFiles } from '../project/files.ts';
import { decode, encode } from './codec.ts';
import type { Recording } from './recording.ts';

/**
 * The engine's decisions by step key. A resumed run walks the playbook from its start, and takes from here what
 * was decided before, so that no template is evaluated, no event emitted and no step dispatched a second time.
 * Only the past is kept in memory: a live run never asks for a key that it has itself recorded.
 */
export class Journal {
  private readonly past = new Map<string, { order: number; data: string }>();

  constructor(
    private readonly recording: Recording,
    private readonly files: ProjectFiles,
  ) {
    recording.past.forEach(([key, data], order) => this.past.set(key, { order, data }));
  }

  /** The place of a key in the recorded order; undefined if it is new. */
  orderOf(key: string): number | undefined {
    return this.past.size === 0 ? undefined : this.past.get(key)?.order;
  }

  has(key: string): boolean {
    return this.orderOf(key) !== undefined;
  }

  recall<Decision>(key: string): Decision | undefined {
    const entry = this.past.size === 0 ? undefined : this.past.get(key);
    return entry && (decode(entry.data, this.files) as Decision);
  }

  record(key: string, decision: unknown = true): void {
    this.recording.journal([key, encode(decision)]);
  }

  /** What was decided under this key, or else what `compute` decides now. Events that it emits commit with it. */
  decide<Decision>(key: string, compute: () => Decision): Decision {
    if (this.has(key)) return this.recall<Decision>(key) as Decision;
    const decision = compute();
    this.record(key, decision);
    return decision;
  }

  /** Does something once in the life of a run, however often it is resumed. */
  once(key: string, act: () => void): void {
    if (this.has(key)) return;
    act();
    this.record(key);
  }

  /** How many of the keys `prefix1`, `prefix2`, … were recorded before the resume. */
  count(prefix: string): number {
    let count = 0;
    while (this.has(prefix + (count + 1))) count++;
    return count;
  }
}
