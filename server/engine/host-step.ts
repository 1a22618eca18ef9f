import type { GateAnswer } from '../../shared/commands.ts';
import type { Task } from '../playbook/types.ts';
import { messageOf } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { trustedFacts } from '../vars/host-variables.ts';
import type { HostScope } from '../vars/scope.ts';
import type { Batch, Row, SharedStep } from './batch.ts';
import type { Cohort } from './gates/cohort.ts';
import type { Question } from './gates/gates.ts';
import { Keywords } from './keywords.ts';
import { startRow } from './rows.ts';
import type { Run } from './run.ts';
import { Slots } from './slots.ts';
import type { Outcome, Step } from './steps.ts';
import type { World } from './world.ts';

/** One host while it takes one step. */
export class HostStep {
  readonly run: Run;
  readonly world: World;
  /** What the task's earlier items and attempts have registered or set. */
  readonly pending: VarLayer;
  startedAt = performance.now();
  /** An event has shown the host as busy with this step. */
  announced = false;
  /** Something has gone out to the host. */
  dispatched = false;
  /** The scope whose readings explain the result. */
  lastScope: HostScope | undefined;
  /** As they were last rendered. */
  lastArguments: Dict | undefined;
  private slots: Slots[] = [];

  constructor(
    readonly batch: Batch,
    readonly step: Step,
    readonly host: string,
    readonly key: string,
    private readonly shared: SharedStep,
    private readonly cohort: Cohort,
  ) {
    this.run = batch.run;
    this.world = batch.run.world;
    this.pending = { level: 'set_fact or register', vars: new Dict(), position: step.node.position };
  }

  /** A block's step gets a row only when it has something to show. */
  get row(): Row {
    return (this.shared.row ??= startRow(this.batch, this.step, this.host));
  }

  scope(itemVars?: Dict): HostScope {
    return (this.lastScope = this.batch.scope(this.host, this.step, itemVars, this.pending).watch());
  }

  keywords(scope: HostScope): Keywords {
    return new Keywords(this.world.templar, scope, this.step.node.position);
  }

  /** Lets the task's own conditions and later items see a result that the host does not have yet. */
  foresee({ register }: Task, { result, effects, effectHosts }: Outcome): void {
    const { vars } = this.pending;
    if (register) vars.set(register, result);
    for (const effect of effectHosts ? [] : (effects ?? [])) {
      if (effect.type === 'facts' && this.world.settings.injectFactsAsVars) {
        for (const [name, value] of trustedFacts(effect.facts)) vars.set(name, value);
      }
      if (effect.type !== 'set-vars' && effect.type !== 'include-vars') continue;
      for (const [name, value] of effect.vars.entries()) vars.set(name, value);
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
  async ask(key: string, question: Omit<Question, 'task' | 'title'>): Promise<GateAnswer> {
    const held = [...this.slots];
    this.releaseSlots();
    const { number, title } = this.row;
    const answer = await this.cohort.ask(key, this.host, { ...question, task: number, title });
    for (const slots of held) await this.take(slots);
    return answer;
  }

  /** The run ends while this host is busy: its cell must not spin for ever, nor claim an outcome. */
  abandon(error: unknown): void {
    if (!this.announced) return;
    this.world.recording.emit({
      type: 'host.finished',
      task: this.row.number,
      host: this.host,
      status: 'failed',
      message: `${messageOf(error)} The task was stopped, and may have done part of its work.`,
      ms: this.elapsed(),
      quiet: true,
    });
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
