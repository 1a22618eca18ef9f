import { type Become, escalate } from './become.ts';
import type { Channel } from './carrier.ts';
import type { Input } from './input.ts';
import { Link, Transcript } from './link.ts';
import { printMark } from './marks.ts';
import { greeting, LEAVE, RELAYED_REQUESTS, request, turn } from './protocol.ts';
import { Reply } from './reply.ts';
import { type Script, sh } from './sh.ts';
import { framedChannel, framing, SHARED } from './shared-output.ts';
import { type LastingShell, type RunOptions, UnreachableError } from './types.ts';

/** Login scripts and sudo's name look-ups can be slow, so they get at least this long. */
const START_SECONDS = 30;

export interface ShellSettings {
  executable: string;
  become: Become | undefined;
  /** Seconds to wait for the host. */
  timeout: number;
  local: boolean;
  /** What the host's list of processes calls it. */
  name?: string;
}

/** The task that a request belongs to. */
export interface Occasion {
  task: symbol;
  /** Counts the commands on this host that named a file which logins read. */
  edits: number;
}

/** One long-lived POSIX shell on a host. It serves one request at a time. */
export class Shell implements LastingShell {
  readonly lodgers = new Set<number>();
  private requests = 0;
  private clean = true;
  private leaving = false;
  /** When it was last known to be like a new login. Undefined while it is one. */
  private fresh: { task: symbol | undefined; edits: number } | undefined;

  private constructor(
    private readonly link: Link,
    readonly pid: number,
    /** The processes that relay its output, and its guard. */
    readonly helpers: readonly number[],
    private readonly watching: boolean,
  ) {}

  static async start(
    channel: Channel,
    { executable, become, timeout, local, name }: ShellSettings,
    { terminal, signsInAnew }: { terminal: boolean; signsInAnew: boolean },
  ): Promise<Shell> {
    let link = new Link(channel);
    const seconds = Math.max(START_SECONDS, timeout);
    /** Says something to a shell that has just been through login scripts, or to its stand-in. */
    const meet = async (code: (token: string) => Script): Promise<string[]> => {
      const shared = onBoth(link.token, 'shared');
      const first = sh`${SHARED}; if __ph_shared 3>&2 2>/dev/null; then ${shared}; else ${code(link.token)}; fi`;
      const words = await roundTrip(link, local && !become ? code(link.token) : first, seconds);
      if (words[0] !== 'shared') return words;
      await roundTrip(link, framing(link.token, executable), seconds);
      link = new Link(framedChannel(link));
      return roundTrip(link, code(link.token), seconds);
    };
    let login: { user: string; home: string } | undefined;
    if (become) {
      const [, user = '', ...home] = await meet((token) => onBoth(token, 'in %s %s', sh`"$USER"`, sh`"$HOME"`));
      login = { user, home: home.join(' ') };
      await escalate(link, become, { shell: executable, seconds, terminal });
    }
    const watch = become || !local ? { session: become !== undefined || signsInAnew, login } : undefined;
    const [, pid, ...helpers] = await meet((token) => greeting(token, { watch, local, name }));
    return new Shell(link, Number(pid), helpers.map(Number), watch !== undefined);
  }

  /** Whether it can take a request. */
  get usable(): boolean {
    return this.link.open && !this.leaving && this.clean;
  }

  /** Finds out whether the connection still stands, by a request that is safe to lose. */
  async answers(seconds: number): Promise<boolean> {
    const mark = printMark(this.link.token, 'here');
    return roundTrip(this.link, sh`${mark}; ${mark} >&7`, seconds).then(
      () => true,
      () => false,
    );
  }

  /** It is a spare, so it will no longer be new when it is first used. */
  setAside(): void {
    this.fresh ??= { task: undefined, edits: -1 };
  }

  send(code: string, input: Input | undefined, options: RunOptions, occasion?: Occasion): Reply {
    const inline = input === undefined || Buffer.isBuffer(input);
    const isolated = options.isolated === true || options.program !== undefined;
    const relayed = this.helpers.length > 0;
    let line = request(this.link.token, code, inline ? input : input.delivery);
    if (relayed) line += turn(++this.requests);
    // Only the end of the channel can end an input of unknown length.
    this.leaving = !inline || (relayed ? this.requests === RELAYED_REQUESTS : isolated);
    if (this.leaving) line += LEAVE;
    // As under Ansible, all of one task runs in one login.
    if (this.watching && occasion && occasion.task !== this.fresh?.task) {
      if (this.fresh) line = `__ph_fresh ${occasion.edits === this.fresh.edits ? '' : 'thorough '}&& { ${line}; }`;
      this.fresh = occasion;
    }
    this.clean = false;
    const reply = new Reply(this.link, options, {
      until: relayed ? 'drained' : isolated ? 'end' : 'exited',
      isolated,
      input: inline ? undefined : input.chunks,
      trailer: !inline && input.delivery === 'stored' ? this.link.token : undefined,
      onClean: () => (this.clean = true),
    });
    this.link.send(`${line}\n`);
    return reply;
  }

  close(): void {
    this.link.close();
  }
}

function onBoth(token: string, format: string, ...words: Script[]): Script {
  const mark = printMark(token, format, ...words);
  return sh`${mark}; ${mark} >&2`;
}

/** Waits for a mark on both streams, and gives the words of the first stream's. What login scripts print is dropped. */
function roundTrip(link: Link, code: Script, seconds: number): Promise<string[]> {
  const said = new Transcript();
  const marks: { stdout?: string[]; stderr?: string[] } = {};
  return link.exchange(
    // zsh is a POSIX shell only on request. In braces, all of the code is read before any of it runs.
    `[ -z "$ZSH_VERSION" ] || emulate sh\n{ ${code}\n}\n`,
    seconds,
    () => new UnreachableError(said.after(`The host's shell did not answer within ${seconds} seconds`)),
    (resolve, reject) => ({
      data: (_stream, chunk) => said.add(chunk),
      mark(stream, words) {
        marks[stream] = words;
        if (marks.stdout && marks.stderr) resolve(marks.stdout);
      },
      ended: (cause) => reject(new UnreachableError(said.after('Failed to start a shell on the host', cause))),
    }),
  );
}
