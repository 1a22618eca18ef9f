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
    const { variables, hostvars, files } = this.trace as Trace;
    return unpack({ variables, hostvars, files }, this.unpacking) as Readings;
  }
}

/** An entry up to its trace. Hosts with the same outcome share it. */
export class Untraced {
  private parsed: PackedEntry | undefined;

  constructor(readonly text: string) {}

  get packed(): PackedEntry {
    return (this.parsed ??= JSON.parse(`${this.text}"trace":null}`) as PackedEntry);
  }
}

/** An entry as the journal has it. Most are of hosts that are done, and are never parsed whole. */
export interface RawEntry {
  readonly stage: Precedent['stage'];
  readonly generation: number;
  readonly unpacking: Unpacking;
  readonly data: string;
  /** Set where it is the outcome of a whole task. */
  readonly untraced: Untraced | undefined;
  readonly previous: RawEntry | undefined;
}

/** All that earlier runs did with one step of one host, or of one batch. */
export class EarlierStep {
  /** This run has come to it. */
  visited = false;
  /** The latest of the entries that have yet to be parsed. */
  unread: RawEntry | undefined;
  private known: Map<string, Precedent> | undefined;
  private owesNotice = false;
  private owedBeforeIntent = false;

  constructor(readonly node: string) {}

  get parts(): ReadonlyMap<string, Precedent> {
    return this.read();
  }

  /** It has changed the host, or may have, and has not got as far as notifying. */
  get untold(): boolean {
    this.read();
    return this.owesNotice;
  }

  /** True only where that can be told without parsing. */
  get isOfFirstRun(): boolean {
    return this.unread?.generation === 0;
  }

  markTold(): void {
    this.read();
    this.owesNotice = false;
  }

  /** The task's latest outcome, where that is no failure and the trace need not be read to tell so. */
  plainOutcome(): Outcome | undefined {
    const { unread } = this;
    const outcome = unread?.untraced?.packed.outcome;
    return unread && outcome && !outcome.cause ? (unpack(outcome, unread.unpacking) as Outcome) : undefined;
  }

  /** The same as a precedent, where only the first run has taken the step. It is not kept, and has no history. */
  firstOutcome(): Precedent | undefined {
    const { unread } = this;
    const outcome = unread?.untraced?.packed.outcome;
    if (!unread?.untraced || !outcome || outcome.cause || unread.generation > 0) return undefined;
    const trace = JSON.parse(unread.data.slice(unread.untraced.text.length + '"trace":'.length, -1)) as Trace;
    return new Precedent('settled', 0, trace, { outcome }, unread.unpacking, undefined);
  }

  private read(): Map<string, Precedent> {
    const parts = (this.known ??= new Map<string, Precedent>());
    if (!this.unread) return parts;
    const entries: RawEntry[] = [];
    for (; this.unread; this.unread = this.unread.previous) entries.push(this.unread);
    for (const { stage, generation, data, unpacking } of entries.reverse()) {
      const packed = JSON.parse(data) as Required<PackedEntry>;
      const { trace } = packed;
      const previous = parts.get(trace.part);
      const precedent = new Precedent(stage, generation, trace, packed, unpacking, previous);
      if (precedent.answers(previous)) this.owesNotice = this.owedBeforeIntent;
      if (stage === 'begun') this.owedBeforeIntent = this.owesNotice;
      parts.set(trace.part, precedent);
      const { failed, verdict } = precedent;
      const gotThrough = trace.part === TASK && stage === 'settled' && !failed && verdict?.status !== 'skipped';
      this.owesNotice = gotThrough ? trace.unheard === true : this.owesNotice || precedent.mayHaveChanged;
    }
    return parts;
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

/** The steps of one host, or of one batch. */
export class EarlierSteps {
  readonly all: EarlierStep[] = [];
  private ahead: EarlierStep[] | undefined;

  /** Those that did work on a host, and that this run has yet to come to. */
  unvisited(): readonly EarlierStep[] {
    this.ahead ??= this.all.filter((step) => step.effective().length);
    if (this.ahead.some((step) => step.visited)) this.ahead = this.ahead.filter((step) => !step.visited);
    return this.ahead;
  }
}
