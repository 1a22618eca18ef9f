import type { Task } from '../../playbook/types.ts';
import { Dict, TemplateText, type Value } from '../../values/model.ts';
import type { Change } from './change.ts';

/** What changes in how a task is run. `all` are the tasks of the project. */
export function changeOfTask(task: Task, all: readonly Task[]): Change | undefined {
  const { action, args, context, loop, register, retry, apply } = task;
  const guarded = args.has('creates') || args.has('removes');
  if ((action === 'script' || action === 'unarchive') && guarded && retry?.until.length) {
    return [
      '`until` no longer judges this task where `creates` or `removes` skips it',
      'Let `until` hold for a result that `is skipped`.',
    ];
  }
  if (apply && holdsTemplate(apply) && all.some((other) => runsOnceElsewhere(other, task))) {
    return [
      'hosts for which this `apply` differs no longer share the include, so a `run_once` task in it runs for each such set',
      'Move the keyword onto a block in what is included.',
    ];
  }
  if (loop && register && context.keywords.ignore_unreachable) {
    return ['the result of this loop says `unreachable`, which so far only its items did', 'Ask its `results`.'];
  }
  return undefined;
}

function holdsTemplate(value: Value): boolean {
  if (Array.isArray(value) || value instanceof Dict) return [...value.values()].some(holdsTemplate);
  return value instanceof TemplateText;
}

function runsOnceElsewhere({ context, position }: Task, include: Task): boolean {
  return Boolean(context.keywords.run_once) && position.file !== include.position.file;
}
