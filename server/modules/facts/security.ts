import { sh } from '../../transport/sh.ts';
import { has, SYSTEM_PATH } from '../system/tools.ts';
import { type Collector, type Facts, fieldsOf } from './probe.ts';

export const selinux: Collector = {
  paths: ['/lib64', '/lib', '/usr/lib', '/lib/*-linux-*'].map((folder) => `${folder}/libselinux.so.1`),
  files: ['/sys/fs/selinux/enforce', '/sys/fs/selinux/policyvers', '/etc/selinux/config'],
  facts(seen) {
    const enforce = seen.file('/sys/fs/selinux/enforce');
    if (!enforce && seen.names(/(libselinux)/).length === 0)
      return { selinux_python_present: false, selinux: { status: 'Missing selinux Python library' } };
    const config = fieldsOf(seen.file('/etc/selinux/config'), '=');
    const enabled = {
      status: 'enabled',
      policyvers: Number(seen.file('/sys/fs/selinux/policyvers') ?? 0),
      config_mode: config.get('SELINUX')?.toLowerCase() ?? 'unknown',
      mode: enforce === '1' ? 'enforcing' : 'permissive',
      type: config.get('SELINUXTYPE') ?? 'unknown',
    };
    return { selinux_python_present: true, selinux: enforce && config.size > 0 ? enabled : { status: 'disabled' } };
  },
};

export const apparmor: Collector = {
  paths: ['/sys/kernel/security/apparmor'],
  facts: (seen) => ({ apparmor: { status: seen.exists('/sys/kernel/security/apparmor') ? 'enabled' : 'disabled' } }),
};

export const fips: Collector = {
  files: ['/proc/sys/crypto/fips_enabled'],
  facts: (seen) => ({ fips: seen.file('/proc/sys/crypto/fips_enabled') === '1' }),
};

export const capabilities: Collector = {
  commands: () => ({ capsh: sh`(${SYSTEM_PATH}; ${has('capsh')} && exec capsh --print)` }),
  facts(seen) {
    const current = fieldsOf(seen.output('capsh'), ':').get('Current');
    if (current === undefined) return { system_capabilities_enforced: 'N/A', system_capabilities: 'N/A' };
    const all = current === '=ep';
    const names = all ? [] : (current.split('=')[1] ?? '').split(',').map((name) => name.trim());
    return { system_capabilities_enforced: all ? 'False' : 'True', system_capabilities: names };
  },
};

const KEY_TYPES = ['dsa', 'rsa', 'ecdsa', 'ed25519'];

export const sshKeys: Collector = {
  files: KEY_TYPES.map((type) => `/etc/ssh/ssh_host_${type}_key.pub`),
  facts(seen) {
    const facts: Facts = {};
    for (const type of KEY_TYPES) {
      const [name, key] = seen.file(`/etc/ssh/ssh_host_${type}_key.pub`)?.split(/\s+/) ?? [];
      facts[`ssh_host_key_${type}_public`] = key;
      facts[`ssh_host_key_${type}_public_keytype`] = name;
    }
    return facts;
  },
};

export const chroot: Collector = {
  commands: () => ({
    chroot: sh`[ -n "$debian_chroot" ] || { [ -e /proc/1/root/. ] && ! [ / -ef /proc/1/root/. ]; } && echo yes`,
  }),
  facts: (seen) => ({ is_chroot: seen.output('chroot') === 'yes' }),
};
