import { TASK_VARS } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { Call } from './action.ts';
import { inherit, withKeyword } from './context.ts';
import type { Entry } from './entry.ts';
import { readRegister } from './register.ts';
import { readRepetition } from './repetition.ts';
import type { Site } from './site.ts';
import type { Task } from './types.ts';

export function readTask(entry: Entry, call: Call, { context: outer, session }: Site): Task {
  const context = inherit(outer, entry, TASK_VARS, session);
  const { loop, retry } = readRepetition(entry, session);
  return {
    kind: 'task',
    position: entry.position,
    name: entry.text('name'),
    spelling: call.spelling,
    action: call.action,
    args: call.args,
    argTemplates: call.argTemplates,
    context: call.key === 'local_action' ? withKeyword(context, 'delegate_to', 'localhost') : context,
    loop,
    retry:
      retry && (retry.until.length > 0 || retry.scope || session.settings.ansible.rules.retriesWithoutUntil)
        ? retry
        : undefined,
    ...readRegister(entry),
    changedWhen: entry.items('changed_when'),
    failedWhen: entry.items('failed_when'),
    async: entry.get('async'),
    poll: entry.get('poll'),
    listen: entry.items('listen').map(({ value }) => str(value)),
  };
}

/** A task that nobody wrote: fact gathering, or the check of a role's arguments. */
export function implicitTask(task: Pick<Task, 'position' | 'name' | 'spelling' | 'action' | 'args' | 'context'>): Task {
  return { kind: 'task', ...task, argTemplates: [], changedWhen: [], failedWhen: [], listen: [] };
}
