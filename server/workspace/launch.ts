import { dirname, resolve } from 'node:path';
import type { Json } from '../../shared/json.ts';
import type { Settings } from '../config/settings.ts';
import type { AdHocTask } from '../playbook/types.ts';
import type { ConnectionOptions } from '../transport/variables.ts';

/** All that decides what a run does, apart from secrets. It is plain JSON, so that a run can be queued and resumed. */
export interface Launch extends ConnectionOptions {
  /** Absolute. Relative paths below start here, and `ansible.cfg` is looked for here. */
  directory: string;
  /** Empty where the launch is `adHoc`. */
  playbooks: string[];
  adHoc?: AdHocTask;
  /** Stands for the playbook's folder where there is no playbook. */
  playbookDir?: string;
  /** A step for a host with another type of connection fails, since it might run on the controller. */
  onlyConnection?: 'ssh' | 'network_cli';
  /** Empty for the configured default. */
  inventory: string[];
  /** As given to `-e`: `key=value`, YAML, JSON or `@file`. They are written by the operator, and may hold templates. */
  extraVarArguments?: string[];
  /** From the API: data, never templates. */
  extraVars?: Record<string, Json>;
  /** The `-e` arguments of `playhead continue`, which go over both. */
  laterVarArguments?: string[];
  /** Those of `extraVars` that are secret, whatever their names. */
  secretVariables?: string[];
  /** The saved launch that it was started from, and those of `extraVars` that were its inputs. */
  savedLaunch?: string;
  inputs?: string[];
  /** Why, in the words of whoever launched it. */
  note?: string;
  /** The branch or tag that was asked for. */
  ref?: string;
  /** The run whose commit and inputs it took. */
  promotes?: string;
  limit?: string;
  /** The terms of a terminal's limit, as its `@file`s had them at launch. Only here does an empty list mean all hosts. */
  limitTerms?: string[];
  tags?: string[];
  skipTags?: string[];
  check?: boolean;
  diff?: boolean;
  verbosity?: number;
  forks?: number;
  startAtTask?: string;
  step?: boolean;
  holdOnFailure?: boolean;
  forceHandlers?: boolean;
  runOwedHandlers?: boolean;
  concurrent?: boolean;
  workerLabel?: string;
  flushCache?: boolean;
  modulePaths?: string[];
  /** `label@source` or a source, as given to `--vault-id` and `--vault-password-file`; prompts are in the secrets. */
  vaultIds?: string[];
  /** Names of stored credentials of the run's project. */
  credentials?: string[];
  secondPerson?: boolean;
  /** Set where `directory` is a checkout. */
  commit?: string;
  /** Set once the run has begun, so that a resume means the same. */
  ansibleVersion?: string;
  /** That of the run which it continues. */
  inheritedVersion?: string;
}

/** All that a machine needs to fetch a run's files. The address may hold a password. */
export interface Pin {
  repository: string;
  commit: string;
}

/** What was typed in or handed over at launch. It is never stored in the clear. */
export interface LaunchSecrets {
  vaultPasswords?: { label: string; password: string }[];
  connectionPassword?: string;
  becomePassword?: string;
  /** The text of a private key, for a stored credential. */
  privateKey?: string;
  passphrase?: string;
  /** Environment variables from stored credentials. That of a `file` holds the path of a file with this value. */
  variables?: { name: string; value: string; as: 'secret' | 'plain' | 'file' }[];
}

/** What a host with a local connection belongs to. In git each run has a folder of its own, so there it is the name. */
export function projectOfHosts({ directory, commit }: Launch, project: string): string {
  return commit === undefined ? directory : project;
}

export function playbookDirOf({ directory, playbooks: [first], playbookDir }: Launch, settings: Settings): string {
  if (first !== undefined) return dirname(resolve(directory, first));
  return resolve(directory, playbookDir ?? settings.playbookDir ?? '.');
}

/** The folders whose plugins count from the start. */
export function playbookFolders(launch: Launch, settings: Settings): string[] {
  if (launch.adHoc) return [playbookDirOf(launch, settings)];
  return [...new Set(launch.playbooks.map((playbook) => dirname(resolve(launch.directory, playbook))))];
}
