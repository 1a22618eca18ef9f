import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { ansibleVersion } from '../../server/config/versions.ts';
import { platform } from '../../server/modules/facts/platform.ts';
import { selinux } from '../../server/modules/facts/security.ts';
import { virtual } from '../../server/modules/facts/virtual.ts';
import { distribution } from '../../server/modules/facts/distribution.ts';
import { hardware } from '../../server/modules/facts/hardware.ts';
import { packageManager, systemd } from '../../server/modules/facts/managers.ts';
import { network } from '../../server/modules/facts/network.ts';
import { Seen } from '../../server/modules/facts/probe.ts';
import { storage } from '../../server/modules/facts/storage.ts';
import { lvm } from '../../server/modules/facts/volumes.ts';
import { accountEntry } from '../../server/modules/shell/dialects.ts';
import { gatherFacts } from '../support/command-behaviour.ts';
import { testHosts } from '../support/hosts.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';

const hosts = testHosts();
afterAll(hosts.close);

/** A host's answer, from its files and the outputs of commands. */
function seen(files, outputs = {}) {
  const text = Object.entries(files).map(([path, content]) => `==> ${path} <==\n${content}\n`);
  return new Seen(new Map(Object.entries({ uname: 'Linux a 6.1 #1 SMP x86_64', files: text.join('\n'), ...outputs })));
}

const { rules } = ansibleVersion('2.20');
const redHat = (text: string) => ({ '/etc/redhat-release': text });

