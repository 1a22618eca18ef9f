import { bsdHardware } from './bsd.ts';
import { unameOf } from './platform.ts';
import { type Collector, type Facts, fieldsOf, type Seen } from './probe.ts';
import { storage } from './storage.ts';
import { lvm } from './volumes.ts';

const DMI = '/sys/devices/virtual/dmi/id';

const FIRMWARE_FIELDS = [
  ...['date', 'vendor', 'version'].map((field) => `bios_${field}`),
  ...['asset_tag', 'name', 'serial', 'vendor', 'version'].map((field) => `board_${field}`),
  ...['asset_tag', 'serial', 'vendor', 'version'].map((field) => `chassis_${field}`),
  ...['name', 'serial', 'uuid', 'version'].map((field) => `product_${field}`),
];

/** SMBIOS chassis types, from 1. */
const FORM_FACTORS = `Other,Unknown,Desktop,Low Profile Desktop,Pizza Box,Mini Tower,Tower,Portable,Laptop,Notebook,
Hand Held,Docking Station,All In One,Sub Notebook,Space-saving,Lunch Box,Main Server Chassis,Expansion Chassis,
Sub Chassis,Bus Expansion Chassis,Peripheral Chassis,RAID Chassis,Rack Mount Chassis,Sealed-case PC,Multi-system,
CompactPCI,AdvancedTCA,Blade,Blade Enclosure,Tablet,Convertible,Detachable,IoT Gateway,Embedded PC,Mini PC,
Stick PC`.split(/,\n?/);

export const hardware: Collector = {
  files: [
    ...['cpuinfo', 'meminfo', 'uptime', 'self/status'].map((name) => `/proc/${name}`),
    ...[...FIRMWARE_FIELDS, 'sys_vendor', 'chassis_type'].map((name) => `${DMI}/${name}`),
    ...(storage.files ?? []),
  ],
  paths: storage.paths,
  commands: (asked) => ({ ...storage.commands?.(asked), ...lvm.commands?.(asked), ...bsdHardware.commands?.(asked) }),
  facts(seen, rules) {
    if (unameOf(seen).system !== 'Linux') return bsdHardware.facts(seen, rules);
    const chassis = seen.file(`${DMI}/chassis_type`);
    const uptime = seen.file('/proc/uptime');
    return {
      ...processors(seen),
      ...memory(seen),
      ...Object.fromEntries(FIRMWARE_FIELDS.map((name) => [name, seen.file(`${DMI}/${name}`) ?? 'NA'])),
      system_vendor: seen.file(`${DMI}/sys_vendor`) ?? 'NA',
      form_factor: FORM_FACTORS[Number(chassis) - 1] ?? 'NA',
      uptime_seconds: uptime === undefined ? undefined : Number.parseInt(uptime, 10),
      ...storage.facts(seen, rules),
      ...lvm.facts(seen, rules),
    };
  },
};

function processors(seen: Seen): Facts {
  const text = seen.file('/proc/cpuinfo');
  if (text === undefined) return {};
  const values = (key: string): string[] =>
    [...text.matchAll(new RegExp(`^(?:${key})[ \\t]*:(.*)`, 'gm'))].map(([, value = '']) => value.trim());
  const number = (key: string): number | undefined => Number(values(key)[0]) || undefined;
  const mainframe = number('# processors');
  const listed = mainframe ?? values('processor').length;
  const sockets = mainframe ? 1 : new Set(values('physical id')).size || listed;
  const threadsOfMainframe = (number('max thread id') ?? 0) + 1;
  const cores = mainframe ? Math.round(mainframe / threadsOfMainframe) : (number('cpu cores') ?? 1);
  const threads = mainframe ? threadsOfMainframe : Math.max(1, Math.round((number('siblings') ?? 1) / cores));
  const allowed = fieldsOf(seen.file('/proc/self/status'), ':').get('Cpus_allowed_list')?.split(',');
  const usable = allowed?.reduce((count, range) => {
    const [from = 0, to = from] = range.split('-').map(Number);
    return count + to - from + 1;
  }, 0);
  return {
    processor: values('[Pp]rocessor|vendor_id|Vendor|cpu|model name'),
    processor_count: sockets,
    processor_cores: cores,
    processor_threads_per_core: threads,
    // As in Ansible, this is not the number of those listed where cores differ in their threads.
    processor_vcpus: sockets * cores * threads,
    processor_nproc: Math.min(usable ?? listed, listed),
    flags: values('flags').at(-1)?.split(/\s+/),
  };
}

function memory(seen: Seen): Facts {
  const fields = fieldsOf(seen.file('/proc/meminfo'), ':');
  if (fields.size === 0) return {};
  const megabytes = (name: string): number => Math.floor(Number.parseInt(fields.get(name) ?? '0', 10) / 1024);
  const [total, free] = [megabytes('MemTotal'), megabytes('MemFree')];
  const [swapTotal, swapFree] = [megabytes('SwapTotal'), megabytes('SwapFree')];
  const available = free + megabytes('Cached') + megabytes('Buffers');
  return {
    memtotal_mb: total,
    memfree_mb: free,
    swaptotal_mb: swapTotal,
    swapfree_mb: swapFree,
    memory_mb: {
      real: { total, used: total - free, free },
      nocache: { free: available, used: total - available },
      swap: { total: swapTotal, free: swapFree, used: swapTotal - swapFree, cached: megabytes('SwapCached') },
    },
  };
}
