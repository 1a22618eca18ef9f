import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Warn } from '../values/errors.ts';
import type { Departures } from './departures.ts';
import { prepareInput } from './input.ts';
import { namesLoginFiles } from './login-watch.ts';
import type { ShellPool } from './pool.ts';
import { jobCode } from './protocol.ts';
import { type Reply, StaleShell } from './reply.ts';
import type { Script } from './sh.ts';
import type { Shell } from './shell.ts';
import { stopScript } from './stop.ts';
import type { Errand, Host, HostRequest, RunOptions, RunResult } from './types.ts';

/** How long Cancel waits for a host to confirm that a command was stopped. */
const STOP_MS = 15_000;

/** Where a task's scripts run. */
export interface Destination {
  pool: ShellPool;
  executable: string;
  /** `edits` counts the commands on the host that named a file which logins read. */
  login: { edits: number; departures: Departures };
  /** Before a change, which may be to an unprivileged user: a shell of theirs would block `usermod`, and keep old groups. */
  freeOtherUsers(): void;
  reset(): void;
}

export interface HostServices {
  /** Reads the connection variables, which a task that never touches its host does not need. */
  locate(request: HostRequest, connection: string, asLoginUser?: boolean): Destination;
  warn: Warn;
  /** Commands that are being stopped, which closing the connections must wait for. */
  stopping: Set<Promise<void>>;
}

export class ShellHost implements Host {
  readonly name: string;
  private readonly task = Symbol();
  private destination: Destination | undefined;
  private stopped: Promise<void> | undefined;
  private used = false;

  constructor(
    private readonly request: HostRequest,
    readonly connection: string,
    private readonly services: HostServices,
  ) {
    this.name = request.name;
  }

  async run(script: Script | Errand, options: RunOptions = {}): Promise<RunResult> {
    const { looking, environment, signal } = this.request;
    // Only first questions are shared: a later one may be for the time, or whether something has changed since.
    const shared = looking && !this.used && options.changesNothing && typeof script !== 'function';
    this.used = true;
    if (!shared) return this.send(script, options);
    signal.throwIfAborted();
    const from = { pool: this.locate().pool, environment };
    return looking.looks.answer(script, from, looking.foresee, (whole) => this.send(whole, options));
  }

  private async send(script: Script | Errand, options: RunOptions): Promise<RunResult> {
    this.request.signal.throwIfAborted();
    const { pool, executable, login, freeOtherUsers } = options.asLoginUser
      ? this.services.locate(this.request, this.connection, true)
      : this.locate();
    const { isolated = false, program, stdin, environment = this.request.environment } = options;
    if (!options.changesNothing) freeOtherUsers();
    const waiting = options.changesNothing ? undefined : login.departures.wait();
    const codeOf = (text: Script): string =>
      (waiting?.code ?? '') +
      jobCode({ script: String(text), environment, executable, isolated, program: program && String(program) });
    let code = typeof script === 'function' ? '' : codeOf(script);
    const input = stdin === undefined ? undefined : await prepareInput(stdin, isolated || program !== undefined);
    const send = (shell: Shell): Reply => {
      const occasion = { task: this.task, edits: login.edits };
      if (typeof script !== 'function') return shell.send(code, input, options, occasion);
      const errand = script(shell);
      code = codeOf(errand.script);
      return shell.send(code, errand.stdin, { ...options, isolated: true }, occasion);
    };
    for (const start = performance.now(); ; ) {
      try {
        const result = await this.attempt(pool, send);
        this.request.trace?.(
          3,
          `A script of ${Buffer.byteLength(code)} bytes ended with ${result.rc} after ${Math.round(performance.now() - start)} ms`,
        );
        if (!options.changesNothing && namesLoginFiles(code)) login.edits++;
        waiting?.over();
        return result;
      } catch (error) {
        if (!(error instanceof StaleShell)) throw error;
      }
    }
  }

  private async attempt(pool: ShellPool, send: (shell: Shell) => Reply): Promise<RunResult> {
    const { signal } = this.request;
    const shell = await pool.acquire(this.request);
    try {
      signal.throwIfAborted();
      const reply = send(shell);
      let stopped: Promise<void> | undefined;
      const stop = (): Promise<void> | undefined => (stopped ??= reply.running ? this.stop(pool, shell) : undefined);
      const abort = (): void => {
        reply.fail(signal.reason);
        void stop();
      };
      signal.addEventListener('abort', abort);
      try {
        return await reply.result;
      } catch (error) {
        if (error instanceof StaleShell) pool.renew();
        await stop();
        throw error;
      } finally {
        signal.removeEventListener('abort', abort);
      }
    } finally {
      pool.release(shell);
    }
  }

  async reset(): Promise<void> {
    this.locate().reset();
  }

  private locate(): Destination {
    return (this.destination ??= this.services.locate(this.request, this.connection));
  }

  tidy(script: Script): void {
    void this.aside(this.locate().pool, script, `Temporary files may be left on ${this.name}`, this.stopped);
  }

  private stop(pool: ShellPool, busy: Shell): Promise<void> {
    const script = stopScript(busy.pid, busy.helpers, 'TERM');
    return (this.stopped = this.aside(pool, script, `A command on ${this.name} may still be running`));
  }

  /** In a shell of its own, and whatever has become of the task. */
  private aside(pool: ShellPool, script: Script, otherwise: string, after?: Promise<void>): Promise<void> {
    const attempt = async (): Promise<void> => {
      await after;
      const second = await pool.start({ ...this.request, signal: AbortSignal.timeout(STOP_MS) });
      await second.send(String(script), undefined, {}).result.finally(() => second.close());
    };
    const late = sleep(STOP_MS, undefined, { ref: false }).then(() => Promise.reject(new Error('no answer')));
    const stopping = Promise.race([attempt(), late])
      .catch((error) => this.services.warn(`${otherwise}: ${messageOf(error)}`))
      .finally(() => this.services.stopping.delete(stopping));
    this.services.stopping.add(stopping);
    return stopping;
  }
}
