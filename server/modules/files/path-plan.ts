import { type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Attributes, Change, State } from '../changes.ts';
import { printStat } from '../shell/dialects.ts';
import { runSteps } from '../shell/steps.ts';
import { pathWord } from '../shell/words.ts';
import { type Decision, ModuleFailure, type TaskContext } from '../types.ts';
import { type Current, planAttributes } from './attributes.ts';
import { CommandGroups } from './command-groups.ts';
import type { FirstOwner } from './first-owner.ts';
import { pathChange, pathState } from './path-change.ts';
import { parseStat, pathInfo, type Stat, stateOf } from './stat.ts';
import { staleTimes, type Times, touchCommands } from './times.ts';
import type { Wanted } from './wanted.ts';
import { decisionOn, needingAccounts, type Work } from './work.ts';

type Sides = Record<'before' | 'after', Attributes>;

/** All that the `file` module will do to a path and those around it. It is carried out in one round trip. */
export class PathPlan {
  private readonly steps: Script[] = [];
  private readonly lastSteps: Script[] = [];
  private readonly attributes = new CommandGroups();
  private readonly changes = new Map<string, Change>();
  /** Ansible's diff, which is one for all paths. */
  private readonly shown: Sides;
  /** The part of it that does not tell of owner and mode. */
  private readonly shownOfKind: Sides;
  /** More for the diff's first side, which takes a round trip to learn. */
  furtherBefore: (() => Promise<Attributes>) | undefined;

  constructor(
    readonly path: string,
    readonly wanted: Wanted,
    private readonly times: Times,
    /** What is reported if nothing is done. */
    private readonly found: Stat | undefined,
    /** Only for the diff: a new path is given its owner whatever this says. */
    private readonly firstOwner?: FirstOwner,
  ) {
    this.shown = { before: { path }, after: { path } };
    this.shownOfKind = { before: { path }, after: { path } };
  }

  /** Makes, replaces or removes the path. `state` is the task's word for what it becomes. */
  change(
    from: { entry: Stat | undefined; link?: string },
    state: string,
    after: State | undefined,
    command: Script,
  ): void {
    this.steps.push(command);
    this.changes.set(this.path, pathChange(this.path, from.entry && pathState(from.entry, { link: from.link }), after));
    if (stateOf(from.entry) !== state) this.show({ state: stateOf(from.entry) }, { state });
  }

  /** Runs this once the attributes are set. */
  finishWith(step: Script): void {
    this.lastSteps.push(step);
  }

  show(before: Attributes, after: Attributes): void {
    addTo(this.shown, { before, after });
    addTo(this.shownOfKind, { before, after });
  }

  /** Gives a path the wanted attributes and times. With `follow`, `current` is what a link at the path leads to. */
  settle(path: string, current: Current, { follow = false, shown = true } = {}): void {
    const { wanted, times } = this;
    const { commands } = planAttributes(current, wanted, { follow });
    const all = [...touchCommands(current, times), ...commands];
    if (all.length === 0 && !current.predicted) return;
    this.attributes.add(all, pathWord(path));
    if (shown) {
      addTo(this.shown, planAttributes(current.predicted ? { ...current, ...this.firstOwner } : current, wanted));
    }
    const stale = current.predicted ? [] : staleTimes(current, times);
    const withTimes = (state: State, time: (name: keyof Times) => string | undefined): State => ({
      attributes: { ...state.attributes, ...Object.fromEntries(stale.map((name) => [name, time(name)])) },
    });
    const made = this.changes.get(path);
    const old = current.predicted ? undefined : withTimes(pathState(current), (name) => current[name]?.clock);
    const state = { attributes: { ...made?.after?.attributes, ...pathState(current, { wanted }).attributes } };
    this.changes.set(
      path,
      pathChange(
        path,
        made ? made.before : old,
        withTimes(state, (name) => times[name]),
      ),
    );
  }

  decision(host: Host, task: TaskContext, data: Attributes): Decision {
    const { path, shown, furtherBefore } = this;
    const [first, ...others] = this.changes.values();
    const showing = (sides: Sides | undefined): Change[] =>
      first ? [{ ...first, views: sides && [{ of: 'fields', ...sides }] }, ...others] : [];
    const withFurther = furtherBefore && (async () => ({ ...shown.before, ...(await furtherBefore()) }));
    const work: Work<Stat | undefined> = {
      changes: showing(shown),
      withText: withFurther && (async () => showing({ ...shown, before: await withFurther() })),
      predict: () => this.found,
      apply: async () => {
        const report = sh`[ ! -e ${pathWord(path)} ] || ${printStat(pathWord(path))}`;
        const steps = [...this.steps, ...this.attributes.steps(), ...this.lastSteps, report];
        const line = await runSteps(host, `change ${path}`, steps).catch((error: unknown) => {
          if (!(error instanceof ModuleFailure) || task.signal.aborted) throw error;
          throw new ModuleFailure(error.message, { path, ...pathInfo(this.found) });
        });
        return line.length > 0 ? parseStat(line.toString()) : undefined;
      },
    };
    const lookedUp = this.found !== undefined && this.steps.length === 0;
    const found = this.found && { path, stat: this.found };
    const silent = !first && data['state'] === 'absent';
    const decision = decisionOn(needingAccounts(this.wanted, task, work, { lookedUp, found }), (stat) => ({
      data: { ...data, ...pathInfo(stat) },
      registeredDiff: (diffMode) => (diffMode && !silent ? shown : undefined),
    }));
    if (decision.kind !== 'change' || this.steps.length === 0 || furtherBefore) return decision;
    // Ansible's check mode compares no attributes of a path that it would first have to make.
    const foreseen = shown.after['state'] === 'touch' ? undefined : this.shownOfKind;
    return {
      ...decision,
      predict: async () => ({
        ...(await decision.predict?.()),
        changes: showing(foreseen),
        registeredDiff: undefined,
      }),
    };
  }
}

function addTo(sides: Sides, { before, after }: Sides): void {
  Object.assign(sides.before, before);
  Object.assign(sides.after, after);
}
