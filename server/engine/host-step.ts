import type { GateAnswer } from '../../shared/commands.ts';
import { CURRENT_TASK } from '../playbook/register.ts';
import type { Task } from '../playbook/types.ts';
import { Dict, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { trustedFacts } from '../vars/host-variables.ts';
import { Reads } from '../vars/reads.ts';
import type { HostScope } from '../vars/scope.ts';
import type { Batch, SharedStep } from './batch.ts';
import type { Sight } from './continuing/preview-notes.ts';
import { CurrentTask } from './current-task.ts';
import type { Cohort } from './gates/cohort.ts';
import type { Question } from './gates/gates.ts';
import type { AskPlace, HostPlace, Readings, Row, Trace } from './journal/entries.ts';
import { Keywords } from './keywords.ts';
import type { AimedEffect } from './outcome.ts';
import { startRow } from './rows.ts';
import type { Run } from './run.ts';
import { Slots } from './slots.ts';
import type { Step } from './steps.ts';
import type { Walker } from './walker.ts';
import type { World } from './world.ts';

/** Who takes a step: each host, or one for the batch. With `run-once` all the others get its variables. */
export type Party = 'each' | 'one' | 'run-once';

/** One host while it takes one step. */
export class HostStep {
  readonly run: Run;
  readonly world: World;
  readonly host: string;
  readonly place: HostPlace;
  /** What the task's earlier items and attempts have registered or set. */
  readonly pending: VarLayer;
  /** What the present item, or question, has read. */
  reads: Reads;
  startedAt = performance.now();
  /** An event has shown the host as busy with this step. */
  announced = false;
  /** Something has gone out to the host, and whether its answer is still to come. */
  dispatched = false;
  inFlight = false;
  /** An earlier try has changed the host, or may have, and no handler was told. */
  untold = false;
  /** The parts that such a try has changed, or may have. */
  changedBeforeRetry: Set<string> | undefined;
  /** The scope whose readings explain the result. */
  lastScope: HostScope | undefined;
  /** As they were last rendered. */
  lastArguments: Dict | undefined;
  private slots: Slots[] = [];

  constructor(
    readonly batch: Batch,
    public step: Step,
    readonly walker: Walker,
    readonly party: Party,
    private readonly shared: SharedStep,
    private readonly cohort: Cohort,
  ) {
    this.run = batch.run;
    this.world = batch.run.world;
    this.host = walker.name;
    this.place = [batch.place[0], batch.place[1], step.frame.path, walker.name];
    this.pending = { level: 'set_fact or register', vars: new Dict(), position: step.node.position };
    this.reads = new Reads(this.world.variables);
  }

  /** A block's step gets a row only when it has something to show. */
  get row(): Row {
    return (this.shared.row ??= startRow(this.batch, this.step, this.host));
  }

  /** Whose step it is: the host's, or that of the batch with this number. */
  get owner(): string | number {
    return this.party === 'each' ? this.host : this.batch.number;
  }

  sight(): Sight {
    const { step, host, batch } = this;
    const { id } = step.frame.lineage.known(step.node);
    const { position } = step.node;
    return { host, untouched: this.walker.spectator, play: batch.plan.name, step: id, title: this.row.title, position };
  }

  scope(itemVars?: Dict): HostScope {
    return (this.lastScope = this.batch.scope(this.host, this.step, itemVars, this.pending).watch(this.reads));
  }

  keywords(scope: HostScope): Keywords {
    return new Keywords(this.world.templar, scope, this.step.node.position);
  }

  /** A Retry has found the task edited. */
  becomes(task: Task): void {
    this.step = this.walker.step = { kind: 'task', node: task, frame: this.step.frame };
  }

  /** The next item begins. */
  readAfresh(): void {
    this.run.planning?.absorb(this);
    this.reads = new Reads(this.world.variables);
  }

  /** The digest of the step as it is written. `further` is what else decides the part in question. */
  text(further?: unknown): string {
    const { node, frame } = this.step;
    const { text } = frame.lineage.known(node).mark;
    const party = this.party === 'each' ? '' : frame.lineage.party;
    return further === undefined && !party ? text : this.run.digests.of([text, party, further]);
  }

  /** What a run that continues this one will know of a part of this step. */
  trace(part: string, text: string, read: Readings = this.run.digests.ofReads(this.reads)): Trace {
    const { node, frame } = this.step;
    const batch = this.party === 'each' ? undefined : this.batch.number;
    const { trail } = frame.lineage;
    return {
      host: this.host,
      batch,
      trail,
      node: frame.lineage.known(node).id,
      part,
      text,
      rescuer: frame.rescuer,
      variables: read.variables,
      hostvars: read.hostvars,
      files: read.files,
    };
  }

  /** `_task`, which the step's scopes have from the first call on. */
  currentTask(): CurrentTask {
    const known = this.pending.vars.get(CURRENT_TASK);
    const current = known instanceof CurrentTask ? known : new CurrentTask();
    this.pending.vars.set(CURRENT_TASK, current);
    return current;
  }

  /** Lets the task's own conditions and later items see a result that the host does not have yet. */
  foresee({ register, projections }: Task, result: Dict, effects: readonly AimedEffect[] = []): void {
    const set = (name: Value, value: Value): void => {
      this.pending.vars.set(name, value);
      this.reads.makes(name);
    };
    this.currentTask().record(result);
    if (register) set(register, result);
    for (const [name, template] of projections ?? []) set(name, template);
    // As in Ansible, the rest of the task sees even the facts that are for its delegate.
    for (const effect of effects) {
      if (effect.type === 'facts' && this.world.settings.injectFactsAsVars) {
        for (const [name, value] of trustedFacts(effect.facts)) set(name, value);
      }
      if (effect.type !== 'set-vars' && effect.type !== 'include-vars') continue;
      for (const [name, value] of effect.vars.entries()) set(name, value);
    }
  }

  /** Waits for a place under `throttle` and, if `fork` is set, under `forks`. Both are kept until the step ends. */
  async takeSlots(throttle: number, fork: boolean): Promise<void> {
    if (this.slots.length > 0) return;
    if (throttle > 0) await this.take((this.shared.throttle ??= new Slots(throttle)));
    if (fork) await this.take(this.run.forks);
    this.run.checkGoing();
    if (!this.announced) this.startedAt = performance.now();
  }

  releaseSlots(): void {
    for (const slots of this.slots.splice(0)) slots.give();
  }

  /** Waits at a gate. Other hosts may use this one's fork meanwhile. */
  async ask(place: AskPlace, question: Omit<Question, 'task' | 'title'>): Promise<GateAnswer> {
    const held = [...this.slots];
    this.releaseSlots();
    this.announced = true;
    const { number, title } = this.row;
    const answer = await this.cohort.ask(place, this.host, { ...question, task: number, title });
    for (const slots of held) await this.take(slots);
    return answer;
  }

  /** The run ends while this host is busy: its cell must not spin for ever, nor claim an outcome. */
  abandon(): void {
    if (!this.announced) return;
    const { host, inFlight } = this;
    this.walker.cutShort = true;
    this.world.recording.emit({ type: 'host.stopped', task: this.row.number, host, ms: this.elapsed(), inFlight });
  }

  elapsed(): number {
    return Math.round(performance.now() - this.startedAt);
  }

  private async take(slots: Slots): Promise<void> {
    const turn = slots.take();
    if (turn) await turn;
    this.slots.push(slots);
  }
}
