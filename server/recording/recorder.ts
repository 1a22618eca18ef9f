import type { RecordedChange } from '../../shared/changes.ts';
import type { Body, EventData } from '../../shared/events.ts';
import type { Json } from '../../shared/json.ts';
import { LIMITS } from '../../shared/limits.ts';
import { kindOf } from '../engine/journal/entries.ts';
import type { ChangeEvent, JournalEntry, MadeChanges, Meeting, Recording } from '../engine/recording.ts';
import type { MachineEvent } from '../store/debts.ts';
import type { GateChange } from '../store/gates.ts';
import { readJournal } from '../store/journals.ts';
import { type Commit, commit, LEASE_MS, type Lease, LeaseLost } from '../store/leases.ts';
import { type Lines, readEvents } from '../store/log.ts';
import { readSources } from '../store/sources.ts';
import type { Store } from '../store/store.ts';
import { NOBODYS } from '../store/visit-tables.ts';
import { machineIds } from '../store/visits.ts';
import { describeMachine } from '../transport/identity.ts';
import { InputError, messageOf } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { Reach } from '../vars/secret-watch.ts';
import type { Launch } from '../workspace/launch.ts';
import { maskEvent } from '../masking/fields.ts';
import { Guard } from '../masking/guard.ts';
import type { Mask } from '../masking/masker.ts';
import { shownSettings, storedSettings } from '../launching/shown.ts';
import { encodeBody } from './body.ts';
import { ChangeKeeper } from './changes/keeper.ts';
import { Committer } from './committer.ts';
import { recallSecrets } from './earlier-runs.ts';
import { chooseFacts } from './facts.ts';
import { checksumsOfVariables } from './given.ts';
import { Growth } from './growth.ts';
import { emptyPart, entriesOf, type JournalPart } from './journal-parts.ts';
import { OutputStreams } from './output.ts';
import { SourceKeeper } from './sources.ts';
import { Tally } from './tally.ts';

const HEARTBEAT_MS = LEASE_MS / 10;
const MASK_AGAIN_MS = 250;

/** Writes a run to the store. */
export class Recorder implements Recording {
  past: readonly JournalEntry[] = [];
  readonly tally = new Tally();
  /** Called when the run can no longer be recorded and the steps in flight have ended, or it waits at a gate. */
  onStranded: () => void = () => {};
  beforeCommit: ((changes: Commit) => Promise<void>) | undefined;
  private readonly output = new OutputStreams((event, body) => {
    this.append(event, body, this.guard.masker);
    return this.lines.firstSeq + this.lines.events.length - 1;
  });
  private readonly growth = new Growth();
  private readonly committer = new Committer(
    () => this.take(),
    (changes, awaited) => this.write(changes, awaited),
    () => this.checkStranded(),
  );
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
  /** The hosts that have a step out. */
  private readonly busy = new Set<string>();
  private readonly idOfMachine: (key: string) => string;
  private lines: Lines;
  private part = emptyPart();
  private parts = 0;
  private inheritedParts = 0;
  private gates: GateChange[] = [];
  private machines: MachineEvent[] = [];
  private hostsDue = false;
  /** An intent is not yet on the disk, whether or not it is committed. */
  private volatile = false;
  private masked = { secrets: 0, at: 0 };
  sources: SourceKeeper;

  private constructor(
    private readonly store: Store,
    private readonly lease: Lease,
    private readonly launch: Launch,
    readonly guard: Guard,
    private readonly changes: ChangeKeeper,
  ) {
    this.idOfMachine = machineIds(store);
    changes.onShown = (path) => this.sources.showFile(path);
    this.lines = { firstSeq: lease.run.last_seq + 1, events: [], bodies: [] };
    this.sources = new SourceKeeper(guard, store, launch.directory, new Map());
  }