test.each([
  ['NAME="Ubuntu"\nID=ubuntu\nVERSION_ID="24.04"\nVERSION_CODENAME=noble', {}, 'Ubuntu|Debian|24.04|24|noble'],
  [
    'NAME="Debian"\nID=debian\nVERSION_ID="12"\nVERSION_CODENAME=bookworm',
    { '/etc/debian_version': '12.5' },
    'Debian|Debian|12.5|12|bookworm',
  ],
  [
    'NAME="Debian"\nID=debian\nVERSION_CODENAME=forky',
    { '/etc/debian_version': 'forky/sid' },
    'Debian|Debian|forky/sid|forky/sid|forky',
  ],
  [
    'PRETTY_NAME="Raspbian GNU/Linux 10 (buster)"\nID=raspbian\nVERSION_ID="10"',
    { '/etc/debian_version': '10.9' },
    'Debian|Debian|10|10|buster',
  ],
  [
    'NAME="Linux Mint"\nID=linuxmint\nVERSION_ID="21.3"\nVERSION_CODENAME=virginia',
    {},
    'Linux Mint|Debian|21.3|21|virginia',
  ],
  ['NAME="LMDE"\nID=linuxmint\nVERSION_ID="6"\nVERSION_CODENAME=faye', {}, 'Linux Mint Debian Edition|Debian|6|6|faye'],
  [
    'NAME="Zorin OS"\nID=zorin\nID_LIKE=ubuntu\nVERSION_ID=17\nUBUNTU_CODENAME=jammy',
    {},
    'Zorin OS|Zorin OS|17|17|jammy',
  ],
  ['NAME="Other"\nID=other\nVERSION_ID=7', { '/etc/lsb-release': 'DISTRIB_ID=Ubuntu' }, 'Ubuntu|Debian|7|7|NA'],
  [
    'ID="rocky"\nVERSION="9.3 (Blue Onyx)"\nVERSION_ID="9.3"',
    redHat('Rocky Linux release 9.3'),
    'Rocky|RedHat|9.3|9|Blue Onyx',
  ],
  [
    'ID="rhel"\nVERSION="8.9 (Ootpa)"\nVERSION_ID="8.9"',
    redHat('Red Hat Enterprise Linux release 8.9'),
    'RedHat|RedHat|8.9|8|Ootpa',
  ],
  [
    'ID="ol"\nVERSION_ID="9.3"',
    { '/etc/oracle-release': 'Oracle Linux Server release 9.3', ...redHat('Red Hat release 9.3 (Plow)') },
    'OracleLinux|RedHat|9.3|9|NA',
  ],
  ['ID=centos\nVERSION="7 (Core)"\nVERSION_ID=7', redHat('CentOS Linux release 7.9.2009'), 'CentOS|RedHat|7.9|7|Core'],
  [undefined, redHat('CentOS release 6.10 (Final)'), 'CentOS|RedHat|6.10|6|Final'],
  ['ID=centos\nVERSION_ID=9', { '/etc/centos-release': 'CentOS Stream release 9' }, 'CentOS|RedHat|9|9|Stream'],
  [
    'ID=fedora\nVERSION="40 (Server Edition)"\nVERSION_ID=40\nVERSION_CODENAME=""',
    redHat('Fedora release 40 (Forty)'),
    'Fedora|RedHat|40|40|',
  ],
  ['NAME="Amazon Linux"\nID="amzn"\nVERSION_ID="2023"', {}, 'Amazon|RedHat|2023|2023|NA'],
  ['NAME="Kylin Linux Advanced Server"\nID=kylin\nVERSION_ID=V10', {}, 'Kylin Linux Advanced Server|RedHat|V10|V10|NA'],
  ['ID=alpine\nVERSION_ID=3.20.1', { '/etc/alpine-release': '3.20.1' }, 'Alpine|Alpine|3.20.1|3|NA'],
  ['ID=endeavouros\nBUILD_ID=rolling', { '/etc/arch-release': '' }, 'Archlinux|Archlinux|NA|NA|NA'],
  ['NAME="openSUSE Leap"\nID="opensuse-leap"\nVERSION_ID="15.6"', {}, 'openSUSE Leap|Suse|15.6|15|6'],
  ['NAME="openSUSE Tumbleweed"\nVERSION_ID="20240823"', {}, 'openSUSE Tumbleweed|Suse|20240823|20240823|'],
  ['NAME="SLES"\nID_LIKE=suse\nVERSION_ID="16"\nVARIANT_ID="server-sap"', {}, 'SLES_SAP|Suse|16|16|0'],
  ['NAME="Flatcar Container Linux"\nID=flatcar\nVERSION_ID=4081.2.0', {}, 'Flatcar|Flatcar|4081.2.0|4081|NA'],
  ['NAME="VMware Photon OS"\nID=photon\nVERSION_ID=5.0', {}, 'VMware Photon OS|VMware Photon OS|5.0|5|NA'],
  [undefined, {}, 'OtherLinux|OtherLinux|NA|NA|NA'],
])('os-release %j with %j', (release, files, expected) => {
  const facts = distribution.facts(seen({ ...(release && { '/etc/os-release': release }), ...files }), rules);
  const names = [
    'distribution',
    'os_family',
    ...['version', 'major_version', 'release'].map((name) => `distribution_${name}`),
  ];
  expect(names.map((name) => facts[name]).join('|')).toBe(expected);
});

test.each([
  ['2.14', '', '12'],
  ['2.14', '/usr/lib/python3/dist-packages/distro', '12.5'],
  ['2.15', '', '12.5'],
  ['2.20', '/usr/lib/python3/dist-packages/distro.py', '12'],
])("under %s, Debian's version on a host with %j is %s", (version, paths, expected) => {
  const files = { '/etc/os-release': 'NAME=Debian\nID=debian\nVERSION_ID=12', '/etc/debian_version': '12.5' };
  const facts = distribution.facts(seen(files, { paths }), ansibleVersion(version).rules);
  expect(facts.distribution_version).toBe(expected);
});

test.each([
  [{ '/etc/os-release': 'NAME=Debian' }, { paths: '/usr/bin/dnf\n/usr/bin/apt-get' }, 'apt'],
  [redHat('Fedora release 40'), { paths: '/usr/bin/dnf\n/usr/bin/dnf5' }, 'dnf'],
  [redHat('Fedora release 41'), { paths: '/usr/bin/dnf\n/usr/bin/dnf5', dnf5: 'dnf5' }, 'dnf5'],
  [redHat('CentOS Linux release 7'), { paths: '/usr/bin/yum' }, 'yum'],
  [{ '/etc/altlinux-release': 'ALT Server 10' }, { paths: '/usr/bin/apt-get' }, 'apt_rpm'],
  [{ '/etc/arch-release': '' }, { paths: '/usr/bin/dnf-3\n/usr/bin/pacman' }, 'pacman'],
])('the package manager of %j with %j is %s', (files, outputs, expected) => {
  expect(packageManager.facts(seen(files, outputs), rules)).toEqual({ pkg_mgr: expected });
});

