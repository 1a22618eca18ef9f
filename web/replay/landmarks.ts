import type { RunState } from '../../shared/run-state/index.ts';

/** The places at which a task has just ended: each is the last event before the next row begins. */
export function taskEnds({ rows, seq }: RunState): number[] {
  return [...rows.map((row) => row.seq - 1), seq];
}

export function failurePlaces({ failures }: RunState): number[] {
  return Array.from(failures.values(), (failure) => failure.seq);
}

export function gatePlaces({ gates }: RunState): number[] {
  return Array.from(gates.values(), (gate) => gate.seq);
}

/** The first of these places after `position`, starting again from the beginning after the last. */
export function nextAround(places: number[], position: number): number | undefined {
  return places.find((place) => place > position) ?? places[0];
}
