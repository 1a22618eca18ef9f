import type { Collector } from './probe.ts';

const DMI = '/sys/devices/virtual/dmi/id';
const IDENTITY = ['product_name', 'sys_vendor', 'bios_vendor', 'product_family'].map((name) => `${DMI}/${name}`);

/** What the firmware of a guest says of itself. The first that matches names it. */
const FIRMWARE: readonly [pattern: RegExp, name: string][] = [
  [/^oVirt$/m, 'oVirt'],
  [/^RHV$/m, 'RHV'],
  [/^RHEV Hypervisor$/m, 'RHEV'],
  [/^VMware/m, 'VMware'],
  [/^OpenStack/m, 'openstack'],
  [/^Xen$/m, 'xen'],
  [/^innotek GmbH$/m, 'virtualbox'],
  [/^KubeVirt$/m, 'KubeVirt'],
  [/^(?:KVM|Bochs|AHV|Amazon EC2|DigitalOcean|Google|Hetzner|Scaleway|Nutanix|QEMU)/m, 'kvm'],
  [/^Virtual Machine\nMicrosoft Corporation/m, 'VirtualPC'],
  [/^Parallels/m, 'parallels'],
];

const HOST_MODULES = new Map([
  ['kvm', 'kvm'],
  ['vboxdrv', 'virtualbox'],
]);

export const virtual: Collector = {
  files: [
    ...IDENTITY,
    '/proc/1/cgroup',
    '/proc/1/environ',
    '/run/systemd/container',
    '/proc/xen/capabilities',
    '/proc/cpuinfo',
    '/proc/modules',
  ],
  paths: ['/.dockerenv', '/run/.containerenv', '/proc/vz', '/proc/bc', '/proc/xen', '/dev/kvm'],
  facts(seen) {
    const cgroup = seen.file('/proc/1/cgroup') ?? '';
    const declared = /(?:^|\0)container=([^\0]+)/.exec(seen.file('/proc/1/environ') ?? '')?.[1];
    const containers = [
      /\/docker(?:\/|-[\da-f]+\.scope)/.test(cgroup) && 'docker',
      /\/lxc\/|\/machine\.slice\/machine-lxc/.test(cgroup) && 'lxc',
      cgroup.includes('/system.slice/containerd.service') && 'containerd',
      declared && (['lxc', 'podman'].includes(declared) ? declared : 'container'),
      seen.exists('/proc/vz') && !seen.exists('/proc/bc') && 'openvz',
      seen.file('/run/systemd/container'),
      seen.exists('/.dockerenv') && 'docker',
      seen.exists('/run/.containerenv') && 'podman',
    ].filter((name) => typeof name === 'string');
    const firmware = IDENTITY.map((path) => seen.file(path) ?? '').join('\n');
    const xenHost = seen.file('/proc/xen/capabilities')?.includes('control_d') ?? false;
    const cpu = seen.file('/proc/cpuinfo') ?? '';
    const machines = [
      seen.exists('/proc/xen') && !xenHost && 'xen',
      FIRMWARE.find(([pattern]) => pattern.test(firmware))?.[1],
      /^model name.*(?:QEMU Virtual CPU|Common KVM)/m.test(cpu) && 'kvm',
    ].filter((name) => typeof name === 'string');
    const modules = seen.file('/proc/modules')?.match(/^\S+/gm) ?? [];
    const guest = [...new Set([...containers, ...(containers.length > 0 ? ['container'] : []), ...machines])];
    const host = new Set(modules.flatMap((name) => HOST_MODULES.get(name) ?? []));
    if (xenHost) host.add('xen');
    if (seen.exists('/dev/kvm')) host.add('kvm');
    return {
      virtualization_type: guest[0] ?? [...host][0] ?? 'NA',
      virtualization_role: guest.length > 0 ? 'guest' : host.size > 0 ? 'host' : 'NA',
      virtualization_tech_guest: guest,
      virtualization_tech_host: [...host],
    };
  },
};
