import { type Command, InvalidArgumentError, Option } from 'commander';
import { loadSettings } from '../config/load.ts';
import { expandPath } from '../config/paths.ts';
import type { Settings } from '../config/settings.ts';
import { emptyLimit, limitTerms } from '../inventory/limit.ts';
import { parseVaultId, vaultIdsOf } from '../project/vault.ts';
import type { Launch, LaunchSecrets } from '../workspace/launch.ts';
import { ifItLoads, InputError } from '../values/errors.ts';
import { ask } from './ask.ts';
import { printWarning } from './errors.ts';
import { askPassword, readPasswordFile } from './passwords.ts';

type SameInLaunch = Pick<
  Launch,
  | 'limit'
  | 'tags'
  | 'skipTags'
  | 'check'
  | 'diff'
  | 'forks'
  | 'startAtTask'
  | 'step'
  | 'holdOnFailure'
  | 'forceHandlers'
  | 'runOwedHandlers'
  | 'flushCache'
  | 'connection'
  | 'user'
  | 'timeout'
  | 'sshCommonArgs'
  | 'sshExtraArgs'
  | 'become'
  | 'becomeMethod'
  | 'becomeUser'
>;

/** The flags as commander gives them. */
export interface LaunchOptions extends SameInLaunch {
  inventory?: string[];
  extraVars?: string[];
  verbose?: number;
  modulePath?: string[];
  vaultId?: string[];
  vaultPasswordFile?: string[];
  askVaultPassword?: boolean;
  privateKey?: string;
  scpExtraArgs?: string;
  sftpExtraArgs?: string;
  askPass?: boolean;
  connectionPasswordFile?: string;
  askBecomePass?: boolean;
  becomePasswordFile?: string;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectTags(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((tag) => tag.trim())];
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value.trim()) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}

/** The flags that decide which hosts and variables there are. */
export function addInventoryOptions(command: Command): Command {
  return command
    .optionsGroup('Hosts and variables:')
    .option(
      '-i, --inventory <source>',
      'an inventory file, folder or script, or hosts with commas; may be repeated',
      collect,
    )
    .option('-e, --extra-vars <vars>', 'key=value, YAML, JSON or @file; may be repeated', collect)
    .optionsGroup('Vault:')
    .addOption(new Option('-J, --ask-vault-password', 'ask for the vault password').conflicts('vaultPasswordFile'))
    .option('--vault-password-file <file>', 'a file or program that gives it; may be repeated', collect)
    .option('--vault-id <label@source>', 'a labelled password; the source may be "prompt"', collect)
    .optionsGroup('Options:');
}

/** The flags of ansible-playbook that decide what a run does. */
export function addLaunchOptions(command: Command): Command {
  return addHostOptions(command)
    .optionsGroup('What to run:')
    .option('-t, --tags <tags>', 'only tasks with one of these tags', collectTags)
    .option('--skip-tags <tags>', 'leave out tasks with one of these tags', collectTags)
    .option('--start-at-task <name>', 'start at the first task whose name matches')
    .optionsGroup('How to run:')
    .option('--step', 'ask before each task')
    .option('--hold-on-failure', 'when a task fails, ask whether to retry, continue or fail')
    .option('--force-handlers', 'run notified handlers on hosts that failed too')
    .option('--run-owed-handlers', 'run the handlers that earlier runs left owing, without asking')
    .optionsGroup('Options:');
}

/** The flags that ansible-playbook and ansible share. */
export function addHostOptions(command: Command): Command {
  return addInventoryOptions(command)
    .optionsGroup('What to run:')
    .option('-l, --limit <pattern>', 'only the hosts that match this too')
    .option('-M, --module-path <folders>', 'further folders with modules, separated by colons', collect)
    .optionsGroup('How to run:')
    .option('-C, --check', 'change nothing, and report what would change')
    .option('-D, --diff', 'show how files change')
    .option('-f, --forks <number>', 'how many hosts work at once', wholeNumber(1))
    .option('-v, --verbose', 'print more; may be repeated', (_: string, level: number = 0) => level + 1)
    .option('--flush-cache', 'forget cached facts first')
    .optionsGroup('Connection:')
    .option('-c, --connection <type>', 'the connection of hosts that set none')
    .option('-u, --user <name>', 'the user to sign in as')
    .option('-T, --timeout <seconds>', 'how long to wait for a connection', wholeNumber(0))
    .option('--private-key <file>', 'the key to sign in with')
    .option('--ssh-common-args <args>', 'options as for ssh')
    .option('--ssh-extra-args <args>', 'further options as for ssh')
    .addOption(new Option('--scp-extra-args <args>').hideHelp())
    .addOption(new Option('--sftp-extra-args <args>').hideHelp())
    .addOption(new Option('-k, --ask-pass', 'ask for the connection password').conflicts('connectionPasswordFile'))
    .option('--connection-password-file <file>', 'a file or program that gives it')
    .optionsGroup('Privilege escalation:')
    .option('-b, --become', 'run tasks as another user')
    .option('--become-method <method>', 'how to become that user, such as sudo or su')
    .option('--become-user <name>', 'the user to become')
    .addOption(new Option('-K, --ask-become-pass', 'ask for the password to become').conflicts('becomePasswordFile'))
    .option('--become-password-file <file>', 'a file or program that gives it')
    .optionsGroup('Options:');
}

