import { sh } from '../../transport/sh.ts';
import { fnmatch } from '../../values/fnmatch.ts';
import type { Change } from '../changes.ts';
import { packageChange } from '../system/decided.ts';
import { flag, nonEmptyLines, runTool } from '../system/tools.ts';
import { ModuleFailure } from '../types.ts';
import { planFiles } from './deb.ts';
import type { Installed } from './installed.ts';
import type { AptArgs } from './options.ts';
import {
  accepts,
  floats,
  isPattern,
  type Offer,
  parsePolicy,
  parseRequest,
  type Request,
  toInstall,
  toRemove,
} from './selection.ts';
import { type AptTask, installFlags, type Plan, releaseFlag, type Step } from './transaction.ts';

/** What the task asks for, and what dpkg has. */
export interface Start {
  listed: string[];
  upgrading: boolean;
  installed: Installed;
  /** The packages that came as dependencies. */
  automatic: ReadonlySet<string>;
}

/** The changes to the named packages, where dpkg's database is enough to tell. */
export function namedChanges(args: AptArgs, { listed, installed }: Start): Change[] | undefined {
  if (listed.length === 0) return undefined;
  const requests = listed.map(parseRequest);
  if (args.state === 'absent') {
    const names = toRemove(requests, installed, args.purge);
    return names.map((name) => packageChange(name, installed.entries.get(name)?.version, undefined));
  }
  if (args.state !== 'present' || requests.some((request) => isPattern(request.name) || floats(request)))
    return undefined;
  return requests.flatMap((request) => {
    const current = installed.version(request.name);
    if (accepts(request, current) || (current === undefined && args.only_upgrade)) return [];
    return packageChange(installed.key(request.name), current, request.relation === '=' ? request.version : '');
  });
}

/** It changes nothing, but for `deb` makes a temporary folder. */
export async function planOf(apt: AptTask, start: Start): Promise<Plan> {
  const { args } = apt;
  const { listed, upgrading, installed } = start;
  const unnamed = !upgrading && !args.deb && listed.length === 0;
  const alone = unnamed && !args.name?.length;
  const main = args.deb ? await planFiles(apt, args.deb, installed) : await planMain(apt, start);
  // apt refuses a release that no source offers, which must show also where nothing is installed.
  const installs = args.state !== 'absent' && (main.steps?.length ?? 0) > 0;
  if (args.default_release && !installs) await askCache(apt, 'policy', '--', 'dpkg');
  const chore = unnamed ? choreOf(args, alone) : undefined;
  if (chore && chore !== 'autoremove' && args.autoremove) {
    apt.task.warn(`Beside ${chore} and no package, autoremove does nothing. Give it a task of its own.`);
  }
  const steps: Step[] = [
    ...(args.clean ? [{ words: ['clean'], changed: () => alone }] : []),
    ...(main.steps ?? []),
    ...(chore === 'autoremove' ? [{ words: [...flag(args.purge, '--purge'), 'autoremove'] }] : []),
    ...(args.autoclean ? [{ words: ['autoclean'], changed: (stdout: string) => /^Del /m.test(stdout) }] : []),
  ];
  const tellsOfLists = chore ? chore === UPDATE : !upgrading && !args.deb && args.state !== 'absent';
  return { marks: [], ...main, steps, installed, upgrading, alone, tellsOfLists };
}

const UPDATE = 'update_cache or cache_valid_time';

/** With no package to see to, Ansible ends the task after the first of these that it asks for. */
function choreOf(args: AptArgs, alone: boolean): 'clean' | typeof UPDATE | 'autoclean' | 'autoremove' | undefined {
  if (alone && args.clean) return 'clean';
  if (alone && (args.update_cache === true || args.cache_valid_time > 0)) return UPDATE;
  if (args.autoclean) return 'autoclean';
  return args.autoremove ? 'autoremove' : undefined;
}

async function planMain(apt: AptTask, start: Start): Promise<Partial<Plan>> {
  const { args } = apt;
  const { listed, installed } = start;
  const install = (words: string[], subjects?: string[]): Partial<Plan> => ({
    steps: [{ words: [...installFlags(args), ...words], subjects }],
  });
  if (start.upgrading) {
    const whole = args.upgrade === 'dist' || args.upgrade === 'full';
    const words = whole ? ['dist-upgrade'] : ['--with-new-pkgs', 'upgrade'];
    // Ansible gives an upgrade neither `purge` nor `install_recommends`.
    return { steps: [{ words: [...installFlags({ ...args, install_recommends: undefined }), ...words] }] };
  }
  if (listed.length === 0) return args.state === 'fixed' ? install(['--fix-broken', 'install']) : {};
  if (args.state === 'build-dep') return install(['build-dep'], listed);
  if (args.state !== 'absent') return planInstall(apt, start);
  const subjects = toRemove(listed.map(parseRequest), installed, args.purge);
  const words = [...flag(args.purge, '--purge'), ...flag(args.autoremove, '--auto-remove'), 'remove'];
  return subjects.length > 0 ? { steps: [{ words, subjects }] } : {};
}

async function planInstall(apt: AptTask, { listed, installed, automatic }: Start): Promise<Partial<Plan>> {
  const { args } = apt;
  const requests: Request[] = [];
  for (const text of listed) requests.push(...(await expand(apt, parseRequest(text))));
  const latest = args.state === 'latest';
  // apt's cache takes long to load, and is not needed for what dpkg has already.
  const open = requests.filter(
    (request) => latest || floats(request) || !accepts(request, installed.version(request.name)),
  );
  const names = open.map(({ name }) => name);
  const offers =
    open.length > 0 ? parsePolicy(await askCache(apt, 'policy', '--', ...names)) : new Map<string, Offer>();
  const subjects = toInstall(open, installed, offers, { latest, onlyUpgrade: args.only_upgrade });
  const words = [
    ...installFlags(args),
    ...flag(args.only_upgrade, '--only-upgrade'),
    ...flag(args.state === 'fixed', '--fix-broken'),
    'install',
  ];
  return {
    steps: subjects.length > 0 ? [{ words, subjects }] : [],
    marks: requests
      .map(({ name }) => installed.key(name))
      .filter((name) => automatic.has(name) && installed.version(name)),
    changes: subjects.map(parseRequest).map(({ name, version }) => {
      const key = installed.key(name);
      return packageChange(key, installed.version(key), version || (offers.get(key)?.candidate ?? ''));
    }),
  };
}

async function askCache({ host, args }: AptTask, ...words: string[]): Promise<string> {
  const { rc, stdout, stderr } = await runTool(host, sh`LC_ALL=C apt-cache ${releaseFlag(args)} ${words}`);
  if (rc !== 0) throw new ModuleFailure(stderr.trim());
  return stdout;
}

async function expand(apt: AptTask, request: Request): Promise<Request[]> {
  if (!isPattern(request.name)) return [request];
  const [pattern = '', architecture] = request.name.split(':');
  const known = nonEmptyLines(await askCache(apt, 'pkgnames', '--', pattern.replace(/[*?[].*/s, '')));
  const names = known.filter((name) => fnmatch(name, pattern)).sort();
  if (names.length === 0) throw new ModuleFailure(`No package(s) matching '${request.name}' available`);
  return names.map((name) => ({ ...request, name: architecture ? `${name}:${architecture}` : name }));
}
