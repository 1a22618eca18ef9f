import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { Recap } from '../../shared/events.ts';
import type { Play, Task } from '../playbook/types.ts';
import { Admission } from './admission/admission.ts';
import type { Continuation } from './continuing/continuation.ts';
import { Gates } from './gates/gates.ts';
import { Interventions } from './gates/interventions.ts';
import { Debts } from './handlers/debts.ts';
import { Digests } from './identity/digests.ts';
import { Outlines } from './identity/outline.ts';
import type { Journal } from './journal/journal.ts';
import type { Planning } from './plan/planning.ts';
import { Progress } from './progress.ts';
import { Slots } from './slots.ts';
import { Stats } from './stats.ts';
import type { Frame } from './steps.ts';
import type { World } from './world.ts';

/** A person stopped the run. */
export class Cancelled extends Error {}

const SLICE_MS = 15;

/** The state of a run that outlives a play. */
export class Run {
  /** How many runs this one continues. */
  readonly generation: number;
  readonly digests: Digests;
  readonly outlines: Outlines;
  readonly progress: Progress;
  readonly debts: Debts;
  readonly gates: Gates;
  readonly interventions: Interventions;
  readonly admission: Admission | undefined;
  readonly forks: Slots;
  readonly signal: AbortSignal;
  readonly stats = new Stats();
  readonly recap = new Map<string, Recap>();
  /** Hosts that take no part in later plays. */
  readonly failed = new Set<string>();
  readonly unreachable = new Set<string>();
  /** Too many failures have ended it. As in Ansible, the exit code then tells of these, not of unreachable hosts. */
  brokenOff = false;
  /** An error that ends the run. Steps in flight finish first, and no other starts. */
  fatal: { error: unknown } | undefined;
  /** The hosts to which a step has gone out: which machine each is, and whether the run has changed it. */
  readonly reached = new Map<string, { machine: string; changed: boolean }>();
  /** The tasks that a Retry has found edited, as they are now. Hosts that come to them later take them so too. */
  readonly revised = new Map<Task, Task>();
  /** The files that were found edited, in the order found. */
  readonly editedFiles: string[] = [];
  private readonly written = new Map<Task, Task>();
  private rows: number;
  private readonly aborter = new AbortController();
  private sliceEnds = performance.now() + SLICE_MS;
  private breath: Promise<void> | undefined;

  constructor(
    readonly world: World,
    readonly plays: readonly Play[],
    readonly journal: Journal,
    readonly continuation?: Continuation,
    /** Set where the run makes a plan, or applies one. */
    readonly planning?: Planning,
  ) {
    this.signal = this.aborter.signal;
    setMaxListeners(0, this.signal);
    this.generation = continuation?.generation ?? 0;
    this.digests = new Digests(world.directory);
    this.outlines = new Outlines(plays, this.digests, journal, world.fingerprint, continuation?.ledger.outlines);
    this.progress = new Progress(journal, world.recording);
    this.debts = new Debts(plays, this.outlines);
    this.rows = journal.recallAll('row').at(-1)?.[1].number ?? 0;
    this.forks = new Slots(world.options.forks);
    this.gates = new Gates(world, journal, this.signal, (by) => this.cancel(by));
    this.interventions = new Interventions(this.gates, journal, world);
    this.admission = world.protection && new Admission(this, world.protection);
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

  revise(written: Task, task: Task, { lineage }: Frame): void {
    this.revised.set(written, task);
    this.written.set(task, written);
    lineage.revise(written, task, this.outlines.marks.of(task));
  }

  /** The task that stands in the plays as they were loaded. */
  writtenAs(task: Task): Task {
    return this.written.get(task) ?? task;
  }

  nextRow(): number {
    return ++this.rows;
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
      await this.world.recording.keptUp?.();
      await setImmediate();
      this.sliceEnds = performance.now() + SLICE_MS;
      this.breath = undefined;
    })();
    return this.breath;
  }
}
