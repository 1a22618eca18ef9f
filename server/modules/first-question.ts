import type { Script } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { TaskContext } from './types.ts';

const SILENT = { warn: { value() {} }, secret: { value() {} } };

/** Lets a module decide as far as its first question, which is never answered. One that fails before has none. */
export function firstQuestionOf(
  decide: (host: Host, task: TaskContext) => unknown,
  task: TaskContext,
): Script | undefined {
  let question: Script | undefined;
  const host: Host = {
    name: task.hostName,
    connection: '',
    run(script, options) {
      if (options?.changesNothing && typeof script !== 'function') question ??= script;
      return new Promise(() => {});
    },
    reset: () => new Promise(() => {}),
  };
  // Its own turn tells of the failure.
  new Promise((resolve) => resolve(decide(host, Object.create(task, SILENT)))).catch(() => {});
  return question;
}
