import type { ReactNode } from 'react';
import { useRun, useRunAddress } from '../run/context.ts';
import type { Filter } from '../run/useFilter.ts';
import { formatDuration } from '../ui/format.ts';
import { slowest } from './figures.ts';

const SHOWN = 4;

/** Where the time went. Each entry leads to the result that took longest. */
export function Slowest({ filter, duration, waited }: { filter: Filter; duration: number; waited: number }): ReactNode {
  const { state } = useRun();
  const [, changeAddress] = useRunAddress();
  const tasks = slowest(filter.key ? state.rows.filter(filter.passes) : state.rows, SHOWN);
  const hosts = slowest(
    filter.hosts.map((host) => ({ host, ...state.hosts[host]! })),
    SHOWN,
  );
  const select = (task: number | undefined, host: number | undefined): void =>
    changeAddress({ task, host: state.hosts[host ?? -1]?.name });

  return (
    <div className="timeline-figures">
      <Ranking title="Slowest tasks" entries={tasks} open={(row) => select(row.task, slowest(row.cells, 1)[0]?.host)} />
      <Ranking
        title="Slowest hosts"
        entries={hosts}
        open={({ host }) =>
          select(
            slowest(
              state.rows.map(({ task, cells }) => ({ task, ms: cells.get(host)?.ms ?? 0 })),
              1,
            )[0]?.task,
            host,
          )
        }
      />
      <section>
        <h2>Waiting for people</h2>
        <p className="timeline-total figure">{waited > 0 ? formatDuration(waited) : 'None'}</p>
        <p className="faint">
          {Math.round((100 * waited) / duration)}% of {formatDuration(duration)}
        </p>
      </section>
    </div>
  );
}

interface RankingProps<Entry> {
  title: string;
  entries: Entry[];
  open(entry: Entry): void;
}

function Ranking<Entry extends { name: string; ms: number }>({ title, entries, open }: RankingProps<Entry>): ReactNode {
  return (
    <section>
      <h2>{title}</h2>
      {entries.map((entry, place) => (
        <button key={place} type="button" className="timeline-rank" onClick={() => open(entry)}>
          <span className="clip">{entry.name}</span>
          <span className="timeline-share">
            <i style={{ width: `${(100 * entry.ms) / entries[0]!.ms}%` }} />
          </span>
          <span className="figure faint">{formatDuration(entry.ms)}</span>
        </button>
      ))}
    </section>
  );
}
