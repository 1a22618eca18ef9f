import type { Failure, RunState } from '../../shared/run-state/index.ts';

export interface FailureGroup {
  key: string;
  /** The first of them speaks for all. */
  first: Failure;
  /** By host name: the latest, where a loop failed more than once. */
  hosts: Map<string, Failure>;
}

/**
 * Hosts failed in the same way if they did so at the same written task, with a message that differs at most in the
 * host's name and address. Real failures come before rescued ones.
 */
export function groupFailures(state: RunState): FailureGroup[] {
  const groups = new Map<string, FailureGroup>();
  for (const failure of state.failures.values()) {
    const { name } = state.hosts[failure.host]!;
    const message = failure.message.replaceAll(name, '').replace(/\b\d{1,3}(\.\d{1,3}){3}(:\d+| port \d+)?/g, '');
    const key = `${state.rows[failure.task - 1]!.site} ${failure.status} ${message}`;
    if (!groups.has(key)) groups.set(key, { key, first: failure, hosts: new Map() });
    groups.get(key)!.hosts.set(name, failure);
  }
  const isRescued = (group: FailureGroup): number => Number(group.first.status === 'rescued');
  return [...groups.values()].sort(
    (one, other) => isRescued(one) - isRescued(other) || other.hosts.size - one.hosts.size,
  );
}