export interface LaunchRequest {
  launch: Launch;
  secrets: LaunchSecrets;
  settings: Settings;
}

/** Turns flags into a launch, and asks for passwords. Without `connects`, only those of Vault are asked for. */
export async function readLaunch(
  playbooks: string[],
  options: LaunchOptions,
  { connects = true } = {},
): Promise<LaunchRequest> {
  const directory = process.cwd();
  // The workspace reads the settings again, and reports their warnings.
  const settings = loadSettings({ directory, env: process.env, warn: () => {} });
  if (options.scpExtraArgs || options.sftpExtraArgs) {
    printWarning('--scp-extra-args and --sftp-extra-args have no effect: files travel over the SSH connection itself.');
  }
  const vaultIds = vaultIdsOf(options, settings);
  const { limit } = options;
  const launch: Launch = {
    directory,
    playbooks,
    inventory: options.inventory ?? [],
    extraVarArguments: options.extraVars,
    limit,
    // A resumed or continued run must not follow a file that was emptied or rewritten since, as a retry file is.
    limitTerms: limit ? ifItLoads(() => limitTerms(limit, directory)) : undefined,
    tags: options.tags,
    skipTags: options.skipTags,
    check: options.check,
    diff: options.diff,
    verbosity: options.verbose && options.verbose + settings.verbosity,
    forks: options.forks,
    startAtTask: options.startAtTask,
    step: options.step,
    holdOnFailure: options.holdOnFailure,
    forceHandlers: options.forceHandlers,
    runOwedHandlers: options.runOwedHandlers,
    flushCache: options.flushCache,
    modulePaths: options.modulePath?.flatMap((folders) => folders.split(':')).map((folder) => expandPath(folder)),
    vaultIds: vaultIds.filter((id) => !parseVaultId(id).prompts),
    connection: options.connection,
    user: options.user,
    timeout: options.timeout,
    privateKeyFile: options.privateKey,
    sshCommonArgs: options.sshCommonArgs,
    sshExtraArgs: options.sshExtraArgs,
    become: options.become,
    becomeMethod: options.becomeMethod,
    becomeUser: options.becomeUser,
  };
  if (limit && launch.limitTerms?.length === 0 && connects && !options.check) await confirmEmptyLimit(limit, playbooks);
  const passwords = connects ? await readHostPasswords(options, settings, directory) : {};
  const vaultPasswords = await askVaultPasswords([...settings.vaultIdentities, ...vaultIds]);
  return { launch, secrets: { ...passwords, vaultPasswords }, settings };
}

async function readHostPasswords(
  options: LaunchOptions,
  settings: Settings,
  directory: string,
): Promise<LaunchSecrets> {
  const fromFile = async (file: string | undefined): Promise<string | undefined> =>
    file && readPasswordFile(file, directory);
  const asks = options.askPass || settings.askPass;
  const connectionPassword = asks
    ? await askPassword('SSH password: ')
    : await fromFile(options.connectionPasswordFile ?? settings.connectionPasswordFile);
  const becomePassword =
    options.askBecomePass || settings.askBecomePass
      ? (await askPassword(`BECOME password${asks ? '[defaults to SSH password]' : ''}: `)) ||
        (asks ? connectionPassword : '')
      : await fromFile(options.becomePasswordFile ?? settings.becomePasswordFile);
  return { connectionPassword: connectionPassword || undefined, becomePassword: becomePassword || undefined };
}

/** Asks for the password of each vault id whose source is a prompt. */
async function askVaultPasswords(ids: readonly string[]): Promise<NonNullable<LaunchSecrets['vaultPasswords']>> {
  const passwords = [];
  for (const { label, prompts } of [...new Set(ids)].map(parseVaultId)) {
    if (!prompts) continue;
    const password = (await askPassword(`Vault password${label === 'default' ? '' : ` (${label})`}: `)).trim();
    if (password === '') throw new InputError('The vault password is empty.');
    passwords.push({ label, password });
  }
  return passwords;
}

/** Hardly anybody means an empty retry file to limit nothing. Only a script that runs a playbook gets that, as from Ansible. */
async function confirmEmptyLimit(limit: string, playbooks: readonly string[]): Promise<void> {
  if (!process.stdin.isTTY) {
    if (playbooks.length === 0) throw emptyLimit(limit);
    return;
  }
  const answer = await ask({ prompt: `The limit "${limit}" names no host. Run on all hosts? (y/N) ` });
  if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new InputError('Nothing was run.');
}
