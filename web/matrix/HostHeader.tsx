import { Columns3, Shrink } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useRun, useRunAddress } from '../run/context.ts';
import { isActive } from '../run/standing.ts';
import { ViewerLink } from '../session/ViewerLink.tsx';
import { Button } from '../ui/Button.tsx';
import { plural } from '../ui/format.ts';
import { STATUSES, type Status, StatusGlyph } from '../ui/Status.tsx';
import type { Layout } from './layout.ts';

interface HostHeaderProps {
  layout: Layout;
  hosts: number[];
  /** The places in `hosts` that show. */
  columns: number[];
  width: number;
  selected: number | undefined;
}

export function HostHeader({ layout, hosts, columns, width, selected }: HostHeaderProps): ReactNode {
  const { state, endings } = useRun();
  const [, changeAddress] = useRunAddress();
  const overview = layout.mode === 'overview';
  const nameAt = (place: number): string => state.hosts[hosts.at(place)!]!.name;

  return (
    <div role="row" aria-rowindex={1} className="matrix-header" style={{ height: layout.headerHeight, width }}>
      <div role="columnheader" className="matrix-lead" style={{ width: layout.lead }}>
        Task
        {layout.crowded && (
          <span className="pushed">
            <Button
              kind="quiet"
              Icon={overview ? Columns3 : Shrink}
              onClick={() => changeAddress({ columns: overview ? 'cells' : 'overview' })}
            >
              {overview ? 'Show cells' : 'Fit all hosts'}
            </Button>
          </span>
        )}
      </div>
      {overview && (
        <div role="columnheader" className="matrix-range">
          <span className="clip mono wide-only">{nameAt(0)}</span>
          <span className="figure">{plural(hosts.length, 'host')}</span>
          <span className="clip mono wide-only">{nameAt(-1)}</span>
        </div>
      )}
      {columns.map((column) => {
        const { name, counts } = state.hosts[hosts[column]!]!;
        const ending = isActive(state) ? undefined : endings.get(name)?.ending;
        const mark = ending ?? (counts.failed + counts.unreachable > 0 ? 'failed' : undefined);
        return (
          <HostColumn
            key={name}
            name={name}
            mark={mark}
            column={column}
            left={layout.lead + column * layout.column}
            width={layout.column}
            selected={hosts[column] === selected}
          />
        );
      })}
    </div>
  );
}

interface HostColumnProps {
  name: string;
  mark: Status | undefined;
  column: number;
  left: number;
  width: number;
  selected: boolean;
}

const HostColumn = memo(function HostColumn({ name, mark, column, left, width, selected }: HostColumnProps): ReactNode {
  return (
    <div
      role="columnheader"
      aria-colindex={column + 2}
      className="matrix-host"
      data-tone={mark && STATUSES[mark].tone}
      data-selected={selected || undefined}
      style={{ left, width }}
    >
      {mark && <StatusGlyph status={mark} />}
      <ViewerLink
        to={`/hosts/${encodeURIComponent(name)}`}
        className="clip"
        title={mark ? `${name}: ${STATUSES[mark].label}` : name}
        tabIndex={-1}
      >
        {name}
      </ViewerLink>
    </div>
  );
});
