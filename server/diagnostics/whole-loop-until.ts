import { untilScope } from '../playbook/until-scope.ts';
import type { Finding, Subject } from './rule.ts';

/** Modules that return `results` of their own, which an `until` may read for each item. */
const OWN_RESULTS = /(^|\.)(yum|dnf5?|package)$/;

/** Tells where `until` repeats a whole loop although the task does not say so. */
export function* wholeLoopUntil({ tasks }: Subject): Iterable<Finding> {
  for (const task of tasks) {
    if (untilScope(task) !== 'implied' || OWN_RESULTS.test(task.action ?? '')) continue;
    yield {
      severity: 'notice',
      message: `"until" reads ${task.register}.results, so it is tested after the last item and repeats the whole loop.`,
      help: 'Say so with "loop_control: {until_scope: loop}".',
      position: task.retry?.until[0]?.position ?? task.position,
    };
  }
}
