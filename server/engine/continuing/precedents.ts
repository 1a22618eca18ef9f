import { type Unpacking, unpack } from '../journal/codec.ts';
import { type Answer, type Readings, TASK, type Trace } from '../journal/entries.ts';
import type { Failure, Outcome } from '../outcome.ts';
import { over } from '../repetition/wrappers.ts';

type Verdict = Pick<Outcome, 'status' | 'carried' | 'items'> & Partial<Pick<Failure, 'cause' | 'ignored' | 'changed'>>;

/** A journal entry with a trace. Its scalars can be read as they are; the rest is unpacked only when it is needed. */
export interface PackedEntry {
  trace?: Omit<Trace, keyof Readings>;
  outcome?: Verdict;
  answer?: { result?: Verdict };
}

/** What an earlier run did with one part of a step: a task, an item, or a question of a block or a loop. */
export class Precedent {
  /** Where this one sent nothing: the latest before it that did. */
  readonly acted: Precedent | undefined;
  /** The latest generation in which the part changed its host as a new or repeated step. */
  readonly disturbed: number;
  private readonly disturbedBefore: number;
  /** The latest that changed its host, or may have. */
  readonly lastChange: Precedent | undefined;
  private readonly changeBefore: Precedent | undefined;

  constructor(
    /** `begun` has no outcome, and `attempt` was to be tried again. */
    readonly stage: 'begun' | 'attempt' | 'settled',
    readonly generation: number,
    readonly trace: Omit<Trace, keyof Readings>,
    private readonly packed: PackedEntry,
    private readonly unpacking: Unpacking,
    previous: Precedent | undefined,
  ) {
    this.acted = trace.sent ? undefined : previous?.trace.sent ? previous : previous?.acted;
    this.disturbedBefore = (this.answers(previous) ? previous?.disturbedBefore : previous?.disturbed) ?? 0;
    this.disturbed = trace.disturbs && this.mayHaveChanged ? generation : this.disturbedBefore;
    this.changeBefore = this.answers(previous) ? previous?.changeBefore : previous?.lastChange;
    this.lastChange = trace.sent && this.mayHaveChanged ? this : this.changeBefore;
  }

  /** Whether it is the outcome of that intent. */
  answers(previous: Precedent | undefined): boolean {
    return previous?.stage === 'begun' && previous.generation === this.generation && this.trace.sent !== undefined;
  }

  get mayHaveChanged(): boolean {
    const { status, changed, carried } = this.verdict ?? {};
    return this.unknown || (!carried && (status === 'changed' || changed === true));
  }

  get verdict(): Verdict | undefined {
    return this.packed.outcome ?? this.packed.answer?.result;
  }

  /** It went out, and nobody knows how far it got. */
  get unknown(): boolean {
    return this.stage === 'begun' || (this.trace.sent !== undefined && this.verdict?.cause === 'cut-off');
  }

  /** It sent nothing, and said `changed`: such as `debug` under `changed_when`, which is there to notify. */
  get relays(): boolean {
    return !this.trace.sent && this.verdict?.status === 'changed' && this.verdict.items === undefined;
  }

  get failed(): boolean {
    return this.verdict?.cause !== undefined;
  }

  answer(): Answer {
    const { outcome, answer } = this.packed;
    return outcome ? over(unpack(outcome, this.unpacking) as Outcome) : (unpack(answer, this.unpacking) as Answer);
  }

  readings(): Readings {
    return unpack(this.trace, this.unpacking) as Trace;
  }
}

/** All that earlier runs did with one step of one host, or of one batch. */
export class EarlierStep {
  readonly parts = new Map<string, Precedent>();
  /** This run has come to it. */
  visited = false;
  /** It has changed the host, or may have, and has not got as far as notifying. */
  untold = false;
  private untoldBeforeIntent = false;

  constructor(readonly node: string) {}

  add(precedent: Precedent): void {
    const { stage, trace, verdict, failed } = precedent;
    if (precedent.answers(this.parts.get(trace.part))) this.untold = this.untoldBeforeIntent;
    if (stage === 'begun') this.untoldBeforeIntent = this.untold;
    this.parts.set(trace.part, precedent);
    const gotThrough = trace.part === TASK && stage === 'settled' && !failed && verdict?.status !== 'skipped';
    this.untold = gotThrough ? trace.unheard === true : this.untold || precedent.mayHaveChanged;
  }

  /** The latest generation in which it changed its host, or may have. */
  changedIn(): number | undefined {
    let latest: number | undefined;
    for (const { lastChange } of this.parts.values())
      if (lastChange) latest = Math.max(latest ?? 0, lastChange.generation);
    return latest;
  }

  /** The parts that went out and have, or may have, done their work. */
  effective(): Precedent[] {
    return [...this.parts.values()]
      .map((precedent) => precedent.acted ?? precedent)
      .filter(({ trace, failed, unknown, verdict }) => trace.sent && (!failed || unknown || verdict?.ignored));
  }
}

/** The steps of one host, or of one batch, by trail and node. */
export class EarlierSteps {
  private readonly byTrail = new Map<string, Map<string, EarlierStep>>();
  private ahead: EarlierStep[] | undefined;

  find(trail: string, node: string): EarlierStep | undefined {
    return this.byTrail.get(trail)?.get(node);
  }

  open(trail: string, node: string): EarlierStep {
    let steps = this.byTrail.get(trail);
    if (!steps) this.byTrail.set(trail, (steps = new Map()));
    let step = steps.get(node);
    if (!step) steps.set(node, (step = new EarlierStep(node)));
    return step;
  }

  all(): EarlierStep[] {
    return [...this.byTrail.values()].flatMap((steps) => [...steps.values()]);
  }

  /** Those that did work on a host, and that this run has yet to come to. */
  unvisited(): readonly EarlierStep[] {
    this.ahead ??= this.all().filter((step) => step.effective().length);
    if (this.ahead.some((step) => step.visited)) this.ahead = this.ahead.filter((step) => !step.visited);
    return this.ahead;
  }
}
