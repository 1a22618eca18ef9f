import './result.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { CELL_STATUSES, type CellStatus, type Row, type RunState } from '../../shared/run-state/index.ts';
import { CrashBoundary } from '../app/CrashBoundary.tsx';
import { useRun, useRunAddress } from '../run/context.ts';
import { SiteMarks } from '../run/SiteMarks.tsx';
import { mostUrgentHost, standingOf } from '../run/standing.ts';
import { ViewerLink } from '../session/ViewerLink.tsx';
import { Button } from '../ui/Button.tsx';
import { formatCount, formatDuration, formatTime } from '../ui/format.ts';
import { Badge } from '../ui/Page.tsx';
import { STATUSES, StatusGlyph, StatusPill } from '../ui/Status.tsx';
import { useKeys } from '../ui/useKeys.ts';
import { ResultTabs } from './ResultTabs.tsx';

/** One task on one host, as far as the shown place of the run knows it. */
export function ResultPanel({ row }: { row: Row }): ReactNode {
  const run = useRun();
  const { state } = run;
  const [address, changeAddress] = useRunAddress();
  const close = (): void => changeAddress({ task: '', host: '', tab: '' });
  useKeys({ Escape: close });
  const name = address('host') || mostUrgentHost(state, row) || '';
  const host = state.places.hosts.get(name) ?? -1;
  const cell = row.cells.get(host);
  const status = standingOf(run, row, host, cell?.status);
  const site = state.sites[row.site]!;

  /** Leads through the hosts with that status, round and round. */
  function selectNext(wanted: CellStatus): void {
    const hosts = [...row.cells].filter((other) => other.status === wanted).map((other) => other.host);
    hosts.sort((one, other) => one - other);
    changeAddress({ host: state.hosts[hosts.find((other) => other > host) ?? hosts[0]!]!.name });
  }

  return (
    <section className="result" aria-label="Result">
      <div className="result-heading">
        <div className="row">
          {status ? <StatusPill status={status} /> : <Badge>Not run</Badge>}
          <ViewerLink
            className="clip mono result-host"
            to={`/hosts/${encodeURIComponent(name)}`}
            title="This host's history"
          >
            {name}
          </ViewerLink>
          <span className="pushed">
            <Button kind="quiet" Icon={X} label="Close the result" onClick={close} />
          </span>
        </div>
        <h2>{row.name}</h2>
        <div className="row wraps faint">
          <code>{site.action}</code>
          {cell && <span className="figure">· {formatTime(row.at + cell.start)}</span>}
          {cell && cell.status !== 'running' && <span className="figure">· {formatDuration(cell.ms)}</span>}
          <SiteMarks site={site} />
          {passLabels(state, row).map((label, place) => (
            <Badge key={place} tone="accent">
              <span className="clip">{label}</span>
            </Badge>
          ))}
        </div>
        {row.cells.size > 8 && (
          <div className="row wraps result-others">
            {CELL_STATUSES.filter((other) => row.counts[other] > 0).map((other) => (
              <button
                key={other}
                type="button"
                data-tone={STATUSES[other].tone}
                title="The next such host"
                onClick={() => selectNext(other)}
              >
                <StatusGlyph status={other} /> {formatCount(row.counts[other])} {other}
              </button>
            ))}
          </div>
        )}
      </div>
      <CrashBoundary key={`${row.task} ${host}`} of="This result">
        <ResultTabs row={row} host={host} cell={cell} />
      </CrashBoundary>
    </section>
  );
}

function passLabels({ passes }: RunState, row: Row): string[] {
  const labels: string[] = [];
  for (let pass = row.pass; pass >= 0; pass = passes[pass]![4]) labels.unshift(passes[pass]![3]);
  return labels;
}
