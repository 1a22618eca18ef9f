import type { MouseEvent, ReactNode } from 'react';
import type { Row } from '../../shared/run-state/index.ts';
import { useRun, useRunAddress } from '../run/context.ts';
import { standingOf, URGENCY } from '../run/standing.ts';
import { Canvas } from '../ui/Canvas.tsx';
import { formatDuration } from '../ui/format.ts';
import { markOf, STATUSES, type Status } from '../ui/Status.tsx';

export const LANE_HEIGHT = 30;
const LEAST_BAR = 2;
const OUTLINED_BAR = 5;
const LABELLED_BAR = 44;
/** Height and a sign tell the status as well as colour does. */
const INSETS: Partial<Record<Status, number>> = {
  failed: 1,
  unreachable: 1,
  rescued: 3,
  stopped: 3,
  changed: 4,
  carried: 10,
  skipped: 13,
};
const SIGNS: Partial<Record<Status, string>> = {
  failed: '✕ ',
  unreachable: '✕ ',
  changed: '± ',
  rescued: '! ',
  stopped: '■ ',
};

/** Which part of the run shows, and how large. */
export interface Scale {
  width: number;
  now: number;
  xOf(at: number): number;
}

interface Bar {
  row: Row;
  status: Status;
  left: number;
  width: number;
  ms: number;
}

export function Lane({ host, rows, scale }: { host: number; rows: Row[]; scale: Scale }): ReactNode {
  const run = useRun();
  const [address, changeAddress] = useRunAddress();
  const { name } = run.state.hosts[host]!;
  const selected = address('host') === name ? Number(address('task')) : 0;

  const bars: Bar[] = [];
  for (const row of rows) {
    const cell = row.cells.get(host);
    const status = standingOf(run, row, host, cell?.status);
    if (!status) continue;
    const from = row.at + (cell?.start ?? 0);
    const ms = cell && cell.status !== 'running' ? cell.ms : scale.now - from;
    const left = scale.xOf(from);
    const bar = { row, status, left, width: Math.max(LEAST_BAR, scale.xOf(from + ms) - left - 1), ms };
    if (left > scale.width || left + bar.width < 0) continue;
    // Of the bars that fall on one pixel, the most urgent is drawn.
    const before = bars.at(-1);
    if (!before || bar.width > LEAST_BAR || before.width > LEAST_BAR || left - before.left >= 1) bars.push(bar);
    else if (URGENCY.indexOf(status) < URGENCY.indexOf(before.status)) bars[bars.length - 1] = bar;
  }
  bars.sort((one, other) => URGENCY.indexOf(other.status) - URGENCY.indexOf(one.status));
  const pointed = ({ nativeEvent: { offsetX } }: MouseEvent): Bar | undefined =>
    bars.findLast((bar) => offsetX >= bar.left - 1 && offsetX <= bar.left + bar.width + 1);

  return (
    <Canvas
      role="img"
      aria-label={`${name} worked for ${formatDuration(run.state.hosts[host]!.ms)}`}
      width={scale.width}
      height={LANE_HEIGHT}
      draw={(context, colour) => {
        context.font = '500 11px Inter, system-ui, sans-serif';
        context.textBaseline = 'middle';
        for (const { row, status, left, width } of bars) {
          const inset = INSETS[status] ?? 6;
          const { tone } = STATUSES[status];
          const labelled = width >= LABELLED_BAR && status !== 'skipped' && status !== 'carried';
          context.beginPath();
          context.roundRect(left, inset, width, LANE_HEIGHT - 2 * inset, Math.min(3, width / 3));
          const outlined = width >= OUTLINED_BAR && tone !== 'red' && status !== 'skipped';
          context.fillStyle = colour(outlined ? (tone === 'grey' ? 'hover' : `${tone}-wash`) : markOf(status));
          context.fill();
          context.strokeStyle = colour(row.task === selected ? 'text' : markOf(status));
          if (outlined || row.task === selected) context.stroke();
          if (!labelled) continue;
          context.save();
          context.clip();
          context.fillStyle = colour(!outlined ? 'on-solid' : tone === 'grey' ? 'text-soft' : tone);
          context.fillText((SIGNS[status] ?? '') + row.name, Math.max(0, left) + 5, LANE_HEIGHT / 2 + 0.5);
          context.restore();
        }
      }}
      onMouseMove={(event) => {
        const bar = pointed(event);
        event.currentTarget.title = bar
          ? `${bar.row.name} · ${STATUSES[bar.status].label} · ${formatDuration(bar.ms)}`
          : '';
      }}
      onClick={(event) => {
        const bar = pointed(event);
        if (bar) changeAddress({ task: bar.row.task, host: name });
      }}
    />
  );
}
