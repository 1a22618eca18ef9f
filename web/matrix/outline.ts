import type { Row, RunState } from '../../shared/run-state/index.ts';

/** A play, or one pass of a loop or an `until`. It spans the rows `first` to `last`, by their numbers. */
export interface Heading {
  kind: 'play' | 'loop' | 'attempt';
  key: string;
  depth: number;
  label: string;
  note: string;
  collapsed: boolean;
  first: number;
  last: number;
}

export type Line = Heading | { kind: 'task'; depth: number; row: Row };

/** The rows that pass the filter as a tree, flattened, without what is inside collapsed headings. */
export function outline(state: RunState, passes: (row: Row) => boolean, collapsed: ReadonlySet<string>): Line[] {
  const lines: Line[] = [];
  const batchesOfPlay = new Map<number, number>();
  for (const { play } of state.batches) batchesOfPlay.set(play, (batchesOfPlay.get(play) ?? 0) + 1);
  const batchNumbers = numberBatches(state);
  const open: Heading[] = [];

  function heading(key: string, depth: number, row: Row, pass: number | undefined): Heading {
    const common = { key, depth, collapsed: collapsed.has(key), first: row.task, last: row.task };
    if (pass !== undefined) return { ...common, kind: state.passes[pass]![1], label: state.passes[pass]![3], note: '' };
    const batch = state.batches[row.batch];
    const serial = batch && batchesOfPlay.get(batch.play)! > 1 ? `batch ${batchNumbers[row.batch]}` : '';
    const note = [serial, batch?.stopped && 'stopped by failures'].filter(Boolean).join(' · ');
    return { ...common, kind: 'play', label: batch?.name ?? '', note };
  }

  for (const row of state.rows) {
    if (!passes(row)) continue;
    const path: (number | undefined)[] = [];
    for (let pass = row.pass; pass >= 0; pass = state.passes[pass]![4]) path.unshift(pass);
    path.unshift(undefined);
    let hidden = false;
    path.forEach((pass, depth) => {
      const key = pass === undefined ? `play ${row.batch}` : `pass ${pass}`;
      if (open[depth]?.key !== key) {
        open.length = depth;
        open.push(heading(key, depth, row, pass));
        if (!hidden) lines.push(open[depth]!);
      }
      open[depth]!.last = row.task;
      hidden ||= open[depth]!.collapsed;
    });
    open.length = path.length;
    if (!hidden) lines.push({ kind: 'task', depth: path.length, row });
  }
  return lines;
}

/** From 1 within each play. */
function numberBatches({ batches }: RunState): number[] {
  let number = 0;
  return batches.map(({ play }, place) => (number = batches[place - 1]?.play === play ? number + 1 : 1));
}
