import type { MouseEvent, ReactNode } from 'react';
import type { Row } from '../../shared/run-state/index.ts';
import type { RunView } from '../run/context.ts';
import { standingOf, URGENCY } from '../run/standing.ts';
import { COUNTED, markOf, STATUSES, type Status } from '../ui/Status.tsx';

const HEIGHT = 24;
/** Hosts share a bar where each would get fewer pixels than this. */
const BAR_PITCH = 5;
/** Height tells the status as well as colour does. */
const BAR_HEIGHTS: Partial<Record<Status, number>> = {
  failed: 24,
  unreachable: 24,
  waiting: 20,
  stopped: 20,
  rescued: 20,
  changed: 16,
  ok: 9,
  carried: 5,
  skipped: 2,
};
const OTHER_HEIGHT = 12;

interface StripProps {
  run: RunView;
  row: Row;
  hosts: number[];
  width: number;
  selected: number | undefined;
  select(host: string): void;
}

/** A whole row in the width of the page. A bar stands for the most urgent of its hosts, so no failure is lost. */
export function Strip({ run, row, hosts, width, selected, select }: StripProps): ReactNode {
  const count = Math.max(1, Math.min(hosts.length, Math.floor(width / BAR_PITCH)));
  const pitch = width / count;
  const barOf = (place: number): number => Math.floor((place * count) / hosts.length);
  const bars: { status: Status; host: number }[] = [];
  const statuses = row.cells.statuses();
  hosts.forEach((host, place) => {
    const status = standingOf(run, row, host, statuses[host]);
    const rival = bars[barOf(place)];
    if (status && status !== rival?.status && (!rival || URGENCY.indexOf(status) < URGENCY.indexOf(rival.status)))
      bars[barOf(place)] = { status, host };
  });
  const pointed = (event: MouseEvent): (typeof bars)[number] | undefined =>
    bars[Math.floor(event.nativeEvent.offsetX / pitch)];
  const summary = COUNTED.filter((status) => row.counts[status] > 0).map((status) => `${row.counts[status]} ${status}`);

  const leftOf = (bar: number): number => Math.round(bar * pitch);
  const outlines = new Map<Status, string>();
  bars.forEach(({ status }, bar) => {
    const height = BAR_HEIGHTS[status] ?? OTHER_HEIGHT;
    const outline = `M${leftOf(bar)} ${(HEIGHT - height) / 2}H${leftOf(bar + 1) - 1}v${height}H${leftOf(bar)}z`;
    outlines.set(status, (outlines.get(status) ?? '') + outline);
  });

  // Not a canvas: a seek replaces every line, and the browser gives each new canvas a layer of its own.
  return (
    <div
      role="img"
      aria-label={summary.join(', ') || 'No result yet'}
      onMouseMove={(event) => {
        const bar = pointed(event);
        event.currentTarget.title = bar ? `${run.state.hosts[bar.host]!.name}: ${STATUSES[bar.status].label}` : '';
      }}
      onClick={(event) => {
        const bar = pointed(event);
        if (bar) select(run.state.hosts[bar.host]!.name);
      }}
    >
      <svg width={width} height={HEIGHT} aria-hidden>
        {Array.from(outlines, ([status, outline]) => (
          <path key={status} d={outline} fill={`var(--${markOf(status)})`} />
        ))}
        {selected !== undefined && selected >= 0 && (
          <rect x={leftOf(barOf(selected)) - 1.5} y={0.5} width={Math.round(pitch) + 2} height={HEIGHT - 1} />
        )}
      </svg>
    </div>
  );
}
