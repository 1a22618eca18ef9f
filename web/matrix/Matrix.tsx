import './matrix.css';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { useRun, useRunAddress } from '../run/context.ts';
import { isActive, mostUrgentHost } from '../run/standing.ts';
import type { Filter } from '../run/useFilter.ts';
import { useFollow, useViewport, visiblePlaces } from '../ui/useViewport.ts';
import { GlyphMarkers } from './Glyphs.tsx';
import { HeadingLine } from './HeadingLine.tsx';
import { HostHeader } from './HostHeader.tsx';
import { LINE_HEIGHT, layOut } from './layout.ts';
import { SELECTED_CELL } from './MatrixCell.tsx';
import { keyOf, Outline } from './outline.ts';
import { TaskLine } from './TaskLine.tsx';

const MOVES: Record<string, [lines: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

/** Tasks by hosts. Only the lines and columns that show are drawn. */
export function Matrix({ filter }: { filter: Filter }): ReactNode {
  const run = useRun();
  const { state, session } = run;
  const [address, changeAddress] = useRunAddress();
  const [scroller, viewport] = useViewport();
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const { hosts } = filter;
  const layout = layOut(
    viewport.width,
    hosts.map((place) => state.hosts[place]!.name),
    address('columns'),
  );

  // A new result can let an earlier row through a filter, so a filtered outline starts afresh.
  const afresh = filter.key && `${filter.key} ${state.seq}`;
  // oxlint-disable-next-line react/exhaustive-deps -- `afresh` stands for the filter
  const lines = useMemo(() => new Outline(state, filter.passes, collapsed), [state, afresh, collapsed]).lines();

  const task = Number(address('task'));
  const host = state.places.hosts.get(address('host'));
  const selectedLine = task ? lines.findIndex((line) => line.kind === 'task' && line.row.task === task) : -1;
  const selectedColumn = host === undefined ? -1 : hosts.indexOf(host);
  const [following, setFollowing] = useFollow(scroller, isActive(state), !task);

  const { playing, sought } = session.player;
  useEffect(() => {
    if (playing) setFollowing(true);
  }, [playing, setFollowing]);
  // Not in an effect, which would first draw the lines at the old place.
  const [followed, setFollowed] = useState<number>();
  const arrived = sought !== followed && sought !== undefined;
  if (sought !== followed) setFollowed(sought);
  if (arrived) setFollowing(true);

  const reveal = useEffectEvent(() => {
    const element = scroller.current!;
    const top = selectedLine * LINE_HEIGHT;
    const left = selectedColumn * layout.column;
    const lowest = top + LINE_HEIGHT + layout.headerHeight - element.clientHeight;
    const rightmost = left + layout.column + layout.lead - element.clientWidth;
    element.scrollTo({ top: Math.min(top, Math.max(element.scrollTop, lowest)) });
    if (selectedColumn >= 0) element.scrollTo({ left: Math.min(left, Math.max(element.scrollLeft, rightmost)) });
  });
  useEffect(() => {
    if (selectedLine >= 0) reveal();
  }, [selectedLine, selectedColumn, viewport.width]);

  function move(event: KeyboardEvent): void {
    const step = MOVES[event.key];
    if (!step) return;
    event.preventDefault();
    const rows = lines.flatMap((line) => (line.kind === 'task' ? [line.row] : []));
    const from = rows.findIndex((row) => row.task === task);
    const row = rows[clamp(from + step[0], rows.length)];
    if (!row) return;
    const name = state.hosts[hosts[clamp(selectedColumn + step[1], hosts.length)]!]!.name;
    changeAddress({ task: row.task, host: from < 0 && !filter.key ? mostUrgentHost(state, row) : name });
    scroller.current!.focus();
  }

  function toggle(key: string): void {
    const next = new Set(collapsed);
    if (!next.delete(key)) next.add(key);
    setCollapsed(next);
    setFollowing(false);
  }

  // Following scrolls only after the lines are drawn, and those at the old place would be drawn for nothing.
  const atEnd = (following || arrived) && !task;
  const places = atEnd
    ? visiblePlaces(Infinity, viewport.height, LINE_HEIGHT, lines.length, 0)
    : visiblePlaces(viewport.top, viewport.height, LINE_HEIGHT, lines.length);
  // While lines stream in, each takes over the elements of one that has left, which costs far less than making its own.
  // That puts them out of order in the document, so it is not done while the matrix stands still to be read.
  const streaming = atEnd && state.status === 'running' && (playing || !run.replaying);
  // After a far seek, which brings a new state, all lines take over those that were there, in order.
  // oxlint-disable-next-line react/exhaustive-deps -- scrolling must not move it
  const origin = useMemo(() => places[0] ?? 0, [state]);
  const slotOf = (place: number): number => (streaming ? place % places.length : place - origin);
  const overview = layout.mode === 'overview';
  const columns = overview
    ? []
    : visiblePlaces(viewport.left, viewport.width - layout.lead, layout.column, hosts.length, 2);
  const selectionDrawn = places.includes(selectedLine) && (overview || columns.includes(selectedColumn));
  const width = Math.max(viewport.width, Math.floor(layout.lead + hosts.length * layout.column));
  const answers = Array.from(state.openGates, (id) => [id, state.gates.get(id)!.answers.length]);
  const surroundings = JSON.stringify([state.status, answers, layout, columns]);

  return (
    <div
      ref={scroller}
      className="matrix"
      role="grid"
      tabIndex={0}
      aria-label="Tasks by hosts"
      aria-rowcount={lines.length + 1}
      aria-colcount={overview ? 2 : hosts.length + 1}
      aria-activedescendant={selectionDrawn ? SELECTED_CELL : undefined}
      data-mode={layout.mode}
      onKeyDown={move}
    >
      {layout.mode === 'slim' && <GlyphMarkers />}
      <HostHeader layout={layout} hosts={hosts} columns={columns} width={width} selected={host} />
      <div role="rowgroup" className="matrix-lines" style={{ height: lines.length * LINE_HEIGHT, width }}>
        {viewport.width > 0 &&
          places
            .toSorted((one, other) => slotOf(one) - slotOf(other))
            .map((place) => {
              const line = lines[place]!;
              return (
                <div
                  key={slotOf(place)}
                  role="row"
                  className="matrix-line"
                  data-kind={line.kind}
                  data-selected={place === selectedLine || undefined}
                  aria-rowindex={place + 2}
                  style={{ top: place * LINE_HEIGHT }}
                >
                  {line.kind === 'task' ? (
                    <TaskLine
                      run={run}
                      row={line.row}
                      version={line.row.version}
                      surroundings={surroundings}
                      depth={line.depth}
                      layout={layout}
                      hosts={hosts}
                      columns={columns}
                      selectedColumn={place === selectedLine ? selectedColumn : undefined}
                      changeAddress={changeAddress}
                    />
                  ) : (
                    <HeadingLine heading={line} width={viewport.width} toggle={() => toggle(keyOf(line))} />
                  )}
                </div>
              );
            })}
      </div>
    </div>
  );
}

function clamp(place: number, count: number): number {
  return Math.max(0, Math.min(place, count - 1));
}
