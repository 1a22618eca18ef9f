import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { ConnectFailure } from './failure.ts';
import type { Route } from './route.ts';

/** By default sshd starts to drop connections when ten have not yet signed in. */
const PER_SERVER = 8;
/** More at once would only take CPU from one another until they time out. */
const IN_ALL = 128;
/** Other clients, or other addresses of the same server, can still fill its allowance. */
const RETRIES_WHEN_DROPPED = 5;

/** Paces the handshakes of a run. */
export class Handshakes {
  private readonly servers = new Map<string, LimitFunction>();
  private readonly all = pLimit(IN_ALL);

  /** `ownJump` says that each attempt makes its own connection to the jump host. */
  async attempt<T>(
    route: Route,
    { retries, signal, ownJump }: { retries: number; signal: AbortSignal; ownJump: boolean },
    handshake: () => Promise<T>,
  ): Promise<T> {
    const limit = this.limitFor(route, ownJump);
    const allowed = Math.max(retries, Number(route.options.text('connectionattempts') ?? 1) - 1);
    for (let drops = 0, failures = 0; ; ) {
      try {
        return await limit(() => this.all(() => (signal.aborted ? Promise.reject(signal.reason) : handshake())));
      } catch (error) {
        if (!(error instanceof ConnectFailure) || error.kind === 'denied' || error.kind === 'final') throw error;
        let pause: number;
        if (error.kind === 'dropped' && drops < RETRIES_WHEN_DROPPED)
          pause = 100 * 2 ** drops++ * (0.5 + Math.random());
        else if (failures < allowed) pause = Math.min(30, 2 ** failures++ - 1) * 1000;
        else throw error;
        await sleep(pause, undefined, { signal });
      }
    }
  }

  private limitFor(route: Route, ownJump: boolean): LimitFunction {
    let first = route;
    while (ownJump && first.jump) first = first.jump;
    // Hosts that share a ProxyCommand most likely share a jump host.
    const server = first.proxyCommand ? first.options.text('proxycommand') : undefined;
    const key = server ?? `${first.host} ${first.port}`;
    let limit = this.servers.get(key);
    if (!limit) this.servers.set(key, (limit = pLimit(PER_SERVER)));
    return limit;
  }
}
