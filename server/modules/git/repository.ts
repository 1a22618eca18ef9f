import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { causeOf } from '../shell/steps.ts';
import { pathWord } from '../shell/words.ts';
import { ModuleFailure } from '../types.ts';

/** What a `version` names on the remote. A commit has no `commit` here where its id is abbreviated. */
export interface Target {
  kind: 'branch' | 'tag' | 'commit';
  name: string;
  commit: string | undefined;
}

/** Git on a host, for one working folder. */
export class Repository {
  /** `prelude` sets the environment. */
  constructor(
    private readonly host: Host,
    private readonly executable: string,
    private readonly prelude: Script,
    readonly path: string,
  ) {}

  /** Runs git in the working folder, and gives what it printed. `what` completes "Failed to …". */
  run(what: string, ...words: string[]): Promise<string> {
    return this.runAnywhere(what, ['-C', this.path, ...words]);
  }

  async runAnywhere(what: string, words: string[]): Promise<string> {
    const result = await this.host.run(this.script(words), { isolated: true });
    if (result.rc === 0) return result.stdout.toString().trimEnd();
    throw new ModuleFailure(`Failed to ${what}: ${causeOf(result)}`, {
      cmd: [this.executable, ...words].join(' '),
      rc: result.rc,
      stdout: result.stdout.toString(),
      stderr: result.stderr.toString(),
    });
  }

  /** For questions that may have no answer. */
  async ask(...words: string[]): Promise<string | undefined> {
    const { rc, stdout } = await this.host.run(this.script(['-C', this.path, ...words]));
    return rc === 0 ? stdout.toString().trimEnd() : undefined;
  }

  commitOf(name: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--quiet', '--verify', `${name}^{commit}`);
  }

  /** The commit that is checked out, and its branch unless it is detached. */
  async head(): Promise<{ commit: string | null; branch: string | undefined }> {
    const [commit = null, name] =
      (await this.ask('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'))?.split('\n') ?? [];
    return { commit, branch: /^refs\/heads\/(.+)/.exec(name ?? '')?.[1] };
  }

  /** Asks the remote itself, so that check mode needs no fetch. A clone may have settings for reaching it. */
  async findOnRemote(url: string, version: string, { cloned }: { cloned: boolean }): Promise<Target> {
    const patterns =
      version === 'HEAD' ? ['HEAD'] : [`refs/heads/${version}`, `refs/tags/${version}`, `refs/tags/${version}^{}`];
    const within = cloned ? ['-C', this.path] : [];
    const listing = await this.runAnywhere('read the remote', [
      ...within,
      'ls-remote',
      '--symref',
      '--',
      url,
      ...patterns,
    ]);
    const rows = listing.split('\n').map((line) => line.split('\t'));
    const commit = (name: string): string | undefined => rows.findLast(([, each]) => each === name)?.[0];
    const head = /^ref: refs\/heads\/(.*)\tHEAD$/m.exec(listing)?.[1];
    if (version === 'HEAD' && head !== undefined) return { kind: 'branch', name: head, commit: commit('HEAD') };
    if (version === 'HEAD') return { kind: 'commit', name: commit('HEAD') ?? version, commit: commit('HEAD') };
    const branch = commit(`refs/heads/${version}`);
    if (branch) return { kind: 'branch', name: version, commit: branch };
    const tag = commit(`refs/tags/${version}^{}`) ?? commit(`refs/tags/${version}`);
    return tag ? { kind: 'tag', name: version, commit: tag } : { kind: 'commit', name: version, commit: undefined };
  }

  private script(words: string[]): Script {
    const program = this.executable.includes('/') ? pathWord(this.executable) : this.executable;
    return lines(this.prelude, sh`exec ${program} ${words}`);
  }
}
