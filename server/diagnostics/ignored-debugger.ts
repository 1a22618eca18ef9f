import type { Finding, Subject } from './rule.ts';

/** Playhead has no task debugger. The keyword is inherited, so only the first task that has it is reported. */
export function* ignoredDebugger({ tasks }: Subject): Iterable<Finding> {
  const task = tasks.find(({ context }) => (context.keywords.debugger ?? 'never') !== 'never');
  if (!task) return;
  yield {
    severity: 'warning',
    message: 'The "debugger" keyword has no effect: no task will stop at a debugger.',
    help: 'Use --hold-on-failure to retry, continue or fail a failed task, or --step to be asked before each.',
    position: task.position,
  };
}
