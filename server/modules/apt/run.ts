import type { Diff } from '../../../shared/events.ts';
import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Change } from '../changes.ts';
import { parseStat, STAT_LINE } from '../files/stat.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { holds, outputOf, type Question } from '../shell/ask.ts';
import { printStat } from '../shell/dialects.ts';
import { onExit } from '../shell/steps.ts';
import { packageChange } from '../system/decided.ts';
import { PLAIN_LOCALE, runTool, type ToolResult } from '../system/tools.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { Clock } from '../waiting/clock.ts';

/** The options of the modules that refresh the package lists. */
export const UPDATE_OPTIONS = {
  update_cache_retries: { type: 'int', default: 5 },
  update_cache_retry_max_delay: { type: 'int', default: 12 },
} as const;

export const UNATTENDED = lines(PLAIN_LOCALE, sh`export DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical`);

/** apt has changed nothing when it says this. */
const LOCKED = /^E: Could not get lock /m;

/** Runs apt, again while another process holds its lock. */
export async function runApt(host: Host, task: TaskContext, script: Script, lockTimeout: number): Promise<ToolResult> {
  const attempt = (): Promise<ToolResult> => runTool(host, lines(UNATTENDED, script), { live: task });
  const locked = ({ rc, stderr }: ToolResult): boolean => rc !== 0 && LOCKED.test(stderr);
  let result = await attempt();
  if (!locked(result)) return result;
  const clock = new Clock(task);
  clock.waitFor("apt's lock", lockTimeout);
  while (locked(result) && clock.left > 0) {
    await clock.sleep(Math.min(2, clock.left));
    result = await attempt();
  }
  if (locked(result)) throw new ModuleFailure(`${MATCHED.aptLocked}: ${result.stderr}`, { ...result });
  return result;
}

export async function updateLists(
  host: Host,
  task: TaskContext,
  args: { update_cache_retries: number; update_cache_retry_max_delay: number; lock_timeout?: number },
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { rc, stderr } = await runApt(host, task, sh`apt-get -q update`, args.lock_timeout ?? 60);
    // For a source that it cannot reach, apt-get only warns.
    if (rc === 0 && !/^W: Some index files failed/m.test(stderr)) return;
    if (attempt >= args.update_cache_retries || stderr.includes('Permission denied')) {
      throw new ModuleFailure(`${MATCHED.aptNotUpdated} (attempts: ${attempt}): ${stderr.trim()}`);
    }
    task.warn(`Failed to update the package lists, and trying again: ${stderr.trim()}`);
    await new Clock(task).sleep(Math.min(2 ** (attempt - 1), args.update_cache_retry_max_delay));
  }
}

export interface ListsAge {
  /** When the lists were last refreshed, in seconds since the epoch. */
  updated: number;
  /** The time of the refresh to a fraction of a second. */
  exact: number;
  /** A fresh image has no lists. */
  present: boolean;
}

export function listsAge(): Question<ListsAge> {
  const stat = (path: string): Script => printStat(sh`${path}`, { follow: true });
  const stamp = '/var/lib/apt/periodic/update-success-stamp';
  const times = outputOf(sh`if [ -e ${stamp} ]; then ${stat(stamp)}; else ${stat('/var/lib/apt/lists')}; fi`);
  const lists = holds(sh`set -- /var/lib/apt/lists/*Packages*; [ -e "$1" ]`);
  return {
    script: lines(times.script, lists.script),
    read(answers) {
      const line = times.read(answers);
      const exact = STAT_LINE.test(line) ? parseStat(line).mtime.seconds : 0;
      return { updated: Math.floor(exact), exact, present: lists.read(answers) };
    },
  };
}

/** Has packages' scripts get this answer when they ask whether to start a service, until the shell ends. */
export function servicePolicy(code: number): Script {
  const path = '/usr/sbin/policy-rc.d';
  const kept = sh`${path}.playhead-$$`;
  return sh`if [ -e ${path} ] || [ -L ${path} ]; then mv ${path} ${kept} || exit; ${onExit(sh`mv -f ${kept} ${path}`)}
else ${onExit(sh`rm -f ${path}`)}; fi
printf '#!/bin/sh\nexit %s\n' ${code} >${path} && chmod 755 ${path} || exit`;
}

/** Unless apt-get says that it had nothing to do, it has changed something. */
export function didSomething(stdout: string): boolean {
  const summaries = stdout.match(/^\d+ (upgraded|not fully installed).*/gm) ?? [''];
  return summaries.some((line) => !line.startsWith('0 upgraded, 0 newly installed, 0 to remove'));
}

/** How dpkg tells of its work, and how `apt-get --simulate` does. */
const WORK_LINES = [
  /^Unpacking (?<name>\S+) \((?<after>\S+)\)(?: over \((?<before>\S+)\))? \.\.\./gm,
  /^(?:Removing|Purging configuration files for) (?<name>\S+) \((?<before>\S+)\)/gm,
  /^Inst (?<name>\S+) (?:\[(?<before>\S+)\] )?\((?<after>\S+)/gm,
  /^(?:Remv|Purg) (?<name>\S+)(?: \[(?<before>\S+)\])?/gm,
];

/** Every package that apt-get has changed, with dependencies. `key` gives the name that it goes by. */
export function changesIn(stdout: string, key = (name: string): string => name): Change[] {
  const changes = new Map<string, Change>();
  for (const { groups: { name = '', before, after } = {} } of WORK_LINES.flatMap((line) => [
    ...stdout.matchAll(line),
  ])) {
    changes.set(key(name), packageChange(key(name), before ?? (after ? undefined : ''), after));
  }
  return [...changes.values()];
}

/** What apt-get says that it will do. */
export function transactionDiff(stdout: string): Diff {
  const lines = stdout.trimEnd().split('\n');
  const start = lines.findIndex((line) => line.startsWith('Reading state information')) + 1;
  const end = lines.findIndex((line) => /^\d+ upgraded/.test(line)) + 1;
  return { prepared: lines.slice(start, end || undefined).join('\n') };
}
