import { Readable } from 'node:stream';
import { InputError } from '../values/errors.ts';
import { Capture, OUTPUT_LIMIT } from './capture.ts';
import type { Link, LinkListener, Stream } from './link.ts';
import { type RunOptions, type RunResult, UnreachableError } from './types.ts';

/** As in Ansible, output is awaited for a second after the command has exited. */
const QUIET_MS = 1000;
/** A daemon that never stops writing gets this long. */
const LINGER_MS = 10_000;

interface Expectation {
  /** What follows `exited`: the mark `drained`, the end of the channel, or nothing. */
  until: 'drained' | 'end' | 'exited';
  /** Output past the limit is dropped. Otherwise it is an error, since a probe must never act on half a file. */
  mayCut: boolean;
  input: AsyncIterable<Buffer> | undefined;
}

/** Reads the reply to one request. */
export class Reply implements LinkListener {
  readonly result: Promise<RunResult>;
  /** The request is over, and nothing that it started holds the shell's output. */
  clean = false;
  /** The command may still be running. */
  running = true;

  private resolve!: (result: RunResult) => void;
  private reject!: (error: unknown) => void;
  private readonly captured = { stdout: new Capture(), stderr: new Capture() };
  private exits = 0;
  private drains = 0;
  private rc = 0;
  private signalled = false;
  private quiet: NodeJS.Timeout | undefined;
  private lingerUntil = 0;
  private source: Readable | undefined;

  constructor(
    private readonly link: Link,
    private readonly options: RunOptions,
    private readonly expected: Expectation,
  ) {
    this.result = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    link.listener = this;
    options.stdoutTo?.on('error', this.fail).on('drain', this.resume);
  }

  data(stream: Stream, chunk: Buffer): void {
    const { stdoutTo } = this.options;
    if (this.quiet && Date.now() < this.lingerUntil) this.quiet.refresh();
    if (stream === 'stdout' && stdoutTo) {
      if (!stdoutTo.write(chunk)) this.link.channel.stdout.pause();
      return;
    }
    const kept = this.captured[stream].add(chunk);
    if (kept.length > 0) this.options.onOutput?.(stream, kept);
    if (this.captured[stream].cut && !this.expected.mayCut) {
      this.fail(new InputError(`the host's answer is larger than ${OUTPUT_LIMIT}`));
    }
  }

  mark(stream: Stream, [kind, rc, note]: string[]): void {
    if (kind === 'send') this.sendInput();
    else if (kind === 'drained' && ++this.drains === 2) this.finish(true);
    else if (kind === 'exited') {
      if (stream === 'stdout') [this.rc, this.signalled] = [Number(rc), note === 'signal'];
      if (++this.exits < 2) return;
      this.running = false;
      if (this.expected.until === 'exited') return this.finish(true);
      this.lingerUntil = Date.now() + LINGER_MS;
      this.quiet = setTimeout(() => this.finish(false), QUIET_MS);
    }
  }

  ended(cause: string | undefined): void {
    if (!this.running) return this.finish(false);
    this.running = false;
    const message = `The connection was lost while a command was running${cause ? ` (${cause})` : ''}`;
    this.fail(new UnreachableError(`${message}. The command may or may not have taken effect.`, true));
  }

  readonly fail = (error: unknown): void => {
    this.detach();
    this.reject(error);
  };

  private readonly resume = (): void => {
    this.link.channel.stdout.resume();
  };

  private sendInput(): void {
    // An input that fails is not ended, so that the command is stopped before it can take a part for the whole.
    this.source = Readable.from(this.expected.input ?? [], { objectMode: false }).on('error', this.fail);
    this.source.pipe(this.link.channel.stdin);
  }

  private finish(clean: boolean): void {
    this.clean = clean;
    this.detach();
    const result: RunResult = {
      rc: this.rc,
      stdout: this.captured.stdout.bytes(),
      stderr: this.captured.stderr.bytes(),
    };
    if (this.signalled) result.signal = this.rc - 128;
    this.resolve(result);
  }

  private detach(): void {
    clearTimeout(this.quiet);
    if (this.link.listener === this) this.link.listener = undefined;
    this.source?.unpipe().destroy();
    if (!this.options.stdoutTo) return;
    this.options.stdoutTo.off('error', this.fail).off('drain', this.resume);
    this.resume();
  }
}
