// A follow-up is a step with `when: result is changed`, or the like. It is due once for each change.
import { registeredNames } from '../../playbook/register.ts';
import type { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { hasChanged, isSuccess, type Outcome } from '../outcome.ts';
import type { Frame, TaskStep } from '../steps.ts';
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
}

/** The variables that tell of changes, as a continued run sets them. */
export class ToldChanges {
  private readonly byHost = new Map<string, Map<string, Told>>();
  /** By host, then by the id of the include. */
  private readonly includes = new Map<string, Map<string, Told[]>>();

  constructor(private readonly generation: number) {}

  note(
    hosts: readonly string[],
    { node: task, frame }: TaskStep,
    outcome: Outcome,
    earlier: () => EarlierStep | undefined,
  ): void {
    const sources = (): Told[] => [...(earlier()?.parts.values() ?? [])].flatMap((part) => this.readBy(part));
    const derived = (): Pick<Told, 'generation' | 'kept'> | undefined => {
      const read = sources();
      const generation = read.reduce((latest, source) => Math.max(latest, source.generation), 0);
      return read.some(({ kept }) => kept) ? { generation, kept: true } : undefined;
    };
    const names = registeredNames(task);
    if (names.length > 0) {
      const kept = outcome.registered !== undefined;
      const changed = hasChanged(outcome);
      const now = changed && !outcome.carried && !(isSuccess(outcome) && outcome.notifies === false);
      const generation = now ? this.generation : kept || changed ? earlier()?.changedIn() : undefined;
      const fresh = kept && task.register ? outcome.result : undefined;
      // A follow-up that changed nothing on its host passes on the change that it had followed up.
      const told = generation !== undefined ? { generation, kept } : kept || changed ? derived() : undefined;
      this.set(hosts, names, told && { ...told, fresh });
    }
    if (!isSuccess(outcome) || this.byHost.size === 0) return;
    if (outcome.includes && (task.context.when.length > 0 || task.loop)) {
      const { id } = frame.lineage.known(task);
      for (const host of hosts) this.includes.set(host, (this.includes.get(host) ?? new Map()).set(id, sources()));
    }
    for (const effect of outcome.effects ?? []) {
      const grouped = effect.type === 'add-to-group' ? derived() : undefined;
      if (grouped) this.set(hosts, ['group_names', 'groups'], grouped);
      if (effect.type !== 'set-vars' && effect.type !== 'include-vars') continue;
      this.set(effect.on === undefined ? hosts : [effect.on], effect.vars.keys().map(str), derived());
    }
  }

  /** Those that the conditional or looped includes on the way to a step had read. */
  behind(host: string, { lineage }: Frame): Told[] {
    const includes = this.includes.get(host);
    return includes ? lineage.enclosing().flatMap((id) => includes.get(id) ?? []) : [];
  }

  /** Those that a step had read. */
  readBy(precedent: Precedent | undefined): Told[] {
    if (!precedent || this.byHost.size === 0) return [];
    const { variables = [], hostvars = [] } = precedent.readings();
    const own = variables.flatMap(([name]) => this.byHost.get(precedent.trace.host)?.get(name) ?? []);
    const others = hostvars.flatMap(([host, name]) => this.byHost.get(host)?.get(name) ?? []);
    return [...own, ...others.map((told) => ({ ...told, fresh: undefined }))];
  }

  private set(hosts: readonly string[], names: readonly string[], told: Omit<Told, 'name' | 'host'> | undefined): void {
    for (const host of hosts) {
      for (const name of names) {
        if (!told) this.byHost.get(host)?.delete(name);
        else this.byHost.set(host, (this.byHost.get(host) ?? new Map()).set(name, { ...told, name, host }));
      }
    }
  }
}
