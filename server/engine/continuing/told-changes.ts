// A follow-up is a step with `when: result is changed`, or the like. It is due once for each change.
import { registeredNames } from '../../playbook/register.ts';
import type { Task } from '../../playbook/types.ts';
import type { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import type { HostScope } from '../../vars/scope.ts';
import { hasChanged, isSuccess, type Outcome } from '../outcome.ts';
import type { Frame, Step, TaskStep } from '../steps.ts';
import { asksAboutChange, choicesOf, mentionedIn, steeringOf } from './mentions.ts';
import type { EarlierStep, Precedent } from './precedents.ts';

/** What a variable tells of a change. */
export interface Told {
  readonly name: string;
  readonly host: string;
  /** When the change was made. */
  readonly generation: number;
  /** The step has run again since, and changed nothing. */
  readonly kept: boolean;
  /** What that gave. Missing for a variable that is only made from such a result, or read through `hostvars`. */
  readonly fresh?: Dict;
  /** Its value depends on whether there was a change, so a step that reads it at all follows that up. */
  readonly decided?: boolean;
}

type Telling = Omit<Told, 'name' | 'host'>;

/** A step that a host has just taken. */
export interface Taken<Kind extends Step = Step> {
  readonly host: string;
  readonly step: Kind;
  earlier(): EarlierStep | undefined;
  scope(): HostScope;
}

/** The variables that tell of changes, as a continued run sets them. */
export class ToldChanges {
  private readonly byHost = new Map<string, Map<string, Told>>();
  /** By host, then by the id of the include or block. That of the play stands for its `meta` tasks that end something. */
  private readonly doors = new Map<string, Map<string, Told[]>>();
  private kept = false;
  /** A variable tells of a change that is kept, or was made after the first run. */
  private news = false;

  constructor(private readonly generation: number) {}

  /** `hosts` have got the variables of this outcome. */
  note(hosts: readonly string[], taken: Taken<TaskStep>, outcome: Outcome): void {
    const { node: task, frame } = taken.step;
    const { earlier } = taken;
    const sources = (): Told[] => this.sourcesOf(taken);
    const derived = (): Telling | undefined => this.derivedBy(taken);
    const names = registeredNames(task);
    if (names.length > 0) {
      const kept = outcome.registered !== undefined;
      const changed = hasChanged(outcome);
      const now = changed && !outcome.carried && !(isSuccess(outcome) && outcome.notifies === false);
      // A carried change of the first run is news to no step, and finding that out would have its entries parsed.
      const tells = !frame.recalled && (kept || (changed && (this.anyKept || !earlier()?.isOfFirstRun)));
      const generation = now ? this.generation : tells ? earlier()?.changedIn() : undefined;
      const fresh = kept && task.register ? outcome.result : undefined;
      // A follow-up that changed nothing on its host passes on the change that it had followed up.
      const passed = generation === undefined ? derived() : undefined;
      const passes = tells || (passed?.decided && outcome.status !== 'skipped');
      const told = generation !== undefined ? { generation, kept } : passes ? passed : undefined;
      this.set(hosts, names, told && { ...told, fresh });
    }
    if (this.byHost.size === 0 && !frame.recalled) return;
    if (mayEndSomething(task) && !(isSuccess(outcome) && outcome.meta)) {
      const { id } = frame.lineage.play;
      for (const host of hosts) this.noteDoor(host, id, [...(this.doors.get(host)?.get(id) ?? []), ...sources()]);
    }
    // A fact may just as well tell of a change by being left as it was.
    const unset = outcome.status === 'skipped' && task.action === 'set_fact' ? derived() : undefined;
    if (unset) this.set(hosts, task.args.keys().map(str), unset);
    if (!isSuccess(outcome)) return;
    if (outcome.includes && (task.context.when.length > 0 || task.loop)) {
      for (const host of hosts) this.noteDoor(host, frame.lineage.known(task).id, sources());
    }
    for (const effect of outcome.effects ?? []) {
      const grouped = effect.type === 'add-to-group' ? derived() : undefined;
      if (grouped) this.set(hosts, ['group_names', 'groups'], grouped);
      if (effect.type !== 'set-vars' && effect.type !== 'include-vars') continue;
      this.set(effect.on === undefined ? hosts : [effect.on], effect.vars.keys().map(str), derived());
    }
  }

  /** Whether any step has run again and found its own earlier change in place. */
  get anyKept(): boolean {
    return this.kept;
  }

  /** A block's loop has got its items. */
  noteItems(taken: Taken): void {
    const { host, step } = taken;
    if (this.anyKept) this.noteDoor(host, step.frame.lineage.known(step.node).id, this.sourcesOf(taken));
  }

  /** Those that let a host come to a step: through a conditional include, a loop, or past a `meta` task. */
  behind(host: string, { lineage }: Frame): Told[] {
    const doors = this.doors.get(host);
    return doors ? [lineage.play.id, ...lineage.enclosing()].flatMap((id) => doors.get(id) ?? []) : [];
  }

  /** The kept changes that today's text of a step speaks of. */
  mentionedBy(host: string, expressions: () => readonly string[], scope: () => HostScope): Told[] {
    const kept = this.anyKept ? [...(this.byHost.get(host)?.values() ?? [])].filter((told) => told.kept) : [];
    if (kept.length === 0) return [];
    const words = mentionedIn(expressions(), scope());
    return kept.filter(({ name }) => words.has(name));
  }

  /** Those that a step had read. */
  readBy(precedent: Precedent | undefined): Told[] {
    if (!precedent || this.byHost.size === 0) return [];
    const { variables = [], hostvars = [] } = precedent.readings();
    const own = variables.flatMap(([name]) => this.byHost.get(precedent.trace.host)?.get(name) ?? []);
    const others = hostvars.flatMap(([host, name]) => this.byHost.get(host)?.get(name) ?? []);
    return [...own, ...others.map((told) => ({ ...told, fresh: undefined }))];
  }

  private sourcesOf({ host, step: { node }, earlier, scope }: Taken): Told[] {
    // Only those count, and finding out what a step had read takes time.
    if (!this.news) return [];
    const expressions = (): string[] => [...steeringOf(node), ...(node.kind === 'task' ? choicesOf(node) : [])];
    const read = [...(earlier()?.parts.values() ?? [])].flatMap((part) => this.readBy(part));
    return [...read, ...this.mentionedBy(host, expressions, scope)];
  }

  /** What the variables that a task sets tell. */
  private derivedBy(taken: Taken<TaskStep>): Telling | undefined {
    const { node: task, frame } = taken.step;
    if (frame.recalled) return { generation: frame.notBefore, kept: true, decided: true };
    const doors = this.behind(taken.host, frame);
    const read = [...this.sourcesOf(taken), ...doors];
    const generation = read.reduce((latest, source) => Math.max(latest, source.generation), 0);
    const kept = read.some((source) => source.kept);
    if (!kept && generation === 0) return undefined;
    const decided =
      doors.length > 0 ||
      read.some((source) => source.decided) ||
      asksAboutChange(mentionedIn([...steeringOf(task), ...choicesOf(task)], taken.scope()));
    return kept || decided ? { generation, kept, decided } : undefined;
  }

  private noteDoor(host: string, id: string, told: Told[]): void {
    this.doors.set(host, (this.doors.get(host) ?? new Map()).set(id, told));
  }

  private set(hosts: readonly string[], names: readonly string[], told: Telling | undefined): void {
    this.kept ||= told?.kept === true;
    this.news ||= this.kept || (told?.generation ?? 0) > 0;
    for (const host of hosts) {
      for (const name of names) {
        if (!told) this.byHost.get(host)?.delete(name);
        else this.byHost.set(host, (this.byHost.get(host) ?? new Map()).set(name, { ...told, name, host }));
      }
    }
  }
}

function mayEndSomething({ action, args }: Task): boolean {
  return action === 'meta' && str(args.get('_raw_params') ?? '').startsWith('end_');
}
