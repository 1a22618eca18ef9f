import { type Become, escalate } from './become.ts';
import type { Channel } from './carrier.ts';
import type { Input } from './input.ts';
import { Link, Transcript } from './link.ts';
import { printMark } from './marks.ts';
import { greeting, LEAVE, RELAYED_REQUESTS, request, turn } from './protocol.ts';
import { Reply } from './reply.ts';
import { type RunOptions, UnreachableError } from './types.ts';

/** Login scripts and sudo's name look-ups can be slow, so they get at least this long. */
const START_SECONDS = 30;

export interface ShellSettings {
  executable: string;
  become: Become | undefined;
  /** Seconds to wait for the host. */
  timeout: number;
}

/** One long-lived POSIX shell on a host. It serves one request at a time. */
export class Shell {
  private requests = 0;
  private last: Reply | undefined;
  private leaving = false;

  private constructor(
    private readonly link: Link,
    readonly pid: number,
    /** The processes that relay its output. */
    readonly relays: readonly number[],
  ) {}

  static async start(
    channel: Channel,
    { executable, become, timeout }: ShellSettings,
    terminal: boolean,
  ): Promise<Shell> {
    const link = new Link(channel);
    const seconds = Math.max(START_SECONDS, timeout);
    if (become) {
      await roundTrip(link, `${printMark(link.token, 'in')}; ${printMark(link.token, 'in')} >&2\n`, seconds);
      await escalate(link, become, { shell: executable, seconds, terminal });
    }
    const [, pid, ...relays] = await roundTrip(link, greeting(link.token), seconds);
    return new Shell(link, Number(pid), relays.map(Number));
  }

  /** Whether it can take a request. */
  get usable(): boolean {
    return this.link.open && !this.leaving && (this.last?.clean ?? true);
  }

  /** Finds out whether the connection still stands, by a request that is safe to lose. */
  async answers(seconds: number): Promise<boolean> {
    const mark = printMark(this.link.token, 'here');
    return roundTrip(this.link, `${mark}; ${mark} >&7\n`, seconds).then(
      () => true,
      () => false,
    );
  }

  send(code: string, input: Input | undefined, options: RunOptions): Reply {
    const inline = input === undefined || Buffer.isBuffer(input);
    const isolated = options.isolated === true || options.program !== undefined;
    const relayed = this.relays.length > 0;
    let line = request(this.link.token, code, inline ? input : 'streamed');
    if (relayed) line += turn(++this.requests);
    // Only the end of the channel can end an input of unknown length.
    this.leaving = !inline || (relayed ? this.requests === RELAYED_REQUESTS : isolated);
    this.last = new Reply(this.link, options, {
      until: relayed ? 'drained' : isolated ? 'end' : 'exited',
      mayCut: isolated,
      input: inline ? undefined : input,
    });
    this.link.send(`${line}${this.leaving ? LEAVE : ''}\n`);
    return this.last;
  }

  close(): void {
    this.link.close();
  }
}

/** Waits for a mark on both streams, and gives the words of the first stream's. What login scripts print is dropped. */
function roundTrip(link: Link, text: string, seconds: number): Promise<string[]> {
  const said = new Transcript();
  const marks: { stdout?: string[]; stderr?: string[] } = {};
  return link.exchange(
    text,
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