test('a 64-bit kernel under a 32-bit system', () => {
  const bits = (paths: string) => platform.facts(seen({}, { uname: 'Linux pi 6.6 #1 aarch64', paths })).userspace_bits;
  expect(bits('/lib/ld-linux-armhf.so.3')).toBe('32');
  expect(bits('/lib/ld-linux-armhf.so.3\n/lib/ld-linux-aarch64.so.1')).toBe('64');
});

test('the processors of a mainframe, and of one whose cores differ', () => {
  const facts = (text: string) => hardware.facts(seen({ '/proc/cpuinfo': text }));
  expect(facts('# processors    : 4\nmax thread id   : 1\nprocessor 0: version = FF')).toMatchObject({
    processor_cores: 2,
    processor_vcpus: 4,
  });
  const mixed = Array.from(
    { length: 20 },
    (_, at) => `processor\t: ${at}\nphysical id\t: 0\nsiblings\t: 20\ncpu cores\t: 14\n`,
  );
  expect(facts(mixed.join('\n'))).toMatchObject({ processor_count: 1, processor_vcpus: 14, processor_nproc: 20 });
});

test.each([
  [{ '/sys/devices/virtual/dmi/id/bios_vendor': 'Linode' }, 'kvm guest'],
  [{ '/sys/devices/virtual/dmi/id/sys_vendor': 'Vultr', '/proc/modules': 'virtio 16384 0' }, 'kvm guest'],
  [{ '/sys/devices/virtual/dmi/id/sys_vendor': 'Hetzner', '/proc/modules': 'kvm 16384 0' }, 'kvm host'],
])('the virtualization of %j', (files, expected) => {
  const facts = virtual.facts(seen(files));
  expect(`${facts.virtualization_type} ${facts.virtualization_role}`).toBe(expected);
});

test('a host without ip has no network facts, and one without libselinux says so', () => {
  expect(network.facts(seen({ '/sys/class/net/eth0/mtu': '1500' }))).toEqual({});
  expect(selinux.facts(seen({})).selinux).toEqual({ status: 'Missing selinux Python library' });
  expect(selinux.facts(seen({}, { paths: '/lib64/libselinux.so.1' })).selinux).toEqual({ status: 'disabled' });
});

test('secondary addresses, aliases and names with a dash', () => {
  const addresses = [
    '2: br-0    inet 10.0.0.5/22 metric 100 brd 10.0.3.255 scope global dynamic br-0\\       valid_lft 3sec',
    '2: br-0    inet 10.0.0.6/22 scope global secondary br-0\\       valid_lft forever',
    '2: br-0    inet 10.0.0.7/22 scope global secondary br-0:1\\       valid_lft forever',
    '2: br-0    inet 10.9.0.1/32 scope global br-0:vip\\       valid_lft forever',
  ].join('\n');
  const links = '/sys/class/net/br-0/device virtio0\n/sys/class/net/br-0/device/driver/module virtio_net';
  const route4 = '192.0.2.1 via 10.0.0.1 dev br-0 src 10.0.0.5 uid 0';
  const facts = network.facts(seen({ '/sys/class/net/br-0/mtu': '9000' }, { addresses, route4, hardware: links }));
  expect(Object.keys(facts.default_ipv4).slice(-4)).toEqual(['macaddress', 'mtu', 'type', 'alias']);
  expect(facts).toMatchObject({
    br_0: {
      ipv4: { broadcast: '10.0.3.255', netmask: '255.255.252.0' },
      ipv4_secondaries: [{ address: '10.0.0.6' }, { address: '10.0.0.7' }],
      pciid: 'virtio0',
      module: 'virtio_net',
    },
    br_0_1: { ipv4_secondaries: [{ address: '10.0.0.7' }] },
    br_0_vip: { ipv4: { address: '10.9.0.1' } },
    default_ipv4: { interface: 'br-0', gateway: '10.0.0.1', network: '10.0.0.0', mtu: 9000 },
    default_ipv6: {},
  });
});

