import { ChevronDown, ChevronRight, Repeat, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { CELL_STATUSES, type Counts, noCounts, type RunState } from '../../shared/run-state/index.ts';
import { useRun } from '../run/context.ts';
import { StatusCounts } from '../ui/Status.tsx';
import type { Heading } from './outline.ts';

export const INDENT = 18;

export function HeadingLine({
  heading,
  width,
  toggle,
}: {
  heading: Heading;
  width: number;
  toggle(): void;
}): ReactNode {
  const { state } = useRun();
  const { kind, label, note, depth, collapsed } = heading;
  return (
    <div role="rowheader" className="matrix-heading" style={{ width }}>
      <button type="button" aria-expanded={!collapsed} onClick={toggle} style={{ marginLeft: depth * INDENT }}>
        {collapsed ? <ChevronRight /> : <ChevronDown />}
        {kind === 'loop' && <Repeat />}
        {kind === 'attempt' && <RotateCw />}
        <span className="clip" title={label}>
          {label || 'Unnamed play'}
        </span>
        {note && <small className="figure">{note}</small>}
      </button>
      {collapsed && <StatusCounts counts={countsInside(state, heading)} brief />}
    </div>
  );
}

function countsInside(state: RunState, { first, last }: Heading): Counts {
  const counts = noCounts();
  for (const row of state.rows.slice(first - 1, last)) {
    for (const status of CELL_STATUSES) counts[status] += row.counts[status];
  }
  return counts;
}
