import type { Readable, Writable } from 'node:stream';
import { InputError } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { HostIdentity } from './identity.ts';
import type { Looking } from './looks.ts';
import type { Device } from './network/types.ts';
import type { Script } from './sh.ts';

export interface RunOptions {
  /**
   * Bytes for standard input. Without it the script reads nothing. The script starts only once all of it has arrived,
   * except for a stream to a script that is not isolated: that must check its size or checksum before using it.
   */
  stdin?: string | Buffer | Readable;
  /**
   * For commands that are not Playhead's own probes: they get private pipes and a process group, so that a daemon
   * or a `kill 0` cannot disturb the shell, and Cancel stops them with their children.
   */
  isolated?: boolean;
  /**
   * Shell words naming a program and its arguments. It is run isolated, in place of the script, unless the script
   * exits first. The script prepares for it (`cd`, variables for the words). This spares the host one `sh`.
   */
  program?: Script;
  /** It only looks at the host, and has no input. */
  changesNothing?: boolean;
  /** In place of the task's. */
  environment?: Readonly<Record<string, string>>;
  /** Leaves out the task's `become`. */
  asLoginUser?: boolean;
  /** Is given output while it arrives. */
  onOutput?(stream: 'stdout' | 'stderr', chunk: Buffer): void;
  /** Takes standard output of any size, in place of `RunResult.stdout`. It is not ended. */
  stdoutTo?: Writable;
}

export interface RunResult {
  rc: number;
  stdout: Buffer;
  stderr: Buffer;
  /** The number of the signal that ended it, where the host's shell tells. `rc` is then 128 more. */
  signal?: number;
}

export interface LastingShell {
  /** The processes that were left with it, and that end when it does. */
  readonly lodgers: Set<number>;
}

/**
 * A script that builds on what earlier ones left with a lasting shell, and so is written once that is chosen. `shell`
 * stands for it. The input travels inside the request, whatever its size, and output is awaited as an isolated script's.
 */
export type Errand = (shell: LastingShell) => { script: Script; stdin: Buffer };

/** A host as one task sees it: with that task's user, privilege and environment. It connects when first used. */
export interface Host {
  /** The inventory name; that of the delegate for a delegated task. */
  readonly name: string;
  /** `ssh`, `local` or `network_cli`. */
  readonly connection: string;
  /** `ansible_shell_executable`, where it is set. */
  readonly shell?: string;
  /** Only with `network_cli`, whose scripts run on the controller. */
  readonly device?: Device;
  /** Only where one of Ansible's connection plugins may make the connection. */
  readonly plugin?: ConnectionPlugin;
  /** Known without connecting. The implicit localhost has none. */
  readonly identity?: HostIdentity;
  /** Runs a POSIX shell script in a subshell, in one round trip. Throws `UnreachableError`, `BecomeError` or `IncompleteData`. */
  run(script: Script | Errand, options?: RunOptions): Promise<RunResult>;
  /** Runs a script once the task's commands have been stopped, although it was cancelled. The run's end waits for it. */
  tidy?(script: Script): void;
  /** Drops the connection. The next `run` opens a new one. */
  reset(): Promise<void>;
}

/** A connection that the bridge makes. All that could reach the host happens inside `use`. */
export interface ConnectionPlugin {
  /** Why native modules cannot reach the host. Undefined for a device, for which some can. */
  readonly need: string | undefined;
  use<T>(work: () => Promise<T>): Promise<T>;
  /** Says how to close a connection that outlives its task. The host's next `reset` does it. */
  onReset(close: () => Promise<void>): void;
}

/** The host cannot be reached, or the connection was lost. */
export class UnreachableError extends Error {
  constructor(
    message: string,
    /** The script had been sent, so it may have run. */
    readonly outcomeUnknown = false,
  ) {
    super(message);
  }
}

/** Input or output could not be kept whole. */
export class IncompleteData extends InputError {}

/** The host was reached, but privilege escalation failed. */
export class BecomeError extends Error {}

/** The program that escalates has said no, for another reason than the password. To Ansible, that is a result. */
export class BecomeDenied extends BecomeError {}

/** The connection keywords of a task, rendered. Variables such as `ansible_user` win over them. */
export interface ConnectionKeywords {
  connection?: string;
  remoteUser?: string;
  port?: number;
  become?: boolean;
  becomeUser?: string;
  becomeMethod?: string;
  becomeFlags?: string;
  becomeExe?: string;
}

/** All that says where a host is and how to sign in. */
export interface HostVariables {
  name: string;
  /** A rendered variable of that host, such as `ansible_host`. */
  variable(name: string): Value | undefined;
  keywords: ConnectionKeywords;
}

export interface HostRequest extends HostVariables {
  environment: Readonly<Record<string, string>>;
  /** Where commands of the local connection start: the playbook's folder. */
  directory?: string;
  /** Aborting it stops what runs on the host, and rejects `run` with the signal's reason. */
  signal: AbortSignal;
  /** For an item of a loop, whose questions may have been answered already. */
  looking?: Looking;
  /** Asks people about a key that `known_hosts` lacks. Missing where nobody can be asked. */
  confirmHostKey?(key: { address: string; type: string; fingerprint: string }): Promise<boolean>;
  /** Is told what the connection does, with the verbosity that shows it. Never a script or its output. */
  trace?(level: 3 | 4, text: string): void;
  /** Is asked each time before anything reaches the host by any connection. It may hold the step, or fail it by throwing. */
  admit?(): Promise<void> | undefined;
}

/** The connections of a run. */
export interface Hosts {
  /** Cheap: it is called for every task and host. Throws `InputError` for settings that make no sense. */
  open(request: HostRequest): Host;
  /** What `open` would give as `identity`, for a host that no task has reached. Throws `InputError` as `open` does. */
  identify(host: HostVariables): HostIdentity | undefined;
  close(): Promise<void>;
}
