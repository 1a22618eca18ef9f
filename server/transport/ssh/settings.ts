import { InputError } from '../../values/errors.ts';
import type { HostVariables } from '../types.ts';
import { type Configuration, flagVariable, numberVariable, textVariable } from '../variables.ts';

/** All that Ansible's variables, keywords and settings say about reaching a host. `~/.ssh/config` comes later. */
export interface SshSettings {
  address: string;
  port: number | undefined;
  user: string | undefined;
  password: string | undefined;
  keyFile: string | undefined;
  keyText: string | undefined;
  passphrase: string | undefined;
  pkcs11Provider: string | undefined;
  /** The only algorithms that a key may sign by, as a list with commas. */
  keyAlgorithms?: string;
  /** As the option IdentityAgent. */
  agent: string | undefined;
  hostKeyChecking: boolean;
  timeout: number;
  retries: number;
  executable: string | undefined;
  args: string | undefined;
  commonArgs: string | undefined;
  extraArgs: string | undefined;
}

export function sshSettingsOf(request: HostVariables, { settings, defaults }: Configuration): SshSettings {
  const text = (name: string): string | undefined => textVariable(request, `ansible_ssh_${name}`);
  const either = (name: string): string | undefined => textVariable(request, `ansible_ssh_${name}`, `ansible_${name}`);
  const port =
    numberVariable(request, 'ansible_ssh_port', 'ansible_port') ?? request.keywords.port ?? settings.remotePort;
  if (port !== undefined && !(port > 0 && port < 65536)) {
    throw new InputError(`the SSH port of ${request.name} must be from 1 to 65535, not ${port}`);
  }
  return {
    address: either('host') || request.name,
    port,
    user: (either('user') ?? request.keywords.remoteUser ?? defaults.user ?? settings.remoteUser) || undefined,
    password:
      (textVariable(request, 'ansible_ssh_password', 'ansible_ssh_pass', 'ansible_password') ??
        defaults.connectionPassword) ||
      undefined,
    keyFile: (either('private_key_file') ?? defaults.privateKeyFile ?? settings.privateKeyFile) || undefined,
    keyText: either('private_key') ?? defaults.privateKey ?? settings.privateKey,
    passphrase: either('private_key_passphrase') ?? defaults.passphrase ?? settings.privateKeyPassphrase,
    pkcs11Provider: (text('pkcs11_provider') ?? settings.pkcs11Provider) || undefined,
    agent: agentOf(settings.sshAgent),
    hostKeyChecking:
      flagVariable(request, 'ansible_ssh_host_key_checking', 'ansible_host_key_checking') ?? settings.hostKeyChecking,
    timeout: numberVariable(request, 'ansible_ssh_timeout', 'ansible_timeout') ?? defaults.timeout ?? settings.timeout,
    retries: numberVariable(request, 'ansible_ssh_retries') ?? settings.sshRetries,
    executable: text('executable') ?? settings.sshExecutable,
    args: text('args') ?? settings.sshArgs,
    commonArgs: text('common_args') ?? defaults.sshCommonArgs ?? settings.sshCommonArgs,
    extraArgs: text('extra_args') ?? defaults.sshExtraArgs ?? settings.sshExtraArgs,
  };
}

/** With `auto` Ansible starts an empty agent for keys given as text, which Playhead uses without one. */
function agentOf(setting: string | undefined): string | undefined {
  if (setting === 'auto') return 'none';
  return setting === 'none' || setting === 'inherit' ? undefined : setting;
}
