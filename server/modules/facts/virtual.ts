import type { Collector } from './probe.ts';

const DMI = '/sys/devices/virtual/dmi/id';
const IDENTITY = ['product_name', 'sys_vendor', 'bios_vendor', 'product_family'];

/** What the firmware of a guest says of itself, in lines of `field=value`. The first that matches names it. */
const FIRMWARE: readonly [pattern: RegExp, name: string][] = [
  [/^product_name=(?:KVM|KVM Server|Bochs|AHV|CloudStack KVM Hypervisor)$/m, 'kvm'],
  [/^sys_vendor=oVirt$/m, 'oVirt'],
  [/^product_family=RHV$/m, 'RHV'],
  [/^product_name=RHEV Hypervisor$/m, 'RHEV'],
  [/^product_name=VMware/m, 'VMware'],
  [/^product_name=OpenStack (?:Compute|Nova)$/m, 'openstack'],
  [/^bios_vendor=Xen$/m, 'xen'],
  [/^bios_vendor=innotek GmbH$/m, 'virtualbox'],
  [/^bios_vendor=(?:Amazon EC2|DigitalOcean|Hetzner|Linode)$/m, 'kvm'],
  [/^sys_vendor=(?:Amazon EC2|DigitalOcean|Google|Nutanix|QEMU|Scaleway)$/m, 'kvm'],
  [/^sys_vendor=KubeVirt$/m, 'KubeVirt'],
  [/^sys_vendor=Microsoft Corporation$/m, 'VirtualPC'],
  [/^sys_vendor=Parallels Software/m, 'parallels'],
  [/^sys_vendor=OpenStack Foundation$/m, 'openstack'],
  [/^product_name=BHYVE/m, 'bhyve'],
];

const HOST_MODULES = new Map([
  ['kvm', 'kvm'],
  ['vboxdrv', 'virtualbox'],
]);

export const virtual: Collector = {
  files: [
    ...IDENTITY.map((name) => `${DMI}/${name}`),
    '/proc/1/cgroup',
    '/proc/1/environ',
    '/run/systemd/container',
    '/proc/xen/capabilities',
    '/proc/cpuinfo',
    '/proc/modules',
  ],
  paths: ['/.dockerenv', '/proc/vz', '/proc/bc', '/proc/lve', '/proc/xen', '/dev/kvm'],
  facts(seen) {
    const cgroup = seen.file('/proc/1/cgroup') ?? '';
    const declared = /(?:^|\0)container=([^\0]+)/.exec(seen.file('/proc/1/environ') ?? '')?.[1];
    // CloudLinux has /proc/vz too.
    const openVz = seen.exists('/proc/vz') && !seen.exists('/proc/lve');
    const containers = [
      /\/docker(?:\/|-[\da-f]+\.scope)/.test(cgroup) && 'docker',
      /\/lxc\/|\/machine\.slice\/machine-lxc/.test(cgroup) && 'lxc',
      cgroup.includes('/system.slice/containerd.service') && 'containerd',
      declared && (['lxc', 'podman'].includes(declared) ? declared : 'container'),
      openVz && !seen.exists('/proc/bc') && 'openvz',
      seen.file('/run/systemd/container'),
      seen.exists('/.dockerenv') && 'docker',
    ].filter((name) => typeof name === 'string');
    const firmware = IDENTITY.map((name) => `${name}=${seen.file(`${DMI}/${name}`) ?? ''}`).join('\n');
    const xenHost = seen.file('/proc/xen/capabilities')?.includes('control_d') ?? false;
    const cpu = seen.file('/proc/cpuinfo') ?? '';
    const machines = [
      seen.exists('/proc/xen') && !xenHost && 'xen',
      ...FIRMWARE.map(([pattern, name]) => pattern.test(firmware) && name),
      /^model name.*QEMU Virtual CPU|^machine.*emulated by qemu/m.test(cpu) && 'kvm',
    ].filter((name) => typeof name === 'string');
    const modules: string[] = seen.file('/proc/modules')?.match(/^\S+/gm) ?? [];
    const guest = [...new Set([...containers, ...(containers.length > 0 ? ['container'] : []), ...machines])];
    const hosts = [
      openVz && seen.exists('/proc/bc') && 'openvz',
      xenHost && 'xen',
      ...[...HOST_MODULES].map(([module, name]) => modules.includes(module) && name),
    ].filter((name) => typeof name === 'string');
    // Clouds whose firmware is not listed are known by this driver.
    const virtio = modules.includes('virtio');
    const device = seen.exists('/dev/kvm');
    const [type, role] = [
      [guest[0], 'guest'],
      [hosts[0], 'host'],
      [virtio && 'kvm', 'guest'],
      [device && 'kvm', 'host'],
    ].find(([name]) => name) ?? ['NA', 'NA'];
    const host = new Set([...hosts, ...(virtio || device ? ['kvm'] : [])]);
    return {
      virtualization_type: type,
      virtualization_role: role,
      virtualization_tech_guest: guest,
      virtualization_tech_host: [...host],
    };
  },
};
