import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { Recap } from '../../shared/events.ts';
import { Gates } from './gates/gates.ts';
import { Interventions } from './gates/interventions.ts';
import { Journal } from './journal.ts';
import { Slots } from './slots.ts';
import { Stats } from './stats.ts';
import { Jobs } from './task/jobs.ts';
import type { World } from './world.ts';

/** A person stopped the run. */
export class Cancelled extends Error {}

const SLICE_MS = 15;

/** The state of a run that outlives a play. */
export class Run {
  readonly journal: Journal;
  readonly gates: Gates;
  readonly interventions: Interventions;
  readonly forks: Slots;
  readonly signal: AbortSignal;
  readonly stats = new Stats();
  readonly jobs = new Jobs();
  readonly recap = new Map<string, Recap>();
  /** Hosts that take no part in later plays. */
  readonly failed = new Set<string>();
  readonly unreachable = new Set<string>();
  /** An error that ends the run. Steps in flight finish first, and no other starts. */
  fatal: { error: unknown } | undefined;
  private rows: number;
  private readonly aborter = new AbortController();
  private sliceEnds = performance.now() + SLICE_MS;
  private breath: Promise<void> | undefined;

  constructor(readonly world: World) {
    this.signal = this.aborter.signal;
    setMaxListeners(0, this.signal);
    this.journal = new Journal(world.recording, world.files);
    this.rows = this.journal.count('row');
    this.forks = new Slots(world.options.forks);
    this.gates = new Gates(world, this.journal, this.signal, (by) => this.cancel(by));
    this.interventions = new Interventions(this.gates, this.journal, world.options.step);
    world.control.subscribe((command) => {
      if (command.type === 'answer') this.gates.receive(command);
      else if (command.type === 'hold') this.interventions.hold(command.by);
      else this.cancel(command.by);
    });
  }

  cancel(by: string): void {
    if (this.signal.aborted) return;
    this.world.recording.emit({ type: 'run.cancelling', by });
    this.aborter.abort(new Cancelled(`The run was cancelled by ${by}.`));
  }

  /** Throws if nothing more may start. */
  checkGoing(): void {
    this.signal.throwIfAborted();
    if (this.fatal) throw this.fatal.error;
  }

  nextRow(): number {
    this.journal.record(`row${++this.rows}`);
    return this.rows;
  }

  count(host: string, ...counters: (keyof Recap)[]): void {
    let recap = this.recap.get(host);
    if (!recap) {
      recap = { ok: 0, changed: 0, unreachable: 0, failed: 0, skipped: 0, rescued: 0, ignored: 0 };
      this.recap.set(host, recap);
    }
    for (const counter of counters) recap[counter]++;
  }

  /**
   * Gives a promise when the engine has computed for a while. Awaiting it lets events be committed, the lease be
   * renewed and Cancel arrive, also in a run that never waits for a host.
   */
  breathe(): Promise<void> | undefined {
    if (performance.now() < this.sliceEnds) return undefined;
    this.breath ??= (async () => {
      await this.world.recording.flush();
      await setImmediate();
      this.sliceEnds = performance.now() + SLICE_MS;
      this.breath = undefined;
    })();
    return this.breath;
  }
}
