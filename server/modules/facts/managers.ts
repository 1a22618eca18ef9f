import { sh } from '../../transport/sh.ts';
import { has } from '../system/tools.ts';
import { distribution } from './distribution.ts';
import { UNAME, unameOf } from './platform.ts';
import type { Collector, Facts, Seen } from './probe.ts';
import { RELEASE_FILES } from './release.ts';

/** Outside the families of Debian and Red Hat, the first that exists decides. */
const PACKAGE_MANAGERS: readonly [path: string, name: string][] = [
  ['/usr/bin/swupd', 'swupd'],
  ['/usr/local/sbin/pkg', 'pkgng'],
  ['/usr/bin/xbps-install', 'xbps'],
  ['/usr/bin/emerge', 'portage'],
  ['/usr/sbin/pkg', 'pkgng'],
  ['/sbin/apk', 'apk'],
  ['/opt/homebrew/bin/brew', 'homebrew'],
  ['/usr/local/bin/brew', 'homebrew'],
  ['/opt/local/bin/port', 'macports'],
  ['/opt/local/bin/pkgin', 'pkgin'],
  ['/usr/pkg/bin/pkgin', 'pkgin'],
  ['/bin/opkg', 'opkg'],
  ['/usr/bin/pacman', 'pacman'],
  ['/usr/sbin/urpmi', 'urpmi'],
  ['/usr/bin/zypper', 'zypper'],
  ['/usr/bin/apt-get', 'apt'],
  ['/usr/bin/dnf5', 'dnf5'],
  ['/usr/bin/dnf-3', 'dnf'],
  ['/usr/bin/yum', 'dnf'],
  ['/usr/bin/rpm-ostree', 'atomic_container'],
];

const DNF = ['/usr/bin/dnf', '/usr/bin/microdnf'];

export const packageManager: Collector = {
  files: RELEASE_FILES,
  paths: [...PACKAGE_MANAGERS.map(([path]) => path), ...DNF, '/run/ostree-booted'],
  commands: () => ({
    ...UNAME,
    dnf5: sh`[ /usr/bin/dnf -ef /usr/bin/dnf5 ] || { ! [ -e /usr/bin/dnf ] && [ /usr/bin/microdnf -ef /usr/bin/dnf5 ]; } && echo dnf5`,
  }),
  facts: (seen, rules) => ({ pkg_mgr: packageManagerOf(seen, distribution.facts(seen, rules).os_family) }),
};

function packageManagerOf(seen: Seen, family: Facts[string]): string {
  if (family === 'Debian') return 'apt';
  if (family === 'OpenBSD') return 'openbsd_pkg';
  if (family === 'RedHat') {
    if (seen.exists('/run/ostree-booted')) return 'atomic_container';
    if (seen.exists(...DNF)) return seen.output('dnf5') || 'dnf';
    return seen.exists('/usr/bin/yum') ? 'yum' : 'unknown';
  }
  const [, name = 'unknown'] = PACKAGE_MANAGERS.find(([path]) => seen.exists(path)) ?? [];
  return name === 'apt' && family === 'Altlinux' ? 'apt_rpm' : name;
}

const INIT_NAMES = new Map([
  ['procd', 'openwrt_init'],
  ['runit-init', 'runit'],
  ['svscan', 'svc'],
  ['openrc-init', 'openrc'],
]);

export const serviceManager: Collector = {
  files: ['/proc/1/comm'],
  paths: [
    '/run/systemd/system',
    '/sbin/openrc',
    '/etc/init',
    '/sbin/initctl',
    '/etc/init.d',
    '/etc/dinit.d',
    '/etc/openwrt_release',
  ],
  commands: () => ({
    ...UNAME,
    init: sh`[ /sbin/init -ef /lib/systemd/systemd ] && echo systemd`,
  }),
  facts: (seen) => ({ service_mgr: serviceManagerOf(seen) }),
};

export const systemd: Collector = {
  commands: () => ({ systemd: sh`[ -d /run/systemd/system ] && ${has('systemctl')} && systemctl --version` }),
  facts(seen) {
    const [, version, features = ''] = /^\S+ (\d+).*\n?(.*)/.exec(seen.output('systemd')) ?? [];
    return { systemd: version === undefined ? undefined : { features, version: Number(version) } };
  },
};

function serviceManagerOf(seen: Seen): string {
  const first = seen.file('/proc/1/comm') ?? 'init';
  // `init` says nothing, and a shell is the first process of a container.
  if (first !== 'init' && !first.endsWith('sh')) return INIT_NAMES.get(first) ?? first;
  const { system } = unameOf(seen);
  if (system === 'Darwin') return 'launchd';
  if (/BSD$|^DragonFly$/.test(system)) return 'bsdinit';
  if (system === 'SunOS') return 'smf';
  if (system === 'AIX') return 'src';
  if (seen.exists('/etc/openwrt_release')) return 'openwrt_init';
  if (seen.exists('/run/systemd/system')) return 'systemd';
  if (seen.exists('/sbin/initctl') && seen.exists('/etc/init')) return 'upstart';
  if (seen.exists('/sbin/openrc')) return 'openrc';
  if (seen.output('init')) return 'systemd';
  if (seen.exists('/etc/init.d')) return 'sysvinit';
  return seen.exists('/etc/dinit.d') ? 'dinit' : 'service';
}
