import type { RunDetail, RunOutcomes, TaskOutcome } from '../../shared/api.ts';

export type HostOutcome = TaskOutcome['hosts'][number];
export const KINDS = ['status', 'output', 'duration', 'added', 'removed'] as const;
export type Kind = (typeof KINDS)[number];

export interface HostDifference {
  host: string;
  kinds: Kind[];
  before?: HostOutcome;
  after?: HostOutcome;
}

export interface TaskDifference {
  before?: TaskOutcome;
  after?: TaskOutcome;
  hosts: HostDifference[];
}

export interface Comparison {
  tasks: TaskDifference[];
  /** How many tasks are alike in both runs. */
  alike: number;
  hostsAdded: string[];
  hostsRemoved: string[];
}

/** A duration has changed if it is off by both this factor and this much. */
const SLOWER_FACTOR = 1.5;
const SLOWER_MS = 500;

/** Each `serial` batch repeats its play's keys with other hosts, so rows of one key are taken together. */
function byKey(tasks: TaskOutcome[]): Map<string, TaskOutcome> {
  const joined = new Map<string, TaskOutcome>();
  for (const task of tasks) {
    if (!joined.has(task.key)) joined.set(task.key, { ...task, hosts: [] });
    for (const outcome of task.hosts) joined.get(task.key)!.hosts.push(outcome);
  }
  return joined;
}

function hostsOf({ tasks }: RunOutcomes): Set<string> {
  return new Set(tasks.flatMap((task) => task.hosts.map(([host]) => host)));
}

function kindsOf(before: HostOutcome | undefined, after: HostOutcome | undefined): Kind[] {
  if (!before || !after) return [before ? 'removed' : 'added'];
  const [shorter, longer] = [Math.min(before[2], after[2]), Math.max(before[2], after[2])];
  const kinds: Kind[] = [];
  if (before[1] !== after[1]) kinds.push('status');
  else if (before[3] !== after[3]) kinds.push('output');
  if (longer - shorter >= SLOWER_MS && longer >= shorter * SLOWER_FACTOR) kinds.push('duration');
  return kinds;
}

/** Hosts that only one run had are named once, not under every task. */
export function compareOutcomes(before: RunOutcomes, after: RunOutcomes): Comparison {
  const [hostsBefore, hostsAfter] = [hostsOf(before), hostsOf(after)];
  const [tasksBefore, tasksAfter] = [byKey(before.tasks), byKey(after.tasks)];
  const pairs = [...new Set([...tasksAfter.keys(), ...tasksBefore.keys()])].map((key): TaskDifference => {
    const pair = { before: tasksBefore.get(key), after: tasksAfter.get(key) };
    const earlier = new Map(pair.before?.hosts.map((outcome) => [outcome[0], outcome]));
    const later = new Map(pair.after?.hosts.map((outcome) => [outcome[0], outcome]));
    const hosts = [...new Set([...later.keys(), ...earlier.keys()])]
      .filter((host) => !pair.before || !pair.after || (hostsBefore.has(host) && hostsAfter.has(host)))
      .map((host) => ({
        host,
        before: earlier.get(host),
        after: later.get(host),
        kinds: kindsOf(earlier.get(host), later.get(host)),
      }))
      .filter(({ kinds }) => kinds.length > 0);
    return { ...pair, hosts };
  });
  const tasks = pairs.filter(({ hosts }) => hosts.length > 0);
  return {
    tasks,
    alike: pairs.length - tasks.length,
    hostsAdded: [...hostsAfter].filter((host) => !hostsBefore.has(host)),
    hostsRemoved: [...hostsBefore].filter((host) => !hostsAfter.has(host)),
  };
}

/** The launch settings that differ, as `[name, before, after]`. Off, empty and left out are the same. */
export function compareLaunches(before: RunDetail, after: RunDetail): [string, string, string][] {
  const show = ({ launch }: RunDetail, name: string): string => {
    const text = JSON.stringify(launch[name] || null);
    return ['null', '[]', '{}'].includes(text) ? 'not set' : text;
  };
  return Object.keys({ ...before.launch, ...after.launch })
    .map((name): [string, string, string] => [name, show(before, name), show(after, name)])
    .filter(([, earlier, later]) => earlier !== later);
}

export function changedSources(before: RunOutcomes, after: RunOutcomes): string[] {
  return Object.keys({ ...before.sources, ...after.sources }).filter(
    (path) => before.sources[path] !== after.sources[path],
  );
}