  /** `passwords` are masked but never journalled: they are not kept. */
  static async open(store: Store, lease: Lease, launch: Launch, passwords: string[]): Promise<Recorder> {
    const guard = new Guard(passwords);
    const recorder = new Recorder(store, lease, launch, guard, await ChangeKeeper.open(store, lease.run, guard));
    if (lease.run.last_seq > 0) await recorder.recall();
    shownSettings(recorder.guard.masker, launch);
    recorder.guard.onLearnt = (text, reach) =>
      (reach === 'run' ? recorder.part.secrets : (recorder.part.stepSecrets ??= [])).push(text);
    return recorder;
  }

  get failure(): Error | undefined {
    return this.committer.failure;
  }

  emit(event: EventData, body?: Body<Value>, mask: Mask = this.guard.masker): void {
    if (this.tally.ended) return;
    switch (event.type) {
      case 'host.output':
        return this.output.write(event, body?.output ?? '', mask);
      case 'host.started':
        this.busy.add(event.host);
        break;
      case 'host.finished':
      case 'host.stopped':
      case 'host.held':
        this.busy.delete(event.host);
        this.output.release(event, mask, body?.result);
        break;
      case 'host.item':
      case 'host.retry':
        this.output.release(event, mask, body?.result);
        break;
      case 'run.started':
        if (this.tally.started) return;
        event = { ...event, given: checksumsOfVariables(this.store, this.lease.run.project, this.launch) };
        break;
    }
    if (event.type === 'host.finished' && !event.delegate) this.keepFacts(event.host, body?.result, mask);
    this.sources.show(event, body);
    this.append(maskEvent(mask, event), body && 'host' in event ? this.growth.shorten(event.host, body) : body, mask);
  }

  changed(event: ChangeEvent, made: MadeChanges, mask: Mask = this.guard.masker): void {
    if (this.tally.ended || this.failure) return;
    const place = { seq: this.lines.firstSeq + this.lines.events.length, task: this.tally.nameOfRow(event.task) };
    const more = made.changes.length - LIMITS.changesPerStep;
    this.append(more > 0 ? { ...event, more } : event, { changes: this.changes.keep(event, place, made, mask) }, mask);
  }

  met(meeting: Meeting): void {
    const { visits } = this.tally;
    if (meeting.as === 'delegate') return visits.learn(meeting.host, { delegated: true });
    if (meeting.as === 'nobodys') return visits.learn(meeting.host, { machine: NOBODYS });
    const address = this.guard.masker.mask(describeMachine(meeting.machine)).replaceAll('\0', '');
    visits.learn(meeting.host, { machine: this.idOfMachine(meeting.machine), address });
  }

  shown(_host: string, made: MadeChanges, mask: Mask = this.guard.masker): RecordedChange[] {
    return this.changes.show(made, mask);
  }

  journal(entry: JournalEntry): void {
    if (this.tally.ended) return;
    this.part.entries.push(entry);
    this.volatile ||= kindOf(entry[0]) === 'intent';
    this.committer.soon();
  }

  flush(): Promise<void> {
    if (this.volatile && !this.tally.ended) this.committer.soon();
    return this.committer.flush();
  }

  keptUp(): Promise<void> {
    return this.committer.keptUp();
  }

  secret(text: string, reach?: Reach): void {
    this.guard.learn(text, reach);
  }

  close(): void {
    clearInterval(this.heartbeat);
  }

  private async recall(): Promise<void> {
    const { store } = this;
    const { id } = this.lease.run;
    const parts = await readJournal<JournalPart>(store, id);
    this.past = await entriesOf(parts);
    recallSecrets(this.guard, parts);
    this.parts = this.inheritedParts = parts.length;
    for await (const page of readEvents(store.db, id)) for (const event of page) this.tally.add(event, event.at);
    const stored = (await readSources(store, store.db, id)).map((source) => [source.path, source] as const);
    this.sources = new SourceKeeper(this.guard, store, this.launch.directory, new Map(stored));
    this.committer.soon();
  }

