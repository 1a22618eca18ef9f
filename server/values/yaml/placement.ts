import type { Position } from '../../../shared/position.ts';
import type { Lines } from '../lines.ts';
import { Dict, type Value } from '../model.ts';
import type { Placement } from '../origin.ts';

/** Keeps offsets only: few positions are ever asked for. */
export class OffsetPlacement implements Placement {
  private readonly keys: Value[] = [];
  /** Two for each key: its own and its value's. */
  private readonly offsets: number[] = [];
  private index: Dict | undefined;

  constructor(
    private readonly lines: Lines,
    private readonly offset: number,
  ) {}

  get start(): Position {
    return this.lines.position(this.offset);
  }

  add(key: Value, keyOffset: number, valueOffset: number): void {
    this.keys.push(key);
    this.offsets.push(keyOffset, valueOffset);
  }

  /** Takes over the places of a mapping that is merged in with `<<`. */
  addAll({ keys, offsets }: OffsetPlacement): void {
    keys.forEach((key, at) => this.add(key, offsets[at * 2] ?? 0, offsets[at * 2 + 1] ?? 0));
  }

  member(key: Value): { key: Position; value: Position } | undefined {
    this.index ??= new Dict(this.keys.map((known, at) => [known, at * 2]));
    const at = this.index.get(key);
    if (typeof at !== 'number') return undefined;
    return { key: this.lines.position(this.offsets[at] ?? 0), value: this.lines.position(this.offsets[at + 1] ?? 0) };
  }
}
