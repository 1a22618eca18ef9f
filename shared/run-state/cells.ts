import { packNumbers, unpackNumbers } from './varint.ts';

/**
 * `ignored` and `rescued` are failures that did not stop the host. A `stopped` step has no outcome, since the run ended
 * first. A `carried` one has that of an earlier run.
 */
export const CELL_STATUSES = [
  'running',
  'ok',
  'changed',
  'skipped',
  'failed',
  'unreachable',
  'ignored',
  'rescued',
  'stopped',
  'carried',
] as const;
export type CellStatus = (typeof CELL_STATUSES)[number];

/** One task on one host. */
export interface Cell {
  /** The host's place in `RunState.hosts`. */
  host: number;
  status: CellStatus;
  /** The number of its `host.finished`, or of its first event while it runs. */
  seq: number;
  /** Milliseconds from the start of the row. */
  start: number;
  ms: number;
  /** How many `until` attempts did not hold. */
  retries: number;
  /** How many items of its latest pass through a loop have finished. */
  items: number;
}

const TRAIL_KINDS = ['output', 'item', 'retry', 'held', 'reloaded'] as const;
export type TrailKind = (typeof TRAIL_KINDS)[number];
/** The numbers of the events that came between a cell's start and its end. */
export type Trail = Record<TrailKind, number[]>;

export type PackedCells = readonly [cells: string, trail: string];

const CELL_WIDTH = 7;
const TRAIL_WIDTH = 3;
/** Up to this many cells are searched in order, since a map for each of 100,000 small rows costs too much. */
const SCAN_LIMIT = 8;

/**
 * The cells of one row as flat lists of numbers, in the order the hosts arrived. They stay packed until somebody
 * looks, so that restoring a snapshot costs nothing for the rows that are off the screen.
 */
export class Cells {
  #packed: PackedCells | undefined;
  #cells: number[] | undefined;
  #trail: number[] | undefined;
  #offsets: Map<number, number> | undefined;

  constructor(packed: PackedCells = ['', '']) {
    this.#packed = packed;
  }

  get size(): number {
    return this.#open().length / CELL_WIDTH;
  }

  get(host: number): Cell | undefined {
    const offset = this.#find(host);
    return offset === undefined ? undefined : this.#read(offset);
  }

  /** By host. For a whole row this costs far less than `get`, and leaves it packed. */
  statuses(): (CellStatus | undefined)[] {
    const width = this.#cells ? CELL_WIDTH : 2;
    const cells = this.#cells ?? unpackNumbers(this.#packed![0], CELL_WIDTH, width);
    const statuses: CellStatus[] = [];
    for (let offset = 0; offset < cells.length; offset += width) {
      statuses[cells[offset]!] = CELL_STATUSES[cells[offset + 1]!]!;
    }
    return statuses;
  }

  *[Symbol.iterator](): Iterator<Cell> {
    const { length } = this.#open();
    for (let offset = 0; offset < length; offset += CELL_WIDTH) yield this.#read(offset);
  }

  set(cell: Cell): void {
    const cells = this.#open();
    const offset = this.#find(cell.host) ?? cells.length;
    this.#offsets?.set(cell.host, offset);
    cells[offset] = cell.host;
    cells[offset + 1] = CELL_STATUSES.indexOf(cell.status);
    cells[offset + 2] = cell.seq;
    cells[offset + 3] = cell.start;
    cells[offset + 4] = cell.ms;
    cells[offset + 5] = cell.retries;
    cells[offset + 6] = cell.items;
    this.#packed = undefined;
  }

  addToTrail(host: number, kind: TrailKind, seq: number): void {
    this.#open();
    (this.#trail ??= []).push(host, TRAIL_KINDS.indexOf(kind), seq);
    this.#packed = undefined;
  }

  trail(host: number): Trail {
    this.#open();
    const found: Trail = { output: [], item: [], retry: [], held: [], reloaded: [] };
    const trail = this.#trail ?? [];
    for (let offset = 0; offset < trail.length; offset += TRAIL_WIDTH) {
      if (trail[offset] === host) found[TRAIL_KINDS[trail[offset + 1]!]!].push(trail[offset + 2]!);
    }
    return found;
  }

  pack(): PackedCells {
    return (this.#packed ??= [packNumbers(this.#open(), CELL_WIDTH), packNumbers(this.#trail ?? [], TRAIL_WIDTH)]);
  }

  #open(): number[] {
    if (!this.#cells) {
      const [cells, trail] = this.#packed!;
      this.#cells = unpackNumbers(cells, CELL_WIDTH);
      if (trail) this.#trail = unpackNumbers(trail, TRAIL_WIDTH);
    }
    return this.#cells;
  }

  #find(host: number): number | undefined {
    const cells = this.#open();
    if (cells.length <= SCAN_LIMIT * CELL_WIDTH) {
      for (let offset = 0; offset < cells.length; offset += CELL_WIDTH) if (cells[offset] === host) return offset;
      return undefined;
    }
    if (!this.#offsets) {
      this.#offsets = new Map();
      for (let offset = 0; offset < cells.length; offset += CELL_WIDTH) this.#offsets.set(cells[offset]!, offset);
    }
    return this.#offsets.get(host);
  }

  #read(offset: number): Cell {
    const cells = this.#cells!;
    return {
      host: cells[offset]!,
      status: CELL_STATUSES[cells[offset + 1]!]!,
      seq: cells[offset + 2]!,
      start: cells[offset + 3]!,
      ms: cells[offset + 4]!,
      retries: cells[offset + 5]!,
      items: cells[offset + 6]!,
    };
  }
}
