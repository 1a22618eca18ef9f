import { handlerKey } from '../../../shared/run-state/endings.ts';
import type { Task } from '../../playbook/types.ts';
import type { Value } from '../../values/model.ts';
import type { Batch } from '../batch.ts';
import type { Lineage } from '../identity/lineage.ts';
import type { Known } from '../identity/outline.ts';
import { TASK } from '../journal/entries.ts';
import type { Journal } from '../journal/journal.ts';
import type { Outcome } from '../outcome.ts';
import type { Frame, Step } from '../steps.ts';
import type { Debt } from '../world.ts';
import type { Continuing, Meanwhile } from './earlier.ts';
import { Ledger } from './ledger.ts';
import { maySetVariables } from './mentions.ts';
import type { EarlierStep, Precedent } from './precedents.ts';
import type { Preview } from './preview-notes.ts';
import { type Taken, ToldChanges } from './told-changes.ts';

/** What a run knows of the runs that it continues. */
export class Continuation {
  readonly generation: number;
  readonly ledger: Ledger;
  readonly told: ToldChanges;
  /** The hosts that are left alone. */
  readonly done: ReadonlySet<string>;
  /** By play: hosts that had seemed done, until a step of this run brought them into it. */
  private readonly latecomers = new Map<string, ReadonlySet<string>>();
  /** For each host, the latest generation in which a step that this run has passed may have undone later ones. */
  private readonly disturbed = new Map<string, number>();

  constructor(
    readonly given: Continuing,
    private readonly journal: Journal,
    directory: string,
    parseYaml: (text: string) => Value,
    /** Set where the run is only walked, to tell what it would do. */
    readonly preview?: Preview,
  ) {
    this.generation = given.earlier.length;
    this.told = new ToldChanges(this.generation);
    this.ledger = new Ledger(given.earlier, directory, parseYaml);
    const also = new Set(given.alsoHosts);
    this.done = new Set([...this.ledger.standings.done].filter((host) => !also.has(host)));
    for (const [[host, generation]] of journal.recallAll('disturbed')) this.disturbed.set(host, generation);
  }

  /** `hosts` are those that steps such as `add_host` have given the play. The earlier runs may not have got that far. */
  admit({ id, mark, novel }: Known, hosts: readonly string[]): void {
    // Hosts that were done are not given edits.
    if (novel || this.ledger.outlines.marksOf(id)[0]?.detail !== mark.detail) return;
    const through = this.ledger.standings.play(id)?.through;
    this.latecomers.set(id, new Set(hosts.filter((host) => !through?.get(host))));
  }

  leavesAlone(host: string, play: string): boolean {
    return this.done.has(host) && !this.latecomers.get(play)?.has(host);
  }

  /** The hosts of a batch that only go along: those that are done, and all of a finished batch of an unfinished play. */
  spectators(play: string, batch: number, hosts: readonly string[]): ReadonlySet<string> {
    const { through, batches } = this.ledger.standings.play(play) ?? {};
    const finished = batches?.[batch] !== undefined && hosts.every((host) => through?.get(host));
    const passed = finished && [...(through?.values() ?? [])].includes(false);
    return new Set(
      hosts.filter((host) => this.leavesAlone(host, play) || (passed && !this.given.alsoHosts?.includes(host))),
    );
  }

  /** The first generation whose work in this play counts for the host. */
  playCountsFrom(host: string, play: string): number {
    const { ledger, given } = this;
    if (!given.restartPlay || ledger.standings.play(play)?.through.get(host) !== false) {
      return ledger.restarts.get(host)?.get(play) ?? 0;
    }
    this.journal.once('restarted', [host, play]);
    return this.generation;
  }

  /** The handlers that completed at a flush, each with its generation. */
  handledAt(host: string, trail: string): ReadonlyMap<string, number> | undefined {
    return this.ledger.handled.get(host)?.get(trail);
  }

  /**
   * What a completed handler, or a task that it included, has to give a restarted play that does not notify it again.
   * One host may have taken it for the batch.
   */
  toRecall(batch: Batch, host: string, task: Task, lineage: Lineage): EarlierStep | undefined {
    if (!maySetVariables(task)) return undefined;
    const { id } = lineage.known(task);
    const step = this.ledger.find(host, lineage.trail, id) ?? this.ledger.find(batch.number, lineage.trail, id);
    const whole = step?.parts.get(TASK);
    const sameShape = step?.parts.has('items') === (task.loop !== undefined);
    return sameShape && whole?.stage === 'settled' && (!whole.failed || whole.verdict?.ignored) ? step : undefined;
  }

  /** `owner` is the host, or the number of the batch for which one host takes the step. */
  stepOf(owner: string | number, { node, frame }: Step): EarlierStep | undefined {
    return this.ledger.find(owner, frame.lineage.trail, frame.lineage.known(node).id);
  }

  visit(batch: Batch, owner: string | number, host: string, step: Step): void {
    const earlier = step.kind === 'task' ? this.stepOf(owner, step) : undefined;
    if (earlier) earlier.visited = true;
    if (step.kind === 'question' && step.question.ask === 'items')
      this.told.noteItems(this.taken(batch, owner, host, step));
  }

  /** `hosts` have got the variables of this outcome. */
  applied(
    batch: Batch,
    owner: string | number,
    host: string,
    step: Step,
    hosts: readonly string[],
    outcome: Outcome,
  ): void {
    if (step.kind === 'task') this.told.note(hosts, this.taken(batch, owner, host, step), outcome);
  }

  private taken<Kind extends Step>(batch: Batch, owner: string | number, host: string, step: Kind): Taken<Kind> {
    return { host, step, earlier: () => this.stepOf(owner, step), scope: () => batch.scope(host, step) };
  }

  /** Whether it got through, or failed in a way that the playbook or a person dealt with. */
  finished(precedent: Precedent, step: EarlierStep, frame: Frame): boolean {
    const { stage, failed, verdict, generation, trace } = precedent;
    if (stage !== 'settled') return false;
    if (!failed || verdict?.ignored) return true;
    const whole = step.parts.get(TASK);
    if (whole?.verdict?.ignored && whole.generation >= generation) return true;
    const block = trace.rescuer && this.ledger.blocks.get(trace.host)?.get(trace.rescuer);
    const rescued = block ? block.turn === 'settled' && generation >= block.tailFrom : false;
    return rescued && verdict?.status === 'failed' && frame.rescuer !== undefined;
  }

  disturb(host: string, generation: number): void {
    if (generation <= this.disturbedIn(host)) return;
    this.disturbed.set(host, generation);
    this.journal.once('disturbed', [host, generation]);
  }

  disturbedIn(host: string): number {
    return this.disturbed.get(host) ?? 0;
  }

  forgetSettledDebts({ stillOwed }: Meanwhile): void {
    const { debts } = this.ledger.standings;
    const keyOf = ({ machine, handler }: Pick<Debt, 'machine' | 'handler'>): string =>
      JSON.stringify([machine, handlerKey(handler)]);
    const settled = this.journal.decide('settled-debts', [], () => {
      const owed = new Set(stillOwed?.map(keyOf));
      // The store keeps no debt of a host that is nobody's.
      const all = stillOwed ? [...debts.values()].flat().filter(({ machine }) => machine !== undefined) : [];
      return all.map(keyOf).filter((key) => !owed.has(key));
    });
    this.ledger.standings.forgetDebts((debt) => settled.includes(keyOf(debt)));
  }
}
