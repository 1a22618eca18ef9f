import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import type { ModuleResult, TaskContext } from '../types.ts';
import { type AttributeChange, planAttributes, type Wanted } from './attributes.ts';
import { CommandGroups } from './command-groups.ts';
import { attributeDiff } from './diff.ts';
import { pathWord, runSteps } from './script.ts';
import { parseStat, pathInfo, STAT, type Stat, stateOf } from './stat.ts';
import { type Times, touchCommands } from './times.ts';

type Current = Parameters<typeof planAttributes>[0] & Partial<Stat>;

/** All that the `file` module will do to a path. It is carried out in one round trip. */
export class PathPlan {
  /** What a link leads to. */
  source: string | undefined;
  private readonly steps: string[] = [];
  private readonly attributes = new CommandGroups();
  private readonly shown: Pick<AttributeChange, 'before' | 'after'>;

  constructor(
    readonly path: string,
    readonly wanted: Wanted,
    private readonly times: Times,
    /** What is reported if nothing is done. */
    private readonly found: Stat | undefined,
  ) {
    this.shown = { before: { path }, after: { path } };
  }

  /** Makes, replaces or removes the path. */
  change(from: Stat | undefined, state: string, command: string): void {
    this.steps.push(command);
    if (stateOf(from) !== state) this.show({ state: stateOf(from) }, { state });
  }

  show(before: AttributeChange['before'], after: AttributeChange['after']): void {
    Object.assign(this.shown.before, before);
    Object.assign(this.shown.after, after);
  }

  /** Gives a path the wanted attributes and times. With `follow`, `current` is what a link at the path leads to. */
  settle(path: string, current: Current, { follow = false, shown = true } = {}): void {
    const { commands, before, after } = planAttributes(current, this.wanted);
    const reaching = follow ? commands.map((command) => command.replace('chown -h', 'chown')) : commands;
    this.attributes.add([...touchCommands(current, this.times), ...reaching], pathWord(path));
    if (shown) this.show(before, after);
  }

  async apply(host: Host, task: TaskContext, data: Record<string, Plain>): Promise<ModuleResult> {
    const steps = [...this.steps, ...this.attributes.steps()];
    const changed = steps.length > 0;
    let stat = this.found;
    if (changed && !task.check) {
      const word = pathWord(this.path);
      const line = await runSteps(host, `change ${this.path}`, [...steps, `[ ! -e ${word} ] || ${STAT} ${word}`]);
      stat = line.length > 0 ? parseStat(line.toString()) : undefined;
    }
    const diff = task.diff && changed ? [attributeDiff(this.shown)] : undefined;
    return { changed, diff, data: { ...data, ...pathInfo(stat) } };
  }
}
