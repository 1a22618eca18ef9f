// An interrupted run has lost its locks, but the commands that it had sent go on. Whoever gets the locks waits for those.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LockHolder } from '../../../shared/events.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { isStillRunning } from '../../transport/left-running.ts';
import type { Host } from '../../transport/types.ts';
import { messageOf } from '../../values/errors.ts';
import { Keywords } from '../keywords.ts';
import { addressOf, machineOf } from '../machine.ts';
import type { Run } from '../run.ts';

const LOOK_MS = 500;
const FIRST_RETRY_MS = 5000;
const AT_ONCE = 50;

export interface InFlight {
  host: string;
  /** Its key. Empty for the implicit localhost. */
  machine: string;
}

/** A run that was interrupted while it held one of these locks. */
export interface Interrupted {
  holder: LockHolder;
  inFlight: readonly InFlight[];
  /** By the store's clock, since another machine may have noted the time. */
  happenedWithin(ms: number): Promise<boolean>;
  /** No later run need look again. */
  settle(): Promise<void>;
}

interface Watched extends InFlight {
  /** Why it cannot be told whether its command has ended. */
  doubt?: string;
  retry?: { at: number; ms: number };
}

/** The hosts on which an interrupted run's commands are going on, or may be. */
export class Leftovers {
  private watched: Watched[];

  constructor(
    private readonly run: Run,
    readonly of: Interrupted,
  ) {
    this.watched = of.inFlight.map((each) => ({ ...each }));
  }

  get running(): string[] {
    return this.watched.flatMap(({ host, doubt }) => (doubt === undefined ? host : []));
  }

  get doubts(): { host: string; doubt: string }[] {
    return this.watched.flatMap(({ host, doubt }) => (doubt === undefined ? [] : { host, doubt }));
  }

  /** Looks at each host once, and tells whether any is left. */
  async look(signal: AbortSignal): Promise<boolean> {
    const left: Watched[] = [];
    const recent = await this.of.happenedWithin(LIMITS.unseenCommandSeconds * 1000);
    for (let from = 0; from < this.watched.length; from += AT_ONCE) {
      const some = this.watched.slice(from, from + AT_ONCE);
      const busy = await Promise.all(some.map((each) => this.mayBeBusy(each, recent, signal)));
      left.push(...some.filter((_each, index) => busy[index]));
    }
    this.watched = left;
    return left.length > 0;
  }

  async ended(signal: AbortSignal): Promise<void> {
    do await sleep(LOOK_MS, undefined, { signal });
    while (await this.look(signal));
  }

  private async mayBeBusy(watched: Watched, recent: boolean, signal: AbortSignal): Promise<boolean> {
    if (Date.now() >= (watched.retry?.at ?? 0)) {
      try {
        const host = this.open(watched, signal);
        // A device's command ends with its session.
        if (host?.device) return false;
        const running = host && !host.plugin ? await isStillRunning(host, this.of.holder.run) : undefined;
        watched.doubt = watched.retry = undefined;
        if (running !== undefined) return running;
        watched.doubt = host ? 'it does not show its processes' : "it is not in this run's inventory";
        watched.retry = { at: Infinity, ms: 0 };
      } catch (error) {
        signal.throwIfAborted();
        watched.doubt = messageOf(error);
        // Signing in wrongly again and again would lock the account.
        const ms = /denied/i.test(watched.doubt) ? Infinity : (watched.retry?.ms ?? FIRST_RETRY_MS / 2) * 2;
        watched.retry = { at: Date.now() + ms, ms };
      }
    }
    if (recent) return true;
    const { host, doubt } = watched;
    this.run.world.warn(`A command of run ${this.of.holder.run} may still be running on ${host}: ${doubt}`);
    return false;
  }

  /** The same machine, as one of this run's plays would reach it. */
  private open({ host, machine }: InFlight, signal: AbortSignal): Host | undefined {
    const { world, plays } = this.run;
    const names = world.inventory.has(host) ? [host, ...world.inventory.hosts()] : world.inventory.hosts();
    for (const name of names) {
      const play = plays.find((each) => (machineOf(world, each, name) ?? '') === machine);
      if (!play || (machine === '' && name !== host)) continue;
      const address = addressOf(world, play, name);
      const rendered = new Keywords(
        world.templar,
        world.variables.scope({ host: name, play, task: play }),
        play.position,
      );
      const keywords = {
        ...address.keywords,
        remoteUser: rendered.text('remote_user', play.context.keywords.remote_user),
      };
      return world.hosts.open({ ...address, keywords, signal, environment: {}, directory: play.directory });
    }
    return undefined;
  }
}
