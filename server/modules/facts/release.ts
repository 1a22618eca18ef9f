import { fieldsOf, type Rules, type Seen } from './probe.ts';

export const OS_RELEASE = '/etc/os-release';

export const RELEASE_FILES = ['/etc/*[-_]release', '/etc/*[-_]version', '/usr/lib/os-release'];

/** Files with such a name that describe something else than the system, or not in one line. */
const NO_BANNER = /^\/etc\/(?:(?:os|lsb|oem|system|plesk|iredmail|board)-release|(?:debian|ec2)_version)$/;

/** Ansible prefers a host's own copy of the library that reads Debian's version. That of Debian 11 is one file. */
export const DISTRO_LIBRARY = {
  old: '/usr/lib/python3/dist-packages/distro.py',
  current: '/usr/lib/python3/dist-packages/distro',
};

/** What a Linux host says of its release, whichever distribution it is. */
export interface Release {
  id: string;
  fields: ReadonlyMap<string, string>;
  version: string | undefined;
  codename: string | undefined;
}

export function releaseOf(seen: Seen, rules: Rules): Release {
  const fields = fieldsOf(seen.file(OS_RELEASE) ?? seen.file('/usr/lib/os-release'), '=');
  const lsb = fieldsOf(seen.output('lsb'), ':');
  const own = seen
    .names(/^(\/etc\/\w+[-_](?:release|version))$/)
    .sort()
    .find((path) => !NO_BANNER.test(path) && seen.file(path));
  const id = (fields.get('ID') ?? lsb.get('Distributor ID') ?? own?.match(/(\w+)[-_]/)?.[1] ?? '').toLowerCase();
  const banner = bannerOf(own && seen.file(own));
  const readsPoint =
    seen.exists(DISTRO_LIBRARY.current) || (rules.debianPointRelease && !seen.exists(DISTRO_LIBRARY.old));
  const likeDebian = [id, ...(fields.get('ID_LIKE')?.split(' ') ?? [])].includes('debian');
  const versions = [
    fields.get('VERSION_ID'),
    lsb.get('Release'),
    banner.version,
    bannerOf(fields.get('PRETTY_NAME')).version,
    likeDebian && readsPoint ? seen.file('/etc/debian_version') : undefined,
  ].filter((each): each is string => Boolean(each));
  // These two leave the point release out of os-release.
  if (id === 'debian' || id === 'centos')
    versions.sort((one, other) => other.split('.').length - one.split('.').length);
  const inVersion = /\((\D+)\)|, *(\D+)/.exec(fields.get('VERSION') ?? '');
  return {
    id,
    fields,
    version: id === 'centos' ? versions[0]?.split('.', 2).join('.') : versions[0],
    codename:
      fields.get('VERSION_CODENAME') ??
      fields.get('UBUNTU_CODENAME') ??
      (id === 'ubuntu' ? lsb.get('Codename') : undefined) ??
      (inVersion?.slice(1).join('') || lsb.get('Codename') || banner.codename),
  };
}

/** Of a line such as `Rocky Linux release 9.3 (Blue Onyx)`. */
function bannerOf(text = ''): { version?: string; codename?: string } {
  const [line = ''] = text.slice(0, 200).split('\n');
  const [, version, codename] = /^.+?(\d[\d.+a-z-]*)(?: LTS)? *(?:\((.*)\)[^)]*)?$/.exec(line.trim()) ?? [];
  return { version, codename };
}
