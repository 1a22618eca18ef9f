import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { ModuleFailure } from '../modules/types.ts';
import { UnreachableError } from '../transport/types.ts';
import { type Plain, toValue } from '../values/convert.ts';
import { messageOf } from '../values/errors.ts';
import type { Dict, Value } from '../values/model.ts';
import { callMessage, decode, encode, type Message, type Parameters } from './wire.ts';

/** How long a worker may take over closing its connections. */
const CLOSE_MS = 5000;

export type AsyncServices = Readonly<Record<string, (parameters: Dict) => Plain | Promise<Plain>>>;

/** A fork of the helper, which runs one task at a time. */
export class Worker {
  ended = false;
  private abandoned = false;
  private readonly socket: Socket;
  private readonly lines: AsyncIterator<string>;
  private readonly closed: Promise<void>;

  constructor(
    private readonly pid: number,
    path: string,
  ) {
    this.socket = connect(path);
    const reader = createInterface({ input: this.socket });
    this.lines = reader[Symbol.asyncIterator]();
    // An error closes the socket too, and that is what a call notices.
    reader.on('error', () => {});
    this.socket.on('error', () => {});
    this.closed = new Promise((resolve) =>
      this.socket.on('close', () => {
        this.ended = true;
        reader.close();
        resolve();
      }),
    );
  }

  async call(method: string, parameters: Parameters, services: AsyncServices): Promise<Value> {
    for (let message = callMessage(method, parameters); ; ) {
      this.socket.write(`${JSON.stringify(message)}\n`);
      const line = await this.lines.next().catch(() => undefined);
      if (!line || line.done) throw new ModuleFailure("Ansible's Python ended during the task, which may have run.");
      const reply: Message = JSON.parse(line.value);
      // It was through before the signal came, which will still end it.
      if (this.abandoned && reply[0] !== 'call') this.kill();
      if (reply[0] === 'result') return decode(reply[1]);
      if (reply[0] === 'error') throw new ModuleFailure(reply[2]);
      try {
        message = ['result', encode(toValue(await services[reply[1]]?.(decode(reply[2]) as Dict)))];
      } catch (error) {
        message = ['error', error instanceof UnreachableError ? 'unreachable' : 'failed', messageOf(error)];
      }
    }
  }

  /** Lets it remove its files from a host that only it can reach, and then ends it. */
  abandon(): void {
    if (this.ended) return;
    this.abandoned = true;
    const timer = setTimeout(() => this.kill(), CLOSE_MS);
    void this.closed.then(() => {
      clearTimeout(timer);
      this.signal(-this.pid, 'SIGKILL');
    });
    this.signal(this.pid, 'SIGTERM');
  }

  /** Ends it now, with the programs that it has started. */
  kill(): void {
    if (this.ended) return;
    this.ended = true;
    this.socket.destroy();
    // The second is for a worker so new that it has no group yet.
    for (const target of [-this.pid, this.pid]) this.signal(target, 'SIGKILL');
  }

  private signal(target: number, signal: NodeJS.Signals): void {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended by itself.
    }
  }

  async close(): Promise<void> {
    this.socket.end();
    const timer = setTimeout(() => this.kill(), CLOSE_MS);
    await this.closed;
    clearTimeout(timer);
  }
}
