import { sh } from '../../transport/sh.ts';
import { fnmatch } from '../../values/fnmatch.ts';
import { flag, nonEmptyLines, runTool } from '../system/tools.ts';
import { ModuleFailure } from '../types.ts';
import type { Installed } from './installed.ts';
import { accepts, isPattern, parsePolicy, type Request, toInstall } from './selection.ts';
import { type AptTask, installFlags, releaseFlag, type Transaction, transact } from './transaction.ts';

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

/** `automatic` are the packages that came as dependencies. It gives undefined where there was nothing to do. */
export async function install(
  apt: AptTask,
  given: readonly Request[],
  installed: Installed,
  automatic: ReadonlySet<string>,
): Promise<Transaction | undefined> {
  const { args, host, task } = apt;
  const requests: Request[] = [];
  for (const request of given) requests.push(...(await expand(apt, request)));
  const latest = args.state === 'latest';
  // apt's cache takes long to load, and is not needed for what dpkg has already.
  const open = requests.filter((request) => latest || !accepts(request, installed.version(request.name)));
  const policy = open.length > 0 ? await askCache(apt, 'policy', '--', ...open.map(({ name }) => name)) : '';
  const subjects = toInstall(open, installed, parsePolicy(policy), { latest, onlyUpgrade: args.only_upgrade });
  const words = [...installFlags(args), ...flag(args.only_upgrade, '--only-upgrade'), ...flag(args.state === 'fixed', '--fix-broken')];
  const done = subjects.length > 0 ? await transact(apt, [...words, 'install'], subjects) : undefined;

  // A package that a task names must survive autoremove. As in Ansible, the mark is not counted as a change.
  const kept = requests.map(({ name }) => installed.key(name)).filter((name) => automatic.has(name) && installed.version(name));
  if (kept.length > 0 && !task.check) {
    const { rc, stderr } = await runTool(host, sh`apt-mark manual -- ${kept}`);
    if (rc !== 0) task.warn(`Could not mark ${kept.join(', ')} as manually installed: ${stderr.trim()}`);
  }
  return done;
}
