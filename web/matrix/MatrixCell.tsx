import { Hourglass, RotateCw } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Wait } from '../../shared/run-state/index.ts';
import { useRunClock } from '../run/context.ts';
import { describeWait } from '../run/standing.ts';
import { STATUSES, type Status, StatusGlyph } from '../ui/Status.tsx';
import { ROOMY_COLUMN } from './layout.ts';

export const SELECTED_CELL = 'matrix-selection';

interface MatrixCellProps {
  host: string;
  column: number;
  left: number;
  width: number;
  status: Status | undefined;
  /** Otherwise its line draws that. */
  glyph: boolean;
  text: string | undefined;
  wait: Wait | undefined;
  selected: boolean;
  select(host: string): void;
}

/** A thousand of these are on the page, so it takes only values that stay equal while the cell does. */
export const MatrixCell = memo(function MatrixCell(props: MatrixCellProps): ReactNode {
  const { host, column, left, width, status, glyph, text, wait, selected, select } = props;
  const label = `${host}: ${status ? STATUSES[status].label : 'not run'}`;
  return (
    <div
      id={selected ? SELECTED_CELL : undefined}
      role="gridcell"
      className="matrix-cell"
      aria-colindex={column + 2}
      aria-selected={selected}
      title={label}
      data-status={status}
      style={{ left, width }}
      onClick={() => select(host)}
    >
      {wait && <Waiting wait={wait} label={label} bare={width < ROOMY_COLUMN} />}
      {!wait && status && (
        <span
          className="matrix-mark"
          role="img"
          aria-label={text ? `${label}, ${text}` : label}
          data-tone={STATUSES[status].tone}
        >
          {glyph && <StatusGlyph status={status} />}
          {text}
        </span>
      )}
    </div>
  );
});

export function Waiting({ wait, label = 'Running', bare }: { wait: Wait; label?: string; bare?: boolean }): ReactNode {
  const now = useRunClock();
  const said = describeWait(wait, now);
  return (
    <span className="matrix-mark" role="img" aria-label={`${label}, ${said}`} data-tone="blue" title={said}>
      {wait.kind === 'retry' ? <RotateCw /> : <Hourglass />}
      {!bare && describeWait(wait, now, true)}
    </span>
  );
}
