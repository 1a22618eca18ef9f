import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '../../shared/limits.ts';
import type { Settings } from '../config/settings.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { VaultSecret } from '../project/vault.ts';
import { offTheClock } from '../template/budget.ts';
import type { ConnectionDefaults } from '../transport/variables.ts';
import { InputError, type Warn } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { Helper, type Services } from './helper.ts';
import { findAnsiblePython, HOW_TO_INSTALL } from './installation.ts';
import { noteRead } from './reads.ts';
import type { Parameters } from './wire.ts';

/** The path of a socket has room for about a hundred bytes. */
const LONGEST_TEMPORARY_FOLDER = 60;

export interface BridgeOptions {
  directory: string;
  env: NodeJS.ProcessEnv;
  settings: Settings;
  /** The folders of playbooks and roles, which the loader adds to as it meets them. */
  folders: readonly string[];
  withoutCallbacks?: boolean;
  /** As given to `-M`, but absolute. */
  modulePaths: readonly string[];
  defaults: ConnectionDefaults;
  /** The launch, by the names that Ansible's command line has for it. Plugins read these. */
  commandLine?: Parameters;
  vault: readonly VaultSecret[];
  warn: Warn;
  /** Is told what Python reads, and the text of each vault that it opens. */
  files: ProjectFiles;
  callSeconds?: number;
}

/** The way to an installed Ansible. It is not looked for, and nothing starts, until it is needed. */
export class Bridge {
  /** Is run on closing. */
  readonly closers: (() => Promise<void>)[] = [];
  private installation: { python: string | undefined } | undefined;
  private helper: Helper | undefined;
  /** `working` while the answer to the call that `prepareAhead` began is still to be read. */
  private ahead: 'idle' | 'working' | 'done' = 'idle';
  private foldersTold = 0;
  private folder: string | undefined;

  constructor(readonly options: BridgeOptions) {}

  /** Undefined where no Ansible is installed. */
  get python(): string | undefined {
    return (this.installation ??= { python: findAnsiblePython(this.options.env) }).python;
  }

  /** A private folder that lasts as long as the bridge. */
  get scratch(): string {
    if (this.folder === undefined) {
      this.folder = mkdtempSync(
        join(tmpdir().length > LONGEST_TEMPORARY_FOLDER ? '/tmp' : tmpdir(), 'playhead-bridge-'),
      );
      process.once('exit', this.stop);
    }
    return this.folder;
  }

  /** What Python may always call. */
  readonly services: Services = {
    warn: (given) => void this.options.warn(str(given.get('message') ?? '')),
    secret: (given) => void this.options.files.keepSecret(str(given.get('text') ?? '')),
    ...this.readService(() => this.options.files),
  };

  /** Notes what Python reads through this view of the project. */
  readService(files: () => ProjectFiles): Services {
    return {
      read: (given) => {
        const path = str(given.get('path') ?? '');
        if (!path.startsWith(this.scratch)) noteRead(files(), path);
        return null;
      },
    };
  }

  call(method: string, parameters: Parameters, services?: Services): Value {
    return offTheClock(() => {
      if (this.ahead === 'working') this.catchUp();
      const helper = this.helper?.ended === false ? this.helper : this.start();
      const added = this.newFolders();
      if (added.length > 0) helper.call('add_folders', { added }, this.services);
      return helper.call(method, parameters, { ...this.services, ...services });
    });
  }

  /** Has Python get ready for modules, and does not wait for it. */
  prepareAhead(): void {
    if (this.ahead !== 'idle') return;
    if (this.helper?.ended === false) this.helper.begin('prepare', {});
    else this.spawn().begin('start_prepared', { setup: this.setup(), added: this.newFolders() });
    this.ahead = 'working';
  }

  async close(): Promise<void> {
    await Promise.all(this.closers.splice(0).map((close) => close()));
    this.stop();
  }

  private readonly stop = (): void => {
    process.off('exit', this.stop);
    this.helper?.close();
    if (this.folder !== undefined) rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    this.folder = undefined;
  };

  private catchUp(): void {
    this.ahead = 'done';
    try {
      this.helper?.answer(this.services);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The next start meets the same fault, in a call that it concerns.
      this.helper?.close();
    }
  }

  private newFolders(): string[] {
    const folders = this.options.folders.slice(this.foldersTold);
    this.foldersTold += folders.length;
    return folders;
  }

  private start(): Helper {
    const helper = this.spawn();
    try {
      helper.call('start', this.setup(), this.services);
    } catch (error) {
      helper.close();
      throw error;
    }
    return helper;
  }

  private spawn(): Helper {
    const { python, options } = this;
    if (python === undefined) throw new InputError('No installed Ansible was found.', { help: HOW_TO_INSTALL });
    // A helper that a plugin has made to exit has taken the folder with it.
    if (this.folder !== undefined && !existsSync(this.folder)) this.stop();
    const { scratch } = this;
    const env = { ...options.env, ANSIBLE_CONFIG: options.settings.file, ANSIBLE_LOCAL_TEMP: scratch };
    const seconds = options.callSeconds ?? LIMITS.bridgeCallSeconds;
    this.foldersTold = 0;
    return (this.helper = new Helper({ python, directory: options.directory, env, scratch, seconds }));
  }

  private setup(): Parameters {
    const { options } = this;
    const { defaults } = options;
    return {
      options: {
        ...options.commandLine,
        connection: defaults.connection,
        remote_user: defaults.user,
        timeout: defaults.timeout,
        private_key_file: defaults.privateKeyFile,
        ssh_common_args: defaults.sshCommonArgs,
        ssh_extra_args: defaults.sshExtraArgs,
        become: defaults.become || undefined,
        become_method: defaults.becomeMethod,
        become_user: defaults.becomeUser,
      },
      module_paths: options.modulePaths,
      vault: options.vault.map(({ label, password }) => [label, password]),
      connection_password: defaults.connectionPassword ?? null,
      become_password: defaults.becomePassword ?? null,
    };
  }
}
