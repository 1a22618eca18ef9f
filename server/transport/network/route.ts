import type { Settings } from '../../config/settings.ts';
import { InputError } from '../../values/errors.ts';
import { quote } from '../sh.ts';
import { type SshSettings, sshSettingsOf } from '../ssh/settings.ts';
import type { HostVariables } from '../types.ts';
import { type Configuration, flagVariable, textVariable } from '../variables.ts';

const LIBRARIES = ['libssh', 'paramiko'] as const;
type Library = (typeof LIBRARIES)[number];

/** What follows `ansible_ssh_` in a variable that the two libraries also have under their own names. */
const SHARED = /^ansible_ssh_(host|port|user|password|pass|private_key_file|host_key_checking|timeout)$/;

/** Their own options, as arguments of OpenSSH. */
const OPTIONS: readonly {
  name: string;
  argument: string;
  configured(settings: Settings): Partial<Record<Library, string>>;
}[] = [
  {
    name: 'proxy_command',
    argument: '-oProxyCommand=',
    configured: (settings) => ({ libssh: settings.libsshProxyCommand, paramiko: settings.paramikoProxyCommand }),
  },
  { name: 'config_file', argument: '-F', configured: (settings) => ({ libssh: settings.libsshConfigFile }) },
  {
    name: 'hostkeys',
    argument: '-oHostKeyAlgorithms=',
    configured: (settings) => ({ libssh: settings.libsshHostKeys }),
  },
  {
    name: 'key_exchange_algorithms',
    argument: '-oKexAlgorithms=',
    configured: (settings) => ({ libssh: settings.libsshKeyExchange }),
  },
];

/** The way to a device. Ansible reaches it by libssh or paramiko, whose variables and settings count here too. */
export function deviceSshSettingsOf(host: HostVariables, configuration: Configuration): SshSettings {
  const { settings } = configuration;
  const chosen = textVariable(host, 'ansible_network_cli_ssh_type') ?? settings.networkSshType;
  const libraries = LIBRARIES.filter((library) => library === chosen || !LIBRARIES.some((each) => each === chosen));
  const option = (name: string, configured: Partial<Record<Library, string>> = {}): string | undefined => {
    const values = libraries.map((library) => textVariable(host, `ansible_${library}_${name}`) ?? configured[library]);
    const [value, other] = new Set(values.filter(Boolean));
    if (other === undefined) return value;
    throw new InputError(`libssh and paramiko are each given another ${name} for ${host.name}`, {
      help: 'Choose one with ansible_network_cli_ssh_type.',
    });
  };
  const variable: HostVariables['variable'] = (name) => {
    const shared = SHARED.exec(name)?.[1];
    return (shared && option(shared)) ?? host.variable(name);
  };
  const ssh: SshSettings = {
    ...sshSettingsOf({ name: host.name, keywords: host.keywords, variable }, configuration),
    keyAlgorithms: option('publickey_algorithms', { libssh: settings.libsshKeyAlgorithms }),
  };
  const own = OPTIONS.flatMap(({ name, argument, configured }) => {
    const value = option(name, configured(settings));
    return value ? [quote(argument + value)] : [];
  });
  const sha2 = flagVariable(host, 'ansible_paramiko_use_rsa_sha2_algorithms') ?? settings.paramikoUsesRsaSha2;
  if (sha2 === false && libraries.includes('paramiko')) own.push(quote('-oHostKeyAlgorithms=-rsa-sha2-*'));
  return own.length === 0 ? ssh : { ...ssh, extraArgs: [ssh.extraArgs ?? [], own].flat().join(' ') };
}
