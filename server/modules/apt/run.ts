import type { Diff } from '../../../shared/events.ts';
import type { Host } from '../../transport/types.ts';
import { outputOf, type Question } from '../remote-file/probe.ts';
import { PLAIN_LOCALE, runTool, type ToolResult } from '../system/tools.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { Clock } from '../waiting/clock.ts';

/** The options of the modules that refresh the package lists. */
export const UPDATE_OPTIONS = {
  update_cache_retries: { type: 'int', default: 5 },
  update_cache_retry_max_delay: { type: 'int', default: 12 },
} as const;

const UNATTENDED = `${PLAIN_LOCALE}\nexport DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical`;

/** apt has changed nothing when it says this. */
const LOCKED = /^E: Could not get lock /m;

/** Runs apt, again while another process holds its lock. */
export async function runApt(host: Host, task: TaskContext, script: string, lockTimeout: number): Promise<ToolResult> {
  const attempt = (): Promise<ToolResult> => runTool(host, `${UNATTENDED}\n${script}`, { live: task });
  const locked = ({ rc, stderr }: ToolResult): boolean => rc !== 0 && LOCKED.test(stderr);
  let result = await attempt();
  if (!locked(result)) return result;
  const clock = new Clock(task);
  clock.waitFor("apt's lock", lockTimeout);
  while (locked(result) && clock.left > 0) {
    await clock.sleep(Math.min(2, clock.left));
    result = await attempt();
  }
  if (locked(result)) throw new ModuleFailure(`Failed to lock apt for exclusive operation: ${result.stderr}`);
  return result;
}

export async function updateLists(
  host: Host,
  task: TaskContext,
  args: { update_cache_retries: number; update_cache_retry_max_delay: number; lock_timeout?: number },
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { rc, stderr } = await runApt(host, task, 'apt-get -q update', args.lock_timeout ?? 60);
    // For a source that it cannot reach, apt-get only warns.
    if (rc === 0 && !/^W: Some index files failed/m.test(stderr)) return;
    if (attempt >= args.update_cache_retries || stderr.includes('Permission denied')) {
      throw new ModuleFailure(`Failed to update apt cache after ${attempt} retries: ${stderr.trim()}`);
    }
    task.warn(`Failed to update the package lists, and trying again: ${stderr.trim()}`);
    await new Clock(task).sleep(Math.min(2 ** (attempt - 1), args.update_cache_retry_max_delay));
  }
}

export interface ListsAge {
  /** When the lists were last refreshed, and the host's time, in seconds since the epoch. */
  updated: number;
  now: number;
  /** The time of the refresh to a fraction of a second. */
  exact: string;
}

export function listsAge(): Question<ListsAge> {
  const stat = "stat -Lc '%Y %y'";
  const { script, read } = outputOf(
    `date +%s; ${stat} /var/lib/apt/periodic/update-success-stamp || ${stat} /var/lib/apt/lists`,
  );
  return {
    script,
    read(answers) {
      const [now, exact = '0'] = read(answers).split('\n');
      return { now: Number(now), updated: Number.parseInt(exact, 10), exact };
    },
  };
}

/** Has packages' scripts get this answer when they ask whether to start a service, until the shell ends. */
export function servicePolicy(code: number): string {
  return `_p=/usr/sbin/policy-rc.d; _b=$_p.playhead-$$
if [ -e $_p ] || [ -L $_p ]; then mv $_p $_b || exit; trap 'mv -f $_b $_p' EXIT; else trap 'rm -f $_p' EXIT; fi
trap 'exit 1' HUP INT TERM PIPE
printf '#!/bin/sh\\nexit %s\\n' ${code} >$_p && chmod 755 $_p || exit`;
}

/** Unless apt-get says that it had nothing to do, it has changed something. */
export function didSomething(stdout: string): boolean {
  return !/^0 upgraded, 0 newly installed, 0 to remove/m.test(stdout) || /^\d+ not fully installed/m.test(stdout);
}

/** What apt-get says that it will do. */
export function transactionDiff(stdout: string): Diff {
  const lines = stdout.trimEnd().split('\n');
  const start = lines.findIndex((line) => line.startsWith('Reading state information')) + 1;
  const end = lines.findIndex((line) => /^\d+ upgraded/.test(line)) + 1;
  return { prepared: `${lines.slice(start, end || undefined).join('\n')}\n` };
}
