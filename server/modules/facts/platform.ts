import { lines, type Script, sh } from '../../transport/sh.ts';
import { Float } from '../../values/model.ts';
import { accountEntry, PRINT_ENVIRONMENT, printTime } from '../shell/dialects.ts';
import { has } from '../system/tools.ts';
import { type Collector, type Facts, fieldsOf, type Seen } from './probe.ts';

export const UNAME = { uname: sh`uname -snrvm` };

export const LSB = { lsb: sh`${has('lsb_release')} && lsb_release -a` };

export function unameOf(seen: Seen): Record<'system' | 'node' | 'release' | 'version' | 'machine', string> {
  const [, system = '', node = '', release = '', version = '', machine = ''] =
    /^(\S+) (\S*) (\S+) (.*) (\S+)$/s.exec(seen.output('uname')) ?? [];
  return { system, node, release, version, machine };
}

/** As Python's getfqdn: the names of the address that the host's name has. */
export const PRINT_NAMES = sh`set -f; set -- "$(uname -n)"; set -- $(getent ahostsv4 "$1" || getent hosts "$1"); set +f
if [ $# -gt 0 ]; then getent hosts "$1"; else echo - "$(hostname -f)"; fi`;

export function fqdnIn(printed: string): string | undefined {
  const names = printed.split('\n')[0]?.split(/\s+/).slice(1) ?? [];
  return names.find((name) => name.includes('.')) ?? names[0];
}

/** A 64-bit kernel may run a 32-bit system, as on many a Raspberry Pi. The loaders of programs tell. */
const LOADERS = {
  narrow: ['linux.so.2', 'linux.so.3', 'linux-armhf.so.3', 'musl-i386.so.1', 'musl-armhf.so.1'].map(
    (name) => `/lib/ld-${name}`,
  ),
  wide: ['/lib64', ...['linux-aarch64', 'musl-x86_64', 'musl-aarch64'].map((name) => `/lib/ld-${name}.so.1`)],
};

export const platform: Collector = {
  files: ['/var/lib/dbus/machine-id', '/etc/machine-id'],
  paths: Object.values(LOADERS).flat(),
  commands: () => ({
    ...UNAME,
    names: PRINT_NAMES,
  }),
  facts(seen) {
    const { system, node, release, version, machine } = unameOf(seen);
    const fqdn = fqdnIn(seen.output('names')) ?? node;
    const intel = /^(?:i[3-6]86|x86_64)$/.test(machine);
    const wide = /64|s390x/.test(machine) && (seen.exists(...LOADERS.wide) || !seen.exists(...LOADERS.narrow));
    return {
      system,
      kernel: release,
      kernel_version: version,
      machine,
      architecture: intel && machine !== 'x86_64' ? 'i386' : machine,
      userspace_architecture: intel ? (wide ? 'x86_64' : 'i386') : undefined,
      userspace_bits: wide ? '64' : '32',
      fqdn,
      hostname: node.split('.')[0],
      nodename: node,
      domain: fqdn.split('.').slice(1).join('.'),
      machine_id: seen.file('/var/lib/dbus/machine-id') ?? seen.file('/etc/machine-id'),
    };
  },
};

function zoneIn(month: number): Script {
  return printTime(Date.UTC(new Date().getUTCFullYear(), month, 15) / 1000, '%z %Z');
}

/** Of January's and July's, the zone that is further ahead. */
function summerZone(seen: Seen): string | undefined {
  const zones = [...seen.output('seasons').matchAll(/^([+-]\d+) (.+)/gm)];
  return zones.sort(([, one], [, other]) => Number(other) - Number(one))[0]?.[2];
}

