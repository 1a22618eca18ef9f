import { memo, type ReactNode, useCallback, useLayoutEffect, useRef } from 'react';
import { type Cell, cellKey, type Row } from '../../shared/run-state/index.ts';
import { type RunView, useRunClock } from '../run/context.ts';
import { SiteMarks } from '../run/SiteMarks.tsx';
import { isActive, mostUrgentHost, standingOf } from '../run/standing.ts';
import { formatClock, formatCount, formatDuration, plural } from '../ui/format.ts';
import { type Status, StatusCounts } from '../ui/Status.tsx';
import { Glyphs } from './Glyphs.tsx';
import { INDENT } from './HeadingLine.tsx';
import { type Layout, ROOMY_COLUMN } from './layout.ts';
import { MatrixCell, SELECTED_CELL, Waiting } from './MatrixCell.tsx';
import { Strip } from './Strip.tsx';

/** From this width the part that names the task has room for its module too. */
const ACTION_NAMED_FROM = 520;

interface TaskLineProps {
  run: RunView;
  row: Row;
  /** The row's, since that changes in place. */
  version: number;
  /** Stays equal while `layout`, `columns`, and the status and open gates of `run` do. */
  surroundings: string;
  depth: number;
  layout: Layout;
  hosts: number[];
  /** The places in `hosts` that show. */
  columns: number[];
  /** Set only in the selected row. */
  selectedColumn: number | undefined;
  changeAddress(place: { task: number; host: string | undefined }): void;
}

const COMPARED = ['row', 'version', 'surroundings', 'depth', 'hosts', 'selectedColumn', 'changeAddress'] as const;

/** Most events leave most lines as they are, so it is handed the run and does not listen to it. */
export const TaskLine = memo(Line, (before, after) => COMPARED.every((name) => before[name] === after[name]));

function Line({ run, row, depth, layout, hosts, columns, selectedColumn, changeAddress }: TaskLineProps): ReactNode {
  const { state } = run;
  const site = state.sites[row.site]!;
  // It stays the same when this line takes over another row, so that cells of the same status are not drawn again.
  const task = useRef(row.task);
  useLayoutEffect(() => void (task.current = row.task), [row.task]);
  const select = useCallback(
    (host: string | undefined) => changeAddress({ task: task.current, host }),
    [changeAddress],
  );
  const gated = [...state.openGates].some((id) => state.gates.get(id)!.gate.task === row.task);
  const underWay = isActive(state) && (row.counts.running > 0 || gated);
  const worded = layout.column >= ROOMY_COLUMN;
  const waits = isActive(state) && row.counts.running > 0 ? state.waits : undefined;
  const rowWait = waits && !worded ? [...waits.values()].find((wait) => wait.task === row.task) : undefined;
  const slim = layout.mode === 'slim';
  const cells = columns.map((column) => {
    const host = hosts[column]!;
    const cell = row.cells.get(host);
    const status = standingOf(run, row, host, cell?.status);
    return { column, host, cell, status, wait: status === 'running' ? waits?.get(cellKey(row.task, host)) : undefined };
  });

  return (
    <>
      <div
        role="rowheader"
        className="matrix-lead"
        style={{ width: layout.lead }}
        onClick={() => select(mostUrgentHost(state, row))}
      >
        <span className="clip matrix-task" title={row.name} style={{ marginLeft: depth * INDENT }}>
          {row.name}
        </span>
        <span className="row wide-only matrix-marks">
          <SiteMarks site={site} />
        </span>
        <span className="row pushed matrix-summary wide-only">
          {rowWait && <Waiting wait={rowWait} />}
          {layout.crowded && <StatusCounts counts={row.counts} brief />}
          {!layout.crowded && layout.lead >= ACTION_NAMED_FROM && <code className="faint">{site.action}</code>}
          <span className="figure matrix-duration">{underWay ? <SoFar since={row.at} /> : formatDuration(row.ms)}</span>
        </span>
      </div>
      {layout.mode === 'overview' && (
        <div role="gridcell" className="matrix-strip" id={selectedColumn === undefined ? undefined : SELECTED_CELL}>
          <Strip
            run={run}
            row={row}
            hosts={hosts}
            width={layout.column * hosts.length}
            selected={selectedColumn}
            select={select}
          />
        </div>
      )}
      {slim && <Glyphs layout={layout} cells={cells.filter(({ wait }) => !wait)} />}
      {cells.map(({ column, host, cell, status, wait }) => (
        <MatrixCell
          key={host}
          host={state.hosts[host]!.name}
          column={column}
          left={layout.lead + column * layout.column}
          width={layout.column}
          status={status}
          glyph={!slim}
          text={worded && status ? detailOf(status, cell) : undefined}
          wait={wait}
          selected={column === selectedColumn}
          select={select}
        />
      ))}
    </>
  );
}

function detailOf(status: Status, cell: Cell | undefined): string | undefined {
  if (status === 'waiting' || status === 'answered' || status === 'carried' || status === 'stopped' || !cell)
    return status;
  if (cell.retries > 0 && status === 'skipped') return 'not yet';
  if (cell.retries > 0 && status !== 'failed') return `try ${formatCount(cell.retries + 1)}`;
  if (cell.items > 0 && cell.retries === 0) return plural(cell.items, 'item');
  return cell.ms > 0 && status !== 'skipped' ? formatDuration(cell.ms) : undefined;
}

function SoFar({ since }: { since: number }): ReactNode {
  return formatClock(useRunClock() - since);
}
