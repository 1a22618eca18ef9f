import { LIMITS } from '../../shared/limits.ts';
import { TerminalNeeded } from './become.ts';
import type { Carrier } from './carrier.ts';
import { Shell, type ShellSettings } from './shell.ts';
import { type HostRequest, UnreachableError } from './types.ts';

/** After this long without a request, a shell is asked whether it is still there, and spare ones are closed. */
const IDLE_MS = 5000;
/** Shells that start at the same time. Quick commands are served by those that exist before many more are made. */
const STARTING = 4;

interface Waiter {
  request: HostRequest;
  resolve(shell: Shell): void;
  reject(error: unknown): void;
}

/** The shells of one host and user: one, and more while commands overlap. */
export class ShellPool {
  private readonly shells = new Set<Shell>();
  /** Shells that were busy at a reset. */
  private readonly retired = new Set<Shell>();
  private readonly idle: { shell: Shell; since: number }[] = [];
  private readonly waiters = new Set<Waiter>();
  private starting = 0;
  private resets = 0;
  private terminal = false;
  private sweeper: NodeJS.Timeout | undefined;

  constructor(
    private readonly carrier: Carrier,
    readonly settings: ShellSettings,
  ) {}

  /** The shell must be given back with `release`. */
  async acquire(request: HostRequest): Promise<Shell> {
    for (let next = this.idle.pop(); next; next = this.idle.pop()) {
      const { shell, since } = next;
      if (shell.usable) {
        // A link can die in silence. Learning that from the command itself would leave its outcome unknown.
        if (Date.now() - since < IDLE_MS || (await shell.answers(this.settings.timeout))) return shell;
        request.trace?.(3, 'The idle connection does not answer any more');
        this.reset();
        this.carrier.reset();
      }
      this.discard(shell);
    }
    return this.wait(request);
  }

  release(shell: Shell): void {
    if (!shell.usable || !this.shells.has(shell)) {
      this.discard(shell);
      this.grow();
      return;
    }
    const [waiter] = this.waiters;
    if (waiter) return waiter.resolve(shell);
    shell.setAside();
    this.idle.push({ shell, since: Date.now() });
    if (this.idle.length > 1 && !this.sweeper) this.sweeper = setTimeout(() => this.sweep(), IDLE_MS).unref();
  }

  /** A shell outside the pool and its limit, which the caller closes. */
  async start(request: HostRequest): Promise<Shell> {
    const { executable, become, local } = this.settings;
    const channel = await this.carrier.open(executable, request);
    const as = become ? ` as ${become.user}, by ${become.method}` : '';
    request.trace?.(3, `Starting ${executable}${local ? ' on this machine' : ''}${as}`);
    return Shell.start(channel, this.settings, {
      terminal: this.terminal,
      signsInAnew: this.carrier.signsInAnew ?? false,
    }).catch((error) => {
      if (!(error instanceof TerminalNeeded)) throw error;
      this.terminal = true;
      return this.start(request);
    });
  }

  /** One shell has found that a new login would differ, so the others would find the same. */
  renew(): void {
    this.reset();
    if (this.carrier.signsInAnew) this.carrier.reset();
  }

  /** Gives the ids of their processes on the host. */
  closeIdle(): number[] {
    const closing = this.idle.splice(0);
    for (const { shell } of closing) this.discard(shell);
    return closing.flatMap(({ shell }) => [shell.pid, ...shell.helpers, ...shell.lodgers]);
  }

  /** Closes idle shells now, and busy ones when they are released. */
  reset(): void {
    this.closeIdle();
    for (const shell of this.shells) this.retired.add(shell);
    this.shells.clear();
    this.resets++;
  }

  close(): void {
    for (const waiter of this.waiters) waiter.reject(new UnreachableError('The run has closed its connections'));
    this.reset();
    for (const shell of this.retired) this.discard(shell);
  }

  private wait(request: HostRequest): Promise<Shell> {
    const { signal } = request;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = (): void => waiter.reject(signal.reason);
      const leaving =
        <T>(settle: (value: T) => void) =>
        (value: T): void => {
          this.waiters.delete(waiter);
          signal.removeEventListener('abort', abort);
          settle(value);
        };
      const waiter: Waiter = { request, resolve: leaving(resolve), reject: leaving(reject) };
      signal.addEventListener('abort', abort);
      this.waiters.add(waiter);
      this.grow();
    });
  }

  private grow(): void {
    // The first shell starts alone, so that a wrong password is tried once.
    const atOnce = this.shells.size === 0 ? 1 : STARTING;
    const room = LIMITS.commandsPerHost - this.shells.size;
    const [waiter] = this.waiters;
    while (waiter && this.starting < Math.min(this.waiters.size, atOnce, room)) void this.add(waiter.request);
  }

  private async add(request: HostRequest): Promise<void> {
    const { resets } = this;
    this.starting++;
    try {
      const shell = await this.start(request).finally(() => this.starting--);
      if (resets === this.resets) this.shells.add(shell);
      this.release(shell);
    } catch (error) {
      // Where the host only refuses one more shell, those that are busy will serve the waiters.
      if (this.shells.size > 0) return;
      if (!request.signal.aborted) for (const waiter of this.waiters) waiter.reject(error);
    }
    this.grow();
  }

  private discard(shell: Shell): void {
    this.shells.delete(shell);
    this.retired.delete(shell);
    shell.close();
  }

  private sweep(): void {
    const stale = this.idle.slice(0, -1).filter(({ since }) => Date.now() - since >= IDLE_MS).length;
    for (const { shell } of this.idle.splice(0, stale)) this.discard(shell);
    this.sweeper = this.idle.length > 1 ? setTimeout(() => this.sweep(), IDLE_MS).unref() : undefined;
  }
}