export const dateTime: Collector = {
  commands: () => ({ date: sh`date '+%s|%N|%Y|%m|%d|%H|%M|%S|%A|%w|%W|%Z|%z'`, seasons: lines([0, 6].map(zoneIn)) }),
  facts(seen) {
    const [epoch, nanoseconds = '', year, month, day, hour, minute, second, weekday, number, week, tz, offset] = seen
      .output('date')
      .split('|');
    if (!epoch) return {};
    // Only GNU's date knows %N.
    const micro = /^\d{9}$/.test(nanoseconds) ? nanoseconds.slice(0, 6) : '000000';
    const utc = new Date(Number(epoch) * 1000).toISOString().slice(0, 19);
    const basic = `${year}${month}${day}T${hour}${minute}${second}`;
    return {
      date_time: {
        ...{ year, month, weekday, weekday_number: number, weeknumber: week, day, hour, minute, second },
        epoch,
        epoch_int: epoch,
        date: `${year}-${month}-${day}`,
        time: `${hour}:${minute}:${second}`,
        iso8601_micro: `${utc}.${micro}Z`,
        iso8601: `${utc}Z`,
        iso8601_basic: basic + micro,
        iso8601_basic_short: basic,
        tz,
        tz_dst: summerZone(seen) ?? tz,
        tz_offset: offset,
      },
    };
  },
};

export const user: Collector = {
  files: ['/etc/passwd'],
  commands: () => ({ id: sh`id`, passwd: accountEntry('passwd', sh`"\${LOGNAME:-\${USER:-$(id -un)}}"`) }),
  facts(seen) {
    const id = (name: string): number | undefined => {
      const [, digits] = new RegExp(`\\b${name}=(\\d+)`).exec(seen.output('id')) ?? [];
      return digits === undefined ? undefined : Number(digits);
    };
    const entries = (seen.output('passwd') || (seen.file('/etc/passwd') ?? ''))
      .split('\n')
      .map((line) => line.split(':'));
    const own = entries.length === 1 ? entries[0] : entries.find((fields) => Number(fields[2]) === id('uid'));
    const [name, , uid = id('uid'), gid = id('gid'), gecos, home, shell] = own ?? [];
    return {
      user_id: name,
      user_uid: Number(uid),
      user_gid: Number(gid),
      user_gecos: gecos,
      user_dir: home,
      user_shell: shell,
      real_user_id: id('uid'),
      effective_user_id: id('euid') ?? id('uid'),
      real_group_id: id('gid'),
      effective_group_id: id('egid') ?? id('gid'),
    };
  },
};

export const env: Collector = {
  commands: () => ({ env: PRINT_ENVIRONMENT }),
  facts(seen) {
    const text = seen.raw('env');
    const entries = text.includes('\0') ? text.split('\0') : text.trimEnd().split(/\n(?=\w+=)/);
    const pairs = entries.filter((entry) => entry.includes('=')).map((entry) => entry.split(/=(.*)/s, 2));
    return { env: Object.fromEntries(pairs) };
  },
};

export const cmdline: Collector = {
  files: ['/proc/cmdline'],
  facts(seen) {
    const words = seen.file('/proc/cmdline')?.match(/(?:[^\s"]|"[^"]*")+/g);
    if (!words) return {};
    const all = new Map<string, (string | true)[]>();
    for (const word of words) {
      const [name = '', value = true] = word.split(/=(.*)/, 2);
      all.set(name, value === true ? [true] : [...(all.get(name) ?? []), value]);
    }
    const each = (choose: (values: (string | true)[]) => Facts[string]): Facts =>
      Object.fromEntries([...all].map(([name, values]) => [name, choose(values)]));
    return {
      cmdline: each((values) => values.at(-1)),
      proc_cmdline: each((values) => (values.length > 1 ? values : values[0])),
    };
  },
};

export const lsb: Collector = {
  files: ['/etc/lsb-release'],
  commands: () => LSB,
  facts(seen) {
    const printed = fieldsOf(seen.output('lsb'), ':');
    const written = fieldsOf(seen.file('/etc/lsb-release'), '=');
    const field = (name: string): string | undefined =>
      printed.get(name === 'ID' ? 'Distributor ID' : name) ?? written.get(`DISTRIB_${name.toUpperCase()}`);
    const release = field('Release');
    return {
      lsb: {
        id: field('ID'),
        description: field('Description'),
        release,
        codename: field('Codename'),
        major_release: release?.split('.')[0],
      },
    };
  },
};

export const loadavg: Collector = {
  files: ['/proc/loadavg'],
  facts(seen) {
    const [one, five, fifteen] =
      seen
        .file('/proc/loadavg')
        ?.split(' ')
        .map((text) => new Float(Number(text))) ?? [];
    return { loadavg: one && { '1m': one, '5m': five, '15m': fifteen } };
  },
};