  /** The result is that of the next event. */
  private keepFacts(host: string, result: Value | undefined, mask: Mask): void {
    const chosen = chooseFacts(result, mask);
    if (chosen)
      this.tally.visits.learn(host, { facts: { seq: this.lines.firstSeq + this.lines.events.length, chosen } });
  }

  private append(event: EventData, body: Body<Value> | undefined, mask: Mask): void {
    const { firstSeq, events, bodies } = this.lines;
    const at = Date.now();
    this.tally.add(event, at);
    if (this.failure) return this.checkStranded();
    const json = body ? this.encode(body, mask) : '';
    const head = `{"seq":${firstSeq + events.length},"at":${at},${body ? '"body":true,' : ''}`;
    events.push(head + JSON.stringify(event).slice(1));
    bodies.push(json);
    if (event.type === 'gate.opened') this.gates.push({ opened: event.gate, at });
    else if (event.type === 'gate.closed') this.gates.push({ closed: event.gate });
    else if (
      event.type === 'handler.notified' ||
      event.type === 'handler.completed' ||
      event.type === 'machine.changed'
    ) {
      this.machines.push(event);
    }
    this.committer.soon();
  }

  private encode(body: Body<Value>, mask: Mask): string {
    try {
      return encodeBody(mask, body);
    } catch (error) {
      // A lazy value, such as `hostvars`, fails only when it is read.
      const result = mask.mask(`This result could not be stored: ${messageOf(error)}`);
      return JSON.stringify({ result, cut: true });
    }
  }

  private checkStranded(): void {
    if (this.busy.size === 0 || this.tally.waiting) setImmediate(this.onStranded);
  }

  private beat(): void {
    this.hostsDue = true;
    if (!this.tally.ended) this.committer.soon();
  }

  private take(): Commit {
    const { lines, part, gates, machines, tally } = this;
    this.lines = { firstSeq: lines.firstSeq + lines.events.length, events: [], bodies: [] };
    this.part = emptyPart();
    this.gates = [];
    this.machines = [];
    const due = this.hostsDue || tally.ended;
    this.hostsDue = false;
    const settings = this.maskAgain();
    return {
      lines: lines.events.length > 0 ? lines : undefined,
      replaced: this.output.takeSurplus(),
      journal:
        part.entries.length + part.secrets.length > 0 || part.stepSecrets
          ? { part: this.parts++, data: part }
          : undefined,
      inheritedParts: this.inheritedParts,
      progress: tally.takeProgress(due),
      sources: this.sources.take(),
      gates,
      machines,
      changed: this.changes.take(),
      drifted: tally.takeDrifted(),
      visits: tally.visits.take(due),
      settings,
    };
  }

  /** Sources and settings were stored before the run knew all its secrets. Gives the settings if they are due. */
  private maskAgain(): Record<string, Json> | undefined {
    const secrets = this.guard.masker.secrets.size + this.guard.sources.version;
    if (secrets === this.masked.secrets) return undefined;
    if (!this.tally.ended && Date.now() - this.masked.at < MASK_AGAIN_MS) return undefined;
    this.masked = { secrets, at: Date.now() };
    this.sources.maskAgain();
    return storedSettings(this.guard.masker, this.launch);
  }

  private async write(changes: Commit, awaited: boolean): Promise<void> {
    // A power cut must not take back the intent of a step that acts, which flushes first. Looking, and what the
    // controller settles by itself, can be done again.
    const durable = this.volatile && awaited;
    if (durable) this.volatile = false;
    try {
      await this.beforeCommit?.(changes);
      await commit(this.store, this.lease, changes);
      if (durable) await this.store.durable();
    } catch (error) {
      if (error instanceof LeaseLost) throw new InputError(error.message);
      throw new InputError(`The run stopped because it could not be recorded: ${messageOf(error)}.`, {
        help: `If the disk is full, free some space; then "playhead resume ${this.lease.run.id}" carries on.`,
      });
    }
  }
}
