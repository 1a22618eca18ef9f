import './log.css';
import { ArrowDownToLine } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { RunState } from '../../shared/run-state/index.ts';
import { useRun, useRunAddress } from '../run/context.ts';
import { isActive } from '../run/standing.ts';
import { type Filter, isWanted } from '../run/useFilter.ts';
import { Chip } from '../ui/Button.tsx';
import { includesText, plural } from '../ui/format.ts';
import { Failed } from '../ui/States.tsx';
import { useFollow, useViewport, visiblePlaces } from '../ui/useViewport.ts';
import type { LogLine } from './lines.ts';
import { useLogLines } from './useLogLines.ts';

const LINE_HEIGHT = 22;

export function LogView({ filter }: { filter: Filter }): ReactNode {
  const { session, state, replaying } = useRun();
  const [address, changeAddress] = useRunAddress();
  const [scroller, viewport] = useViewport();
  const { lines: all, seq: read, error, retry } = useLogLines(session);
  const [following, setFollowing] = useFollow(scroller, isActive(state));

  // oxlint-disable-next-line react/exhaustive-deps -- the key stands for the filter
  const sieve = useMemo(() => new Sieve(filter, session.live), [filter.key]);
  const lines = filter.key ? sieve.sift(all) : all;
  const count = replaying ? lines.findLastIndex((line) => line.seq <= state.seq) + 1 : lines.length;

  return (
    <>
      <div ref={scroller} className="log" role="region" aria-label="Log" tabIndex={0}>
        <div className="log-lines" style={{ height: count * LINE_HEIGHT + 16 }}>
          {visiblePlaces(viewport.top, viewport.height, LINE_HEIGHT, count, 10).map((place) => {
            const { text, tone, banner, task, host } = lines[place]!;
            return (
              <div
                key={place}
                className="log-line"
                data-tone={tone}
                data-banner={banner}
                data-opens={task !== undefined || undefined}
                data-selected={(String(task) === address('task') && host === address('host')) || undefined}
                style={{ top: place * LINE_HEIGHT + 8 }}
                onClick={() => task !== undefined && getSelection()?.isCollapsed && changeAddress({ task, host })}
              >
                <span>{highlight(text, filter.text)}</span>
              </div>
            );
          })}
        </div>
      </div>
      {error && <Failed error={error} retry={retry} />}
      <div className="row log-status">
        <span className="faint figure">
          {state.seq - read > 2000
            ? `Reading the log… ${Math.floor((100 * read) / state.seq)}%`
            : plural(count, 'line')}
        </span>
        <Chip pressed={following} onChange={setFollowing}>
          <ArrowDownToLine /> Follow
        </Chip>
      </div>
    </>
  );
}

/** Keeps the lines that pass a filter, each under its task's banner. It looks at every line once. */
class Sieve {
  readonly #kept: LogLine[] = [];
  readonly #filter: Filter;
  readonly #hosts: Set<string> | undefined;
  #banner: LogLine | undefined;
  #seen = 0;

  constructor(filter: Filter, { hosts }: RunState) {
    this.#filter = filter;
    if (filter.named.length < hosts.length) this.#hosts = new Set(filter.named.map((host) => hosts[host]!.name));
  }

  sift(lines: LogLine[]): LogLine[] {
    for (; this.#seen < lines.length; this.#seen++) {
      const line = lines[this.#seen]!;
      if (line.banner) this.#banner = line;
      if (!this.#passes(line)) continue;
      if (this.#banner && this.#banner !== line) this.#kept.push(this.#banner);
      this.#banner = undefined;
      this.#kept.push(line);
    }
    return this.#kept;
  }

  #passes({ host = '', status = '', text }: LogLine): boolean {
    const { only, text: wanted } = this.#filter;
    return isWanted(only, status) && (this.#hosts?.has(host) ?? true) && includesText(text, wanted);
  }
}

function highlight(text: string, wanted: string): ReactNode {
  const start = wanted ? text.toLowerCase().indexOf(wanted.toLowerCase()) : -1;
  if (start < 0) return text;
  return (
    <>
      {text.slice(0, start)}
      <mark>{text.slice(start, start + wanted.length)}</mark>
      {text.slice(start + wanted.length)}
    </>
  );
}
