import type { Row, RunState } from '../../shared/run-state/index.ts';

/** A batch of a play, or one pass of a loop or an `until`. It spans the rows `first` to `last`, by their numbers. */
export interface Heading {
  kind: 'play' | 'pass';
  /** Its place in `RunState.batches` or `RunState.passes`. */
  place: number;
  depth: number;
  collapsed: boolean;
  first: number;
  last: number;
}

export type Line = Heading | { kind: 'task'; depth: number; row: Row };

export function keyOf({ kind, place }: Heading): string {
  return `${kind} ${place}`;
}

/**
 * The rows that pass a filter as a tree, flattened, without what is inside collapsed headings. It looks at each row
 * once, so following a run of 100,000 rows costs no more than opening it.
 */
export class Outline {
  readonly #lines: Line[] = [];
  /** The headings around the latest row, outermost first. */
  readonly #open: Heading[] = [];
  readonly #state: RunState;
  readonly #passes: (row: Row) => boolean;
  readonly #collapsed: ReadonlySet<string>;
  #seen = 0;

  constructor(state: RunState, passes: (row: Row) => boolean, collapsed: ReadonlySet<string>) {
    this.#state = state;
    this.#passes = passes;
    this.#collapsed = collapsed;
  }

  lines(): Line[] {
    const { rows } = this.#state;
    for (; this.#seen < rows.length; this.#seen++) if (this.#passes(rows[this.#seen]!)) this.#add(rows[this.#seen]!);
    return this.#lines;
  }

  #add(row: Row): void {
    const open = this.#open;
    const path: number[] = [];
    for (let pass = row.pass; pass >= 0; pass = this.#state.passes[pass]![4]) path.push(pass);
    path.push(row.batch);
    let hidden = false;
    for (let depth = 0; depth < path.length; depth++) {
      const place = path[path.length - 1 - depth]!;
      let heading = open[depth];
      if (heading?.place !== place) {
        heading = { kind: depth === 0 ? 'play' : 'pass', place, depth, collapsed: false, first: row.task, last: 0 };
        heading.collapsed = this.#collapsed.size > 0 && this.#collapsed.has(keyOf(heading));
        open.splice(depth, Infinity, heading);
        if (!hidden) this.#lines.push(heading);
      }
      heading.last = row.task;
      hidden ||= heading.collapsed;
    }
    open.length = path.length;
    if (!hidden) this.#lines.push({ kind: 'task', depth: path.length, row });
  }
}