test('a bond, with and without a primary, and its members', () => {
  const under = (folder: string, files: Record<string, string>) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`/sys/class/net/${folder}/${name}`, text]));
  const common = { miimon: '100', lacp_rate: 'slow 0', all_slaves_active: '0' };
  const files = {
    ...Object.fromEntries(['bond0', 'bond1', 'eth0'].map((name) => [`/sys/class/net/${name}/mtu`, '1500'])),
    ...under('bond0/bonding', { ...common, mode: 'active-backup 1', slaves: 'eth0 eth1', primary: 'eth0' }),
    ...under('bond1/bonding', { ...common, mode: '802.3ad 4', slaves: '', primary: '' }),
    ...under('eth0', { type: '1', 'bonding_slave/perm_hwaddr': '02:00:00:00:00:01' }),
  };
  const { bond0, bond1, eth0 } = network.facts(seen(files, { route4: '' }));
  expect(bond0).toMatchObject({
    type: 'bonding',
    mode: 'active-backup',
    slaves: ['eth0', 'eth1'],
    miimon: '100',
    lacp_rate: 'slow',
    primary: 'eth0',
    all_slaves_active: false,
  });
  expect(bond1).toMatchObject({ mode: '802.3ad', slaves: [], primary: undefined, all_slaves_active: undefined });
  expect(eth0).toMatchObject({ type: 'ether', perm_macaddress: '02:00:00:00:00:01' });
});

test('each volume group has its own volumes, also where two have one name', () => {
  const outputs = {
    lvm: 'known',
    vgs: '  data,20.00,5.00,2,1\n  empty,1.00,1.00,0,1\n  system,10.00,0,1,1\n',
    lvs: '  db,12.00,data\n  root,3.00,data\n  root,10.00,system\n',
    pvs: '  /dev/sdb,20.00,5.00,data\n  /dev/sdd,2.00,2.00,\n',
  };
  expect(lvm.facts(seen({}, outputs)).lvm).toEqual({
    vgs: {
      data: {
        size_g: '20.00',
        free_g: '5.00',
        num_lvs: '2',
        num_pvs: '1',
        lvs: { db: { size_g: '12.00' }, root: { size_g: '3.00' } },
      },
      empty: { size_g: '1.00', free_g: '1.00', num_lvs: '0', num_pvs: '1', lvs: {} },
      system: { size_g: '10.00', free_g: '0', num_lvs: '1', num_pvs: '1', lvs: { root: { size_g: '10.00' } } },
    },
    lvs: { db: { size_g: '12.00', vg: 'data' }, root: { size_g: '10.00', vg: 'system' } },
    pvs: {
      '/dev/sdb': { size_g: '20.00', free_g: '5.00', vg: 'data' },
      '/dev/sdd': { size_g: '2.00', free_g: '2.00', vg: '' },
    },
  });
  expect(lvm.facts(seen({}))).toEqual({ lvm: 'N/A' });
});

const MAC = 'Darwin mac.local 23.5.0 Darwin Kernel Version 23.5.0 arm64';

