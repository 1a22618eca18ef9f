import { ModuleFailure } from '../types.ts';
import { distribution } from './distribution.ts';
import { hardware } from './hardware.ts';
import { local } from './local.ts';
import { packageManager, serviceManager, systemd } from './managers.ts';
import { dns, network } from './network.ts';
import { cmdline, dateTime, env, loadavg, lsb, platform, user } from './platform.ts';
import { python, pythonVersion } from './python.ts';
import type { Collector } from './probe.ts';
import { apparmor, capabilities, chroot, fips, selinux, sshKeys } from './security.ts';
import { virtual } from './virtual.ts';
import { fibreChannel, iscsi, nvme } from './volumes.ts';

interface Subset {
  /** Undefined where only Ansible's own module gathers it. */
  collector: Collector | undefined;
  /** Its name, then the names of facts that also select it. */
  names: string[];
  minimal: boolean;
}

function subsets(minimal: boolean, table: [Collector | undefined, string][]): Subset[] {
  return table.map(([collector, names]) => ({ collector, names: names.split(' '), minimal }));
}

const SUBSETS = [
  ...subsets(true, [
    [platform, 'platform system kernel kernel_version machine architecture machine_id python_version'],
    [distribution, 'distribution distribution_version distribution_release distribution_major_version os_family'],
    [
      user,
      'user user_id user_uid user_gid user_gecos user_dir user_shell real_user_id effective_user_id effective_group_ids',
    ],
    [
      sshKeys,
      'ssh_pub_keys ssh_host_pub_keys ssh_host_key_dsa_public ssh_host_key_rsa_public ssh_host_key_ecdsa_public ssh_host_key_ed25519_public',
    ],
    [capabilities, 'caps system_capabilities system_capabilities_enforced'],
    [python, 'python'],
    [apparmor, 'apparmor'],
    [cmdline, 'cmdline'],
    [dateTime, 'date_time'],
    [dns, 'dns'],
    [env, 'env'],
    [fips, 'fips'],
    [local, 'local'],
    [lsb, 'lsb'],
    [packageManager, 'pkg_mgr'],
    [selinux, 'selinux'],
    [serviceManager, 'service_mgr'],
  ]),
  ...subsets(false, [
    [hardware, 'hardware processor processor_cores processor_count mounts devices'],
    [network, 'network interfaces default_ipv4 default_ipv6 all_ipv4_addresses all_ipv6_addresses'],
    [virtual, 'virtual virtualization_type virtualization_role virtualization_tech_guest virtualization_tech_host'],
    [chroot, 'chroot is_chroot'],
    [loadavg, 'loadavg'],
    [systemd, 'systemd'],
    [iscsi, 'iscsi'],
    [nvme, 'nvme'],
    [fibreChannel, 'fibre_channel_wwn'],
    ...['facter', 'ohai'].map((name): [undefined, string] => [undefined, name]),
  ]),
];

/** The collectors that `gather_subset` selects, and the subsets that it names and only Ansible has. */
export function selectSubsets(terms: readonly string[]): { collectors: Collector[]; foreign: string[] } {
  const named = (name: string): Subset[] => SUBSETS.filter(({ names }) => names.includes(name));
  const wanted = terms.filter((term) => !term.startsWith('!'));
  const unknown = wanted.find((term) => term !== 'all' && term !== 'min' && named(term).length === 0);
  if (unknown !== undefined) {
    const allowed = ['all', 'min', ...SUBSETS.map(({ names }) => names[0])].sort().join(', ');
    throw new ModuleFailure(`Bad subset '${unknown}' in gather_subset. Choose from: ${allowed}`);
  }
  const explicit = wanted.flatMap(named);
  const all = terms.includes('all') && !terms.includes('!all');
  // `!min` takes away the names of the minimal subsets, and `all` still selects them by those of their facts.
  const byDefault = ({ minimal, names }: Subset): boolean =>
    !terms.includes(`!${names[0]}`) && (minimal ? !terms.includes('!min') || (all && names.length > 1) : all);
  const collectors = SUBSETS.filter((subset) => explicit.includes(subset) || byDefault(subset)).flatMap(
    ({ collector }) => collector ?? [],
  );
  // Ansible gathers what these depend on too, and playbooks rely on it.
  const needed = new Set([
    ...(collectors.some((each) => [hardware, network, serviceManager].includes(each)) ? [platform] : []),
    ...(collectors.some((each) => [network, packageManager, serviceManager].includes(each)) ? [distribution] : []),
    ...collectors,
  ]);
  if (needed.has(platform)) needed.add(pythonVersion);
  return {
    collectors: [...needed],
    foreign: explicit.filter(({ collector }) => !collector).flatMap(({ names }) => names),
  };
}
