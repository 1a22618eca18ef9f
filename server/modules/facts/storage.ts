import { lines, type Script, sh } from '../../transport/sh.ts';
import { int } from '../../values/model.ts';
import { printFileSystems, timeLimited } from '../shell/dialects.ts';
import { variable } from '../shell/words.ts';
import type { Collector, Facts, Seen } from './probe.ts';

const DEVICE_FILES =
  'size removable device/model device/vendor device/sas_address device/sas_device_handle device/serial */start */size';
const QUEUE_FILES = 'rotational scheduler logical_block_size discard_granularity discard_max_hw_bytes';

/** Of what is mounted from a device that matches the pattern. A dead server is given up after the time limit. */
function mountSizes(pattern: Script, seconds: number): Script {
  const [device, { name, word }, rest] = [variable(), variable(), variable()];
  return sh`set --; while read -r ${device.name} ${name} ${rest.name}; do
case ${device.word} in ${pattern}) case ${word} in *\\*) ${name}=$(printf ${word}) ;; esac; set -- "$@" ${word} ;; esac
done </proc/mounts
[ $# = 0 ] || ${timeLimited(seconds)} ${printFileSystems(sh`"$@"`)}`;
}

export const storage: Collector = {
  files: [
    '/proc/mounts',
    '/proc/self/mountinfo',
    ...DEVICE_FILES.split(' ').map((name) => `/sys/block/*/${name}`),
    ...QUEUE_FILES.split(' ').map((name) => `/sys/block/*/queue/${name}`),
  ],
  paths: ['/sys/block/*/holders/*', '/sys/block/*/*/holders/*'],
  commands: ({ seconds = 10 }) => ({
    // Servers are asked apart, so that a dead one does not cost the disks their sizes.
    mounts: lines(mountSizes(sh`/ | /[!/]*`, seconds), mountSizes(sh`//* | *:/*`, seconds)),
    links: sh`[ -d /dev/disk ] && ls -l /dev/disk/by-*/* /dev/mapper/*`,
  }),
  facts(seen) {
    const links = new DeviceLinks(seen);
    const names = seen.names(/^\/sys\/block\/([^/]+)\/size$/);
    return {
      devices: Object.fromEntries(names.map((name) => [name, device(name, seen, links)])),
      device_links: links.all(),
      mounts: mounts(seen, links),
    };
  },
};

const LINK_KINDS = { ids: 'disk/by-id', labels: 'disk/by-label', uuids: 'disk/by-uuid' };

class DeviceLinks {
  /** By folder, then by device. */
  private readonly links = new Map<string, Map<string, string[]>>();

  constructor(seen: Seen) {
    for (const [, folder = '', name = '', target = ''] of seen
      .output('links')
      .matchAll(/ \/dev\/(\S+)\/(\S+) -> \S*?([^/\s]+)$/gm)) {
      this.add(folder, target, name);
    }
    for (const pair of seen.names(/([^/]+\/holders\/[^/]+)$/)) {
      const [held = '', , holder = ''] = pair.split('/');
      this.add('masters', held, holder);
    }
  }

  of(name: string): Facts {
    return this.byKind((folder) => this.links.get(folder)?.get(name) ?? []);
  }

  all(): Facts {
    return this.byKind((folder) => Object.fromEntries(this.links.get(folder) ?? []));
  }

  holders(name: string): string[] {
    const masters = this.links.get('masters')?.get(name) ?? [];
    return masters
      .filter((master) => master.startsWith('dm-'))
      .map((master) => this.links.get('mapper')?.get(master)?.[0] ?? master);
  }

  worldWideName(name: string): string | undefined {
    return this.links
      .get(LINK_KINDS.ids)
      ?.get(name)
      ?.find((id) => id.startsWith('wwn-'))
      ?.slice('wwn-'.length);
  }

  uuid(path: string): string | undefined {
    const name = path.slice(path.lastIndexOf('/') + 1);
    const mapped = [...(this.links.get('mapper') ?? [])].find(([, names]) => names.includes(name))?.[0];
    return this.links.get(LINK_KINDS.uuids)?.get(mapped ?? name)?.[0];
  }

