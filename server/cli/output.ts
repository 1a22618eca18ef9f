import type { Settings } from '../config/settings.ts';

/** Text past this many characters is written without waiting for the end of the turn. */
const BATCH = 1 << 16;

/** Standard output and error, written once a turn of the event loop and in the order given. */
class Output {
  private stream: NodeJS.WriteStream | undefined;
  private pending = '';
  private readonly guarded = new WeakSet<NodeJS.WriteStream>();

  readonly write = (text: string): void => this.add(process.stdout, text);
  readonly writeError = (text: string): void => this.add(process.stderr, text);

  readonly flush = (): void => {
    if (this.pending !== '' && this.stream?.writable) this.stream.write(this.pending);
    this.pending = '';
  };

  /** Ends the process once all is written. */
  async exit(code: number): Promise<never> {
    this.flush();
    const waiting = [process.stdout, process.stderr].filter((stream) => stream.writable && stream.writableLength > 0);
    await Promise.all(waiting.map((stream) => new Promise((done) => stream.write('', done))));
    process.exit(code);
  }

  private add(stream: NodeJS.WriteStream, text: string): void {
    if (stream !== this.stream) {
      this.flush();
      this.stream = stream;
      // A reader that has gone, such as `head`, must not stop a run halfway through changing hosts.
      if (!this.guarded.has(stream)) this.guarded.add(stream.on('error', () => {}));
    }
    if (this.pending === '') setImmediate(this.flush);
    this.pending += text;
    if (this.pending.length > BATCH) this.flush();
  }
}

export const output = new Output();

export function wantsColour(stream: NodeJS.WriteStream, settings?: Pick<Settings, 'forceColor' | 'noColor'>): boolean {
  if (settings?.forceColor) return true;
  return !settings?.noColor && !process.env.NO_COLOR && stream.isTTY === true && process.env.TERM !== 'dumb';
}
