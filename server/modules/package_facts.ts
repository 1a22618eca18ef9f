import { lines, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { type Plain, toValue } from '../values/convert.ts';
import { Dict } from '../values/model.ts';
import { installedPackages } from './apt/installed.ts';
import { defineModule, done } from './define.ts';
import { ask, outputOf } from './shell/ask.ts';
import { runSteps } from './shell/steps.ts';
import { has, nonEmptyLines } from './system/tools.ts';
import { NotNative, type TaskContext } from './types.ts';

type Package = { name: string } & Record<string, Plain>;

const READERS = new Map<string, (host: Host, task: TaskContext) => Promise<Package[]>>([
  ['apt', debianPackages],
  ['rpm', rpmPackages],
]);

const PROGRAMS = {
  apt: 'dpkg-query',
  rpm: 'rpm',
  apk: 'apk',
  pacman: 'pacman',
  pkg: 'pkg',
  pkg_info: 'pkg_info',
  portage: 'qlist',
};
const FIND_MANAGERS = lines(Object.entries(PROGRAMS).map(([name, program]) => sh`${has(program)} && echo ${name}`));

export default defineModule({
  options: {
    manager: { type: 'strings', default: ['auto'] },
    strategy: { type: 'str', choices: ['first', 'all'], default: 'first' },
  },
  repeatable: true,
  async decide({ manager, strategy }, host, task) {
    const available = nonEmptyLines((await ask(host, outputOf(FIND_MANAGERS)))[0]);
    const named = manager.map((name) => name.toLowerCase().replace(/^(dnf5?|yum|zypper)$/, 'rpm'));
    const packages = new Map<string, Package[]>();
    for (const name of new Set(named.flatMap((each) => (each === 'auto' ? available : each)))) {
      const read = READERS.get(name);
      if (!read) throw new NotNative(`the packages of ${name} are not native`);
      if (!available.includes(name)) continue;
      for (const found of await read(host, task))
        packages.set(found.name, [...(packages.get(found.name) ?? []), found]);
      if (strategy === 'first' && packages.size > 0) break;
    }
    if (packages.size === 0) throw new NotNative('the host has no packages of apt or rpm');
    const facts = Dict.of({ packages: new Dict([...packages].map(([name, all]) => [name, toValue(all)])) });
    return done({ effects: [{ type: 'facts', facts }] });
  },
});

/** The `Origin` of the first source that offers each installed version. */
export function originsOf(sources: string, policies: string): Map<string, string> {
  const bySource = new Map(
    [...sources.matchAll(/^ *-?\d+ (.+)\n +release (?:.*,)?o=([^,\n]*)/gm)].map(([, source, origin]) => [
      source,
      origin,
    ]),
  );
  const origins = new Map<string, string>();
  for (const block of policies.split(/^(?=\S)/m)) {
    const source = /^ \*\*\* .*\n +-?\d+ (.+)/m.exec(block)?.[1];
    origins.set(block.slice(0, block.indexOf(':\n')), bySource.get(source) ?? '');
  }
  return origins;
}

async function debianPackages(host: Host): Promise<Package[]> {
  const [installed, sources, policies] = await ask(
    host,
    installedPackages(),
    outputOf(sh`apt-cache policy`),
    outputOf(sh`dpkg-query -W -f '\${Package}:\${Architecture}\n' | xargs apt-cache policy`),
  );
  const origins = originsOf(sources, policies);
  return [...installed.entries].flatMap(([name, { status, version, architecture, section }]) =>
    status === 'config-files'
      ? []
      : { name, version, arch: architecture, category: section, origin: origins.get(name) ?? '', source: 'apt' },
  );
}

async function rpmPackages(host: Host, task: TaskContext): Promise<Package[]> {
  const listing = await runSteps(host, 'list the packages', [
    sh`LC_ALL=C rpm -qa --qf '%{NAME} %{VERSION} %{RELEASE} %{EPOCH} %{ARCH}\n'`,
  ]);
  return nonEmptyLines(listing.toString()).map((line) => {
    // From 2.20, Ansible gives every field as text, and a missing one as Python prints it.
    const [name = '', version, release, epoch, arch] = line.replaceAll('(none)', 'None').split(' ');
    const found = { name, version, release, epoch, arch, source: 'rpm' };
    if (task.settings.ansible.rules.rpmFactsAreText) return found;
    return { ...found, epoch: epoch === 'None' ? null : Number(epoch), arch: arch === 'None' ? null : arch };
  });
}
