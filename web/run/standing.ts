import { type CellStatus, cellKey, type Row, type RunState, type Wait } from '../../shared/run-state/index.ts';
import { formatCountdown } from '../ui/format.ts';
import type { Status } from '../ui/Status.tsx';

/** What deserves a look first comes first. */
export const URGENCY: Status[] = [
  'failed',
  'unreachable',
  'waiting',
  'answered',
  'unfinished',
  'stopped',
  'running',
  'rescued',
  'ignored',
  'changed',
  'ok',
  'carried',
  'skipped',
];

export function isActive({ status }: Pick<RunState, 'status'>): boolean {
  return status === 'queued' || status === 'running' || status === 'waiting';
}

/** The cells that open gates hold, by `cellKey`. A gate lets go only when all of its hosts are answered. */
export type Held = Map<string, 'waiting' | 'answered'>;

export function heldCells(state: RunState): Held {
  const held: Held = new Map();
  if (!isActive(state)) return held;
  for (const id of state.openGates) {
    const { gate, answers } = state.gates.get(id)!;
    if (gate.task === undefined) continue;
    const answered = new Set(answers.flatMap(({ hosts }) => hosts));
    for (const { name } of gate.hosts) {
      held.set(cellKey(gate.task, state.places.hosts.get(name) ?? -1), answered.has(name) ? 'answered' : 'waiting');
    }
  }
  return held;
}

/** How a host stands with a task, given the status of its cell if it has one. Undefined where it has not come to the task. */
export function standingOf(
  { state, held }: { state: RunState; held: Held },
  row: Row,
  host: number,
  status: CellStatus | undefined,
): Status | undefined {
  const gated = held.size > 0 ? held.get(cellKey(row.task, host)) : undefined;
  return gated ?? (status === 'running' && !isActive(state) ? 'unfinished' : status);
}

/** The name of the host whose result says most about a row. */
export function mostUrgentHost(state: RunState, row: Row): string | undefined {
  const status = URGENCY.find((candidate) => row.counts[candidate as CellStatus] > 0);
  const host = [...row.cells].find((cell) => cell.status === status)?.host ?? state.batches[row.batch]?.hosts[0];
  return host === undefined ? undefined : state.hosts[host]!.name;
}

/** `Attempt 2 of 5 did not hold · next in 0:03`, or the same in a few characters. */
export function describeWait(wait: Wait, now: number, brief = false): string {
  const left = wait.until !== undefined && wait.until > now ? formatCountdown(wait.until - now) : '';
  if (wait.kind === 'wait') return brief ? left : `Waiting for ${wait.label}${left && ` · ${left} left`}`;
  if (brief) return `${wait.attempt}/${wait.attempts}${left && ` · ${left}`}`;
  return `Attempt ${wait.attempt} of ${wait.attempts} did not hold${left && ` · next try in ${left}`}`;
}
