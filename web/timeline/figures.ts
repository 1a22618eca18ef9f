import type { RunState } from '../../shared/run-state/index.ts';

export interface Interval {
  from: number;
  to: number;
}

/** The times in which at least one gate waited for a person. Gates that overlap count once; timed pauses do not. */
export function waitsForPeople({ gates }: RunState, now: number): Interval[] {
  const merged: Interval[] = [];
  for (const { gate, at, closedAt = now } of gates.values()) {
    if (gate.expires?.timed) continue;
    const last = merged.at(-1);
    if (last && at <= last.to) last.to = Math.max(last.to, closedAt);
    else merged.push({ from: at, to: closedAt });
  }
  return merged;
}

/** The few that took longest, in one pass: there may be 100,000. */
export function slowest<Item extends { ms: number }>(items: Iterable<Item>, count: number): Item[] {
  const found: Item[] = [];
  for (const item of items) {
    if (item.ms <= (found[count - 1]?.ms ?? 0)) continue;
    found.splice(found.findLastIndex((other) => other.ms >= item.ms) + 1, 0, item);
    found.length = Math.min(found.length, count);
  }
  return found;
}

const STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5];

/** A round distance between the ticks of the time axis, at least this long. */
export function tickStep(leastMs: number): number {
  return STEPS_MS.find((step) => step >= leastMs) ?? Math.ceil(leastMs / 36e5) * 36e5;
}
