import { handlerKey } from '../../../shared/run-state/endings.ts';
import type { HandlerName, PlaySection, StepIdentity } from '../../../shared/events.ts';
import type { Play, Task } from '../../playbook/types.ts';
import type { BatchPlace } from '../journal/entries.ts';
import { machineOf } from '../machine.ts';
import type { Run } from '../run.ts';
import type { Frame } from '../steps.ts';
import type { Debt } from '../world.ts';
import type { Handlers } from './handlers.ts';

export interface PlayOfHandlers {
  readonly run: Run;
  readonly play: Play;
  readonly place: BatchPlace;
  readonly handlers: Handlers;
}

interface Notifier {
  step: StepIdentity;
  section: PlaySection;
}

interface Due {
  /** The generation of the run that notified it last. */
  since: number;
  /** More than one where an earlier run is owed it under another name. */
  names: HandlerName[];
}

/** The handlers that one host is owed in one play. */
export class Notifications {
  /** As tasks gave them. A role that is included before the flush may bring a handler that hears one too, or instead. */
  private readonly topics = new Map<string, { notifier: Notifier; heardBy: readonly Task[] }>();
  private readonly due = new Map<Task, Due>();
  /** Those that are due for an earlier run, which knew no topics. */
  private readonly claimed = new Map<Task, Notifier>();
  private running: Due | undefined;
  private machine: { key: string | undefined } | undefined;

  constructor(
    private readonly of: PlayOfHandlers,
    private readonly host: string,
    private readonly spectator: boolean,
  ) {}

  notify(topic: string, task: Task, frame: Frame): void {
    const { run, handlers } = this.of;
    const step = frame.lineage.identity(task, run.world.fingerprint);
    const notifier = { step, section: frame.playSection };
    const heardBy = handlers.notifiedBy(topic);
    const earlier = this.topics.get(topic);
    const soFar = new Set([...(earlier?.heardBy ?? []), ...heardBy]);
    this.topics.set(topic, { notifier: earlier?.notifier ?? notifier, heardBy: [...soFar] });
    for (const handler of heardBy) this.owe(handler, notifier, run.generation, frame);
  }

  /** A debt is notified again at the step that first notified it, so that it runs between the same neighbours. */
  callIn(task: Task, frame: Frame): void {
    const { fingerprint } = this.of.run.world;
    const { handlers } = this.of;
    for (const debt of this.debts()) {
      if (!frame.lineage.leadsTo(task, debt.step, fingerprint)) continue;
      const meant = handlers.meantBy(debt);
      // A handler that was both renamed and edited is the new one that the same step notifies.
      const isNew = (handler: Task): boolean => handlers.outlineOf(handler).get(handler)?.novel === true;
      this.claim(debt, meant.length > 0 ? meant : handlers.namedIn(task).filter(isNew), frame);
    }
  }

  /** At the end of a section: the debts whose step has not come, and is not going to. */
  callInOrphans(frame: Frame): void {
    const { run, play, handlers } = this.of;
    for (const debt of this.debts())
      if (!run.debts.liesAhead(debt, play, frame)) this.claim(debt, handlers.meantBy(debt), frame);
  }

  anyDue(flush: Frame): boolean {
    const { handlers, run } = this.of;
    this.passOnClaims(flush);
    if (this.topics.size === 0) return this.due.size > 0;
    const hearing = new Set([...this.topics.keys()].flatMap((topic) => handlers.notifiedBy(topic)));
    for (const [topic, { notifier, heardBy }] of this.topics) {
      for (const handler of handlers.notifiedBy(topic)) this.owe(handler, notifier, run.generation, flush);
      for (const replaced of heardBy.filter((handler) => !hearing.has(handler))) {
        const names = this.due.get(replaced)?.names ?? [];
        this.due.delete(replaced);
        this.tellCompleted(names, false, flush);
      }
    }
    this.topics.clear();
    return this.due.size > 0;
  }

  /** Gives the generation that notified the handler, if it is due. It is then the one that runs. */
  take(handler: Task): number | undefined {
    this.running = this.due.get(handler);
    this.due.delete(handler);
    return this.running?.since;
  }

  /** The handler that runs is through. Saying so again does nothing. */
  complete(frame: Frame, ran: boolean): void {
    const { running, host } = this;
    const { journal, debts } = this.of.run;
    this.running = undefined;
    if (!running || !frame.handler) return;
    journal.once('handled', [host, frame.lineage.trail, frame.lineage.known(frame.handler).id]);
    const paid = this.debts().filter((debt) => this.of.handlers.meantBy(debt).includes(frame.handler as Task));
    // One that its `when` has skipped has done nothing for an earlier run.
    if (ran) for (const debt of paid) debts.drop(host, debt);
    this.tellCompleted([...running.names, ...(ran ? paid.map((debt) => debt.handler) : [])], ran, frame);
  }

  private debts(): readonly Debt[] {
    return this.spectator ? [] : this.of.run.debts.of(this.host);
  }

  private claim(debt: Debt, payers: readonly Task[], frame: Frame): void {
    const { run } = this.of;
    for (const handler of payers) {
      run.debts.drop(this.host, debt);
      this.claimed.set(handler, debt);
      this.owe(handler, debt, debt.generation ?? run.generation, frame).names.push(debt.handler);
    }
  }

  /** Like a topic, a debt goes to the handler of the role's last inclusion, or both would run. */
  private passOnClaims(flush: Frame): void {
    for (const [handler, notifier] of this.claimed) {
      const heir = this.of.handlers.heirOf(handler);
      const due = this.due.get(handler);
      if (!due || heir === handler) continue;
      this.due.delete(handler);
      this.owe(heir, notifier, due.since, flush).names.push(...due.names);
    }
    this.claimed.clear();
  }

  private owe(handler: Task, { step, section }: Notifier, since: number, { path }: Frame): Due {
    const { run, handlers, place } = this.of;
    let due = this.due.get(handler);
    if (!due) {
      const name = handlers.describe(handler);
      this.due.set(handler, (due = { since, names: [name] }));
      const event = { type: 'handler.notified', ...this.about(name), step, section } as const;
      const node = handlers.outlineOf(handler).get(handler)?.id;
      run.progress.tell([...place, path, this.host, handlers.all.indexOf(handler)], event, node);
    }
    due.since = Math.max(due.since, since);
    return due;
  }

  private tellCompleted(names: readonly HandlerName[], ran: boolean, { path }: Frame): void {
    const { run, place } = this.of;
    const told = [...this.due.values()].flatMap((due) => due.names);
    for (const handler of names) {
      if (told.some((other) => handlerKey(other) === handlerKey(handler))) continue;
      told.push(handler);
      const event = {
        type: 'handler.completed',
        ...this.about(handler),
        ran: ran && !run.world.options.check,
      } as const;
      run.progress.tell([...place, path, this.host, handlerKey(handler)], event);
    }
  }

  private about(handler: HandlerName): { host: string; machine: string | undefined; handler: HandlerName } {
    return { host: this.host, machine: this.machineKey(), handler };
  }

  private machineKey(): string | undefined {
    return (this.machine ??= { key: machineOf(this.of.run.world, this.of.play, this.host) }).key;
  }
}