  private add(folder: string, target: string, name: string): void {
    const devices = this.links.get(folder) ?? new Map<string, string[]>();
    this.links.set(folder, devices.set(target, [...(devices.get(target) ?? []), name]));
  }

  private byKind(value: (folder: string) => Facts[string]): Facts {
    return Object.fromEntries(
      Object.entries({ ...LINK_KINDS, masters: 'masters' }).map(([kind, folder]) => [kind, value(folder)]),
    );
  }
}

function readableSize(bytes: number): string {
  const power = Math.min(6, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(2)} ${['Bytes', 'KB', 'MB', 'GB', 'TB', 'PB', 'EB'][power]}`;
}

function device(name: string, seen: Seen, links: DeviceLinks): Facts {
  const read = (file: string): string | null => seen.file(`/sys/block/${name}/${file}`) ?? null;
  const sectorsize = read('queue/logical_block_size') ?? '512';
  // sysfs counts in units of 512 bytes, whatever the device's own sectors are.
  const extent = (file: string, unit: number): Facts => {
    const bytes = Number(read(file)) * 512;
    return { sectors: Math.floor(bytes / unit), size: readableSize(bytes) };
  };
  const partition = (part: string): Facts => ({
    ...extent(`${part}/size`, 512),
    sectorsize: 512,
    start: read(`${part}/start`),
    uuid: links.uuid(part) ?? null,
    links: links.of(part),
    holders: links.holders(part),
  });
  const parts = seen.names(new RegExp(`^/sys/block/${name.replace(/\W/g, '\\$&')}/([^/]+)/start$`));
  return {
    ...extent('size', Number(sectorsize)),
    sectorsize,
    virtual: 1,
    links: links.of(name),
    ...Object.fromEntries(
      ['vendor', 'model', 'sas_address', 'sas_device_handle'].map((key) => [key, read(`device/${key}`)]),
    ),
    removable: read('removable'),
    serial: read('device/serial') ?? undefined,
    wwn: links.worldWideName(name),
    support_discard: read('queue/discard_max_hw_bytes') === '0' ? '0' : read('queue/discard_granularity'),
    rotational: read('queue/rotational'),
    scheduler_mode: /\[(.+)\]/.exec(read('queue/scheduler') ?? '')?.[1] ?? '',
    partitions: Object.fromEntries(parts.map((part) => [part, partition(part)])),
    host: '',
    holders: links.holders(name),
  };
}

function mounts(seen: Seen, links: DeviceLinks): Facts[] {
  const sizes = new Map<string, Facts>();
  for (const [, numbers = '', mount = ''] of seen.output('mounts').matchAll(/^((?:\d+ ){6})(.*)$/gm)) {
    const [unit = 0n, block = 0n, total = 0n, free = 0n, inodes = 0n, freeInodes = 0n] = numbers
      .trim()
      .split(' ')
      .map(BigInt);
    sizes.set(mount, {
      size_total: int(unit * total),
      size_available: int(unit * free),
      block_size: int(block),
      block_total: int(total),
      block_available: int(free),
      block_used: int(total - free),
      inode_total: int(inodes),
      inode_available: int(freeInodes),
      inode_used: int(inodes - freeInodes),
    });
  }
  const unescaped = (field: string): string =>
    field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  const rows = (path: string): string[][] =>
    seen
      .file(path)
      ?.split('\n')
      .map((line) => line.split(' ').map(unescaped)) ?? [];
  // What is mounted there is a folder of its file system, not the root.
  const bound = new Set(rows('/proc/self/mountinfo').flatMap(([, , , root, mount]) => (root === '/' ? [] : mount)));
  const byPlace = new Map<string, Facts>();
  for (const [device = '', mount = '', fstype, given = '', dump, passno] of rows('/proc/mounts')) {
    if (!/^\/|:\//.test(device) || fstype === 'none') continue;
    const options = bound.has(mount) && !given.includes('bind') ? `${given},bind` : given;
    const numbers = { dump: Number(dump), passno: Number(passno), ...sizes.get(mount) };
    byPlace.set(mount, { mount, device, fstype, options, ...numbers, uuid: links.uuid(device) ?? 'N/A' });
  }
  return [...byPlace.values()];
}
