import { taskTitle } from '../playbook/names.ts';
import { selectedByTags } from '../playbook/tags.ts';
import type { Node, Play, Task } from '../playbook/types.ts';
import { tasksOf } from '../playbook/walk.ts';
import { fnmatch } from '../values/fnmatch.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { Keywords } from './keywords.ts';
import type { World } from './world.ts';

/** What `--start-at-task` leaves out. */
export interface Start {
  readonly found: boolean;
  readonly skipped: ReadonlySet<Task>;
}

/** A play that has no hosts is passed over, so the task is looked for in the next. */
export function findStart(world: World, plays: readonly Play[], hasHosts: (play: Play) => boolean): Start {
  const pattern = world.options.startAtTask;
  const skipped = new Set<Task>();
  if (pattern === undefined) return { found: true, skipped };
  for (const play of plays) {
    const byTags = new Selection(world, play, { found: true, skipped: new Set() });
    const nodes = [...play.preTasks, ...play.tasks, ...play.postTasks];
    const rescuing = new Set(rescueTasks(nodes));
    const counts = hasHosts(play);
    for (const task of tasksOf(nodes)) {
      const name = task.name === undefined ? undefined : str(task.name);
      const names = [name ?? '', taskTitle(task, name)];
      const matches = names.some((each) => each === pattern || fnmatch(each, pattern));
      if (counts && matches && !rescuing.has(task) && byTags.includes(task)) return { found: true, skipped };
      skipped.add(task);
    }
    skipped.add(play.gatherTask);
  }
  return { found: false, skipped };
}

function rescueTasks(nodes: readonly Node[]): Task[] {
  return nodes.flatMap((node) => {
    if (node.kind === 'task') return [];
    if (node.kind === 'role') return rescueTasks(node.tasks);
    return [...tasksOf(node.rescue), ...rescueTasks([...node.block, ...node.always])];
  });
}

/** Where a host stands inside a dynamic include. Tags there see its item, and those of `apply` the host too. */
interface Within {
  readonly host: string;
  readonly locals: readonly VarLayer[];
}

/** Which of a play's nodes the tags and `--start-at-task` let run. */
export class Selection {
  private readonly known = new Map<Node, boolean>();

  constructor(
    private readonly world: World,
    private readonly play: Play,
    private readonly start: Start,
  ) {}

  includes(node: Node, within?: Within): boolean {
    if (within) return this.decide(node, within);
    let selected = this.known.get(node);
    if (selected === undefined) this.known.set(node, (selected = this.decide(node)));
    return selected;
  }

  private decide(node: Node, within?: Within): boolean {
    const some = (nodes: readonly Node[]): boolean => nodes.some((each) => this.includes(each, within));
    if (node.kind === 'role') return some(node.tasks);
    if (node.kind === 'block') return some(node.block) || some(node.rescue) || some(node.always);
    if (this.start.skipped.has(node)) return false;
    const { templar, variables, options } = this.world;
    const tags = node.context.tags.flatMap((tag) => {
      if (typeof tag === 'string') return tag;
      const host = node.context.appliedTags?.includes(tag) ? within?.host : undefined;
      const scope = variables.scope({ host, play: this.play, task: node, locals: within?.locals });
      return new Keywords(templar, scope, node.position).texts(tag);
    });
    return selectedByTags(tags, options.tags, options.skipTags);
  }
}