test('the addresses of a Mac, with a tunnel and an alias', () => {
  const ifconfig = `lo0: flags=8049<UP,LOOPBACK,RUNNING,MULTICAST> mtu 16384
\tinet 127.0.0.1 netmask 0xff000000
\tinet6 fe80::1%lo0 prefixlen 64 scopeid 0x1
stf0: flags=0<> mtu 1280
en0: flags=8863<UP,BROADCAST> mtu 1500
\tether 02:00:5e:10:00:01
\tinet 192.0.2.7 netmask 0xffffff00 broadcast 192.0.2.255
\tinet 192.0.2.8 netmask 0xffffffff broadcast 192.0.2.8
\tinet6 2001:db8::7 prefixlen 64 autoconf secured
\tstatus: active
utun3: flags=8051<UP,POINTOPOINT> mtu 1380
\tinet 10.8.0.2 --> 10.8.0.1 netmask 0xffffffff`;
  const default4 = '   route to: default\n    gateway: 192.0.2.1\n  interface: en0';
  expect(network.facts(seen({}, { uname: MAC, ifconfig, default4 }))).toMatchObject({
    interfaces: ['en0', 'lo0', 'stf0', 'utun3'],
    all_ipv4_addresses: ['192.0.2.7', '192.0.2.8', '10.8.0.2'],
    all_ipv6_addresses: ['2001:db8::7'],
    default_ipv4: { address: '192.0.2.7', netmask: '255.255.255.0', gateway: '192.0.2.1', mtu: '1500', type: 'ether' },
    lo0: { type: 'loopback', ipv4: [{ network: '127.0.0.0', broadcast: '127.255.255.255' }] },
    stf0: { flags: [], ipv4: [], macaddress: 'unknown' },
  });
});

test('the processors and memory of a Mac and of FreeBSD, and none of an unknown system', () => {
  const sysctl = `hw.ncpu: 4\nhw.logicalcpu: 10\nhw.memsize: 17179869184\nkern.boottime: { sec = 1000, usec = 5 } Thu
vm.stats.vm.v_page_size: 4096\nvm.stats.vm.v_page_count: 2031234\nnow: 1060`;
  const facts = (uname: string) => hardware.facts(seen({}, { uname, sysctl }));
  expect(facts(MAC)).toMatchObject({ processor_vcpus: '10', memtotal_mb: 16_384, uptime_seconds: 60 });
  expect(facts('FreeBSD a 14.1 GENERIC amd64')).toMatchObject({ processor_count: '4', memtotal_mb: 7934 });
  expect(facts('SunOS a 5.11 illumos i86pc')).toEqual({});
});

test("a Mac's accounts come from its directory service", async () => {
  const folder = writeProject({
    getent: '#!/bin/sh\nexit 127',
    dscacheutil: `#!/bin/sh
case "$*" in
'-q user -a name ann') printf 'name: ann\\npassword: ********\\nuid: 501\\ngid: 20\\ndir: /Users/ann\\nshell: /bin/zsh\\ngecos: Ann B\\n\\n';;
'-q group -a name crew') printf 'name: crew\\npassword: *\\ngid: 80\\nusers: root ann \\n\\nname: crew\\ngid: 81\\n\\n';;
esac`,
  });
  const environment = { PATH: `${folder}:${process.env.PATH}`, LOGNAME: 'ann' };
  const host = hosts.open({ ansible_connection: 'local' }, { environment });
  expect(await gatherFacts(host, { gather_subset: '!all,!min,user' })).toMatchObject({
    ansible_user_id: 'ann',
    ansible_user_uid: 501,
    ansible_user_gecos: 'Ann B',
    ansible_user_dir: '/Users/ann',
  });
  const entry = async (table: 'passwd' | 'group', name: string) =>
    String((await host.run(accountEntry(table, name))).stdout);
  expect(await entry('group', 'crew')).toBe('crew:*:80:root,ann\n');
  expect(await entry('passwd', 'root')).toMatch(/^root:.*:0:0:/);
  expect(await entry('passwd', 'nobody-yet')).toBe('');
});

