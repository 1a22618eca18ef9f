import { resolve } from 'node:path';
import { fullName } from '../playbook/names.ts';
import { selectedByTags } from '../playbook/tags.ts';
import type { Node, Play, Task } from '../playbook/types.ts';
import { printable } from '../report/paint.ts';
import type { Launch, LaunchSecrets } from '../workspace/launch.ts';
import { openWorkspace, type Workspace } from '../workspace/workspace.ts';
import { UndefinedError } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { repr, str } from '../values/repr.ts';
import { printError, printWarning } from './errors.ts';
import { output } from './output.ts';

export interface ListOptions {
  syntaxCheck?: boolean;
  listHosts?: boolean;
  listTasks?: boolean;
  listTags?: boolean;
}

/** `--syntax-check` and the `--list-*` flags, laid out as ansible-playbook does. Gives the exit code. */
export function listPlaybooks(launch: Launch, secrets: LaunchSecrets, options: ListOptions): number {
  const workspace = openWorkspace(launch, secrets, { warn: printWarning });
  const detailed = !options.syntaxCheck;
  try {
    const lines = launch.playbooks.flatMap((playbook) => {
      const plays = workspace.loader.playbook(resolve(launch.directory, playbook));
      const details = detailed ? plays.flatMap((play, index) => describePlay(play, index, workspace, options)) : [];
      return ['', `playbook: ${playbook}`, ...details];
    });
    output.write(printable(`${lines.join('\n')}\n`));
    return 0;
  } catch (error) {
    return printError(error, workspace.files);
  }
}

/** The tasks that run if nothing fails. Like Ansible's listing, it leaves out `rescue` and `always`. */
function mainTasks(nodes: readonly Node[]): Task[] {
  return nodes.flatMap((node) =>
    node.kind === 'task' ? node : mainTasks(node.kind === 'role' ? node.tasks : node.block),
  );
}

function sorted(tags: readonly string[]): string[] {
  return [...new Set(tags)].sort();
}

function describePlay(play: Play, index: number, workspace: Workspace, options: ListOptions): string[] {
  const { templar, variables, inventory, limit } = workspace;
  const names = (value: Value, task?: Task): string[] =>
    [templar.resolve(value, variables.scope({ play, task }))].flat(2).map(str);
  const namesOrSource = (value: Value, task?: Task): string[] => {
    try {
      return typeof value === 'string' ? [value] : names(value, task);
    } catch (error) {
      if (error instanceof UndefinedError) return [str(value)];
      throw error;
    }
  };
  const pattern = names(play.hosts);
  const playTags = sorted(play.context.tags.flatMap((tag) => namesOrSource(tag)));
  const name = (play.name ? namesOrSource(play.name) : pattern).join(',');
  const lines = ['', `  play #${index + 1} (${pattern.join(',')}): ${name}\tTAGS: [${playTags.join(',')}]`];
  if (options.listHosts) {
    const hosts = inventory.match(pattern, play.position).filter((host) => limit?.has(host) ?? true);
    lines.push(
      `    pattern: ${repr(pattern)}`,
      `    hosts (${hosts.length}):`,
      ...hosts.map((host) => `      ${host}`),
    );
  }
  const { tags: only, skipTags } = workspace.options;
  // Unless tags are chosen, a list of tags has those of `never` too.
  const wanted = options.listTags && only.join() === 'all' ? ['all', 'never'] : only;
  const tasks = mainTasks([...play.preTasks, ...play.tasks, ...play.postTasks])
    .map((task) => ({ task, tags: sorted(task.context.tags.flatMap((tag) => namesOrSource(tag, task))) }))
    .filter(({ tags }) => selectedByTags(tags, wanted, skipTags));
  if (options.listTasks) {
    lines.push('    tasks:');
    for (const { task, tags } of tasks) {
      lines.push(
        `      ${task.name ? fullName(task, str(task.name)) : str(task.spelling)}\tTAGS: [${tags.join(', ')}]`,
      );
    }
  }
  if (options.listTags)
    lines.push(`      TASK TAGS: [${sorted([...playTags, ...tasks.flatMap(({ tags }) => tags)]).join(', ')}]`);
  return lines;
}
