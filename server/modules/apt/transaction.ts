import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Change } from '../changes.ts';
import type { JobReader } from '../jobs/readers.ts';
import { pathWord } from '../shell/words.ts';
import { removeOnExit } from '../shell/steps.ts';
import { flag, runTool, toolJob, valued } from '../system/tools.ts';
import { ModuleFailure, type Report, type TaskContext } from '../types.ts';
import type { Installed } from './installed.ts';
import type { AptArgs } from './options.ts';
import { changesIn, didSomething, runApt, servicePolicy, transactionDiff, UNATTENDED } from './run.ts';

/** One run of apt-get. */
export interface Step {
  words: string[];
  subjects?: string[];
  /** For a step that changes no package. */
  changed?(stdout: string): boolean;
}

export interface Plan {
  steps: Step[];
  /** Named packages that came as dependencies. They must survive autoremove; as in Ansible, that is no change. */
  marks: string[];
  /** To the named packages, where the lists tell. */
  changes?: Change[];
  /** A temporary folder, to be removed afterwards. */
  folder?: string;
  installed: Installed;
  upgrading: boolean;
  /** The task names no package, file or upgrade. */
  alone: boolean;
  /** Ansible's result describes the lists only after an update alone, or where it has looked for packages to install. */
  tellsOfLists: boolean;
}

type Cache = { cache_updated: boolean; cache_update_time: number };

export function cacheData({ tellsOfLists }: Plan, cache: Cache): Partial<Cache> {
  return tellsOfLists ? cache : {};
}

export interface AptTask {
  args: AptArgs;
  host: Host;
  task: TaskContext;
}

export function releaseFlag(args: AptArgs): string[] {
  return valued('-t', args.default_release || undefined);
}

/** The flags for all that may install a package. */
export function installFlags(args: AptArgs): string[] {
  const recommends = args.install_recommends;
  return [
    ...releaseFlag(args),
    ...flag(recommends !== undefined, '-o', `APT::Install-Recommends=${recommends ? 'yes' : 'no'}`),
    ...flag(args.fail_on_autoremove, '--no-remove'),
    ...flag(args.allow_unauthenticated, '--allow-unauthenticated'),
    ...flag(args.allow_downgrade, '--allow-downgrades'),
    ...flag(args.autoremove, '--auto-remove'),
  ];
}

function commandOf(args: AptArgs, { words, subjects = [] }: Step, further: string[]): Script {
  const dpkg = args.dpkg_options
    .split(',')
    .map((option) => option.trim())
    .filter(Boolean);
  const common = [
    ...dpkg.flatMap((option) => ['-o', `Dpkg::Options::=--${option}`]),
    ...flag(args.force, '--force-yes'),
    ...flag(args.allow_change_held_packages, '--allow-change-held-packages'),
  ];
  return sh`apt-get -q -y ${common} ${further} ${words} -- ${subjects}`;
}

function inEarnest(args: AptArgs, step: Step, further: string[] = []): Script {
  return lines(args.policy_rc_d !== undefined && servicePolicy(args.policy_rc_d), commandOf(args, step, further));
}

export function simulate(apt: AptTask, plan: Plan, cache: Cache): Promise<Report> {
  return runPlan(apt, plan, cache, (step) => commandOf(apt.args, step, ['--simulate']));
}

export async function perform(apt: AptTask, plan: Plan, cache: Cache): Promise<Report> {
  const { args, host, task } = apt;
  const { marks, steps, folder } = plan;
  if (marks.length > 0) {
    const { rc, stderr } = await runTool(host, sh`apt-mark manual -- ${marks}`);
    if (rc !== 0) task.warn(`Could not mark ${marks.join(', ')} as manually installed: ${stderr.trim()}`);
  }
  if (!task.async || steps.every((step) => step.changed))
    return runPlan(apt, plan, cache, (step) => inEarnest(args, step));
  const waiting = ['-o', `DPkg::Lock::Timeout=${args.lock_timeout}`];
  const commands = steps.map((step) => sh`(${inEarnest(args, step, waiting)}) || exit`);
  const script = lines(UNATTENDED, folder !== undefined && removeOnExit(pathWord(folder)), commands);
  return toolJob(script, { reader: 'apt', known: { data: cacheData(plan, cache) } });
}

export const readJob: JobReader = (result) => {
  const { rc, stdout, stderr } = result;
  if (rc !== 0) throw new ModuleFailure(`apt-get failed: ${stderr}`, { ...result });
  return { changed: didSomething(stdout), changes: changesIn(stdout), data: { stdout, stderr } };
};

async function runPlan(apt: AptTask, plan: Plan, cache: Cache, scriptOf: (step: Step) => Script): Promise<Report> {
  const { args, host, task } = apt;
  let [changed, stdout, stderr] = [false, '', ''];
  try {
    for (const step of plan.steps) {
      const result = await runApt(host, task, scriptOf(step), args.lock_timeout);
      const words = [...step.words, ...(step.subjects ?? [])].join(' ');
      if (result.rc !== 0) throw new ModuleFailure(`'apt-get ${words}' failed: ${result.stderr}`, { ...result });
      changed ||= (step.changed ?? didSomething)(result.stdout);
      stdout += result.stdout;
      stderr += result.stderr;
    }
  } finally {
    await removeFolder(host, plan.folder);
  }
  const lists = cacheData(plan, cache);
  // Fresh lists are a change only where the task asks for nothing else.
  if (plan.steps.length === 0) return { changed: plan.alone && cache.cache_updated, changes: [], data: lists };
  return {
    changed: changed || (plan.alone && cache.cache_updated),
    changes: changesIn(stdout, (name) => plan.installed.key(name)),
    furtherDiffs: () => (changed ? [transactionDiff(stdout)] : []),
    data: { msg: plan.upgrading || (plan.alone && args.clean) ? stdout : undefined, stdout, stderr, ...lists },
  };
}

export async function removeFolder(host: Host, folder: string | undefined): Promise<void> {
  // Where the host is gone, the error that says so is the one to keep.
  if (folder !== undefined) await host.run(sh`rm -rf ${pathWord(folder)}`).catch(() => undefined);
}