test('partitions, mapped devices and mount points with spaces', () => {
  const files = {
    '/proc/mounts': 'proc /proc proc rw 0 0\n/dev/mapper/vg-data /srv/my\\040data xfs rw 0 0',
    '/sys/block/sda/size': '41943040',
    '/sys/block/sda/sda1/start': '2048',
    '/sys/block/sda/sda1/size': '1048576',
  };
  const outputs = {
    paths: '/sys/block/sda/sda1/holders/dm-0',
    mounts: '4096 4096 100 25 10 4 /srv/my data',
    links:
      'l 1 root root 9 Jan 1 /dev/disk/by-uuid/ab-12 -> ../../dm-0\nl 1 root root 7 Jan 1 /dev/mapper/vg-data -> ../dm-0',
  };
  expect(storage.facts(seen(files, outputs))).toMatchObject({
    mounts: [{ mount: '/srv/my data', size_total: 409_600, size_available: 102_400, uuid: 'ab-12' }],
    devices: { sda: { size: '20.00 GB', partitions: { sda1: { size: '512.00 MB', holders: ['vg-data'] } } } },
  });
});

test('a mount point is listed once, and a bind mount says so', () => {
  const files = {
    '/proc/mounts': '/dev/sda1 / ext4 rw 0 0\n/dev/sda1 /mnt/twice ext4 ro 0 0\n/dev/sda1 /mnt/twice ext4 rw 0 0',
    '/proc/self/mountinfo': '20 1 8:1 / / rw\n21 20 8:1 /srv /mnt/twice ro\n22 21 8:1 /srv /mnt/twice rw',
  };
  expect(storage.facts(seen(files)).mounts).toMatchObject([
    { mount: '/', options: 'rw' },
    { mount: '/mnt/twice', options: 'rw,bind' },
  ]);
});

test("systemd's version and features are a fact only where it runs", () => {
  const answer = seen({}, { systemd: 'systemd 252 (252.39-1~deb12u1)\n+PAM +AUDIT -GNUTLS' });
  expect(systemd.facts(answer)).toEqual({ systemd: { version: 252, features: '+PAM +AUDIT -GNUTLS' } });
  expect(systemd.facts(seen({}))).toEqual({});
});

test('local facts with a BOM and CRLF are read, and broken ones say so', async () => {
  const fact_path = mkdtempSync(join(tmpdir(), 'playhead façts '));
  onTestFinished(() => rmSync(fact_path, { recursive: true }));
  writeFileSync(join(fact_path, 'ini.fact'), '\ufeff[App]\r\n\r\nTier : gold \r\n');
  writeFileSync(join(fact_path, 'json.fact'), '\ufeff{"size": 3}\r\n');
  writeFileSync(join(fact_path, 'broken.fact'), '{"size": ');
  writeFileSync(join(fact_path, 'failing.fact'), '#!/bin/sh\necho {}; exit 1', { mode: 0o755 });
  writeFileSync(join(fact_path, 'refers.fact'), '[a]\nbase=/srv\npath=%(base)s/5%%\n');
  writeFileSync(join(fact_path, 'data.fact'), 'echo {}\n', { mode: 0o755 });
  const args = { fact_path, gather_subset: '!min,local', filter: 'local' };
  const warn = vi.fn();
  expect(await gatherFacts(hosts.open({ ansible_connection: 'local' }), args, { warn })).toEqual({
    ansible_local: {
      ini: { App: { tier: 'gold' } },
      json: { size: 3 },
      refers: { a: { base: '/srv', path: '/srv/5%' } },
      data: expect.stringContaining('Failure executing'),
      broken: expect.stringContaining('error loading facts'),
      failing: expect.stringContaining('Failure executing'),
    },
  });
  expect(warn.mock.calls.map(([message]) => /\w+(?=\.fact)/.exec(message)?.[0])).toEqual(['broken', 'data', 'failing']);
});

test.skipIf(lacks('python3'))("the facts about the system's Python are what that Python says of itself", async () => {
  const facts = await gatherFacts(hosts.open({ ansible_connection: 'local' }), { gather_subset: '!all,!min,python' });
  const code = `import json, ssl, sys
print(json.dumps(dict(version_info=sys.version_info, executable=sys.executable, type=sys.implementation.name, has_sslcontext=hasattr(ssl, "SSLContext"))))`;
  const said = execFileSync(facts.ansible_python.executable, ['-c', code], { encoding: 'utf8' });
  expect(facts.ansible_python).toMatchObject(JSON.parse(said));
});
