import type { Task } from '../../playbook/types.ts';
import type { HostStep } from '../host-step.ts';
import { summary } from '../report.ts';
import type { Outcome } from '../steps.ts';
import { describeFailedTask } from './failed-task.ts';
import { runItem } from './item.ts';
import { runLoop } from './loop.ts';

/** A task on one host, from its `when` to its verdict. With "hold on failure" a person has the last word. */
export async function runTask(at: HostStep, task: Task): Promise<Outcome> {
  const { journal } = at.run;
  for (let round = 0; ; round++) {
    const key = round === 0 ? at.key : `${at.key}~${round}`;
    const recalled = journal.recall<Outcome>(`${key}:held`);
    const outcome = recalled ?? (await (task.loop ? runLoop(at, task, task.loop, key) : runItem(at, task, key)));
    if (outcome.status === 'failed' && at.step.frame.rescuable) outcome.failedTask = describeFailedTask(at, task);
    if (!isHeld(at, outcome)) return outcome;
    if (!recalled) journal.record(`${key}:held`, outcome);
    const action = await holdOnFailure(at, `${key}:hold`, outcome);
    if (action !== 'retry') return { ...outcome, ignored: action === 'continue' };
    for (const name of at.pending.vars.keys()) at.pending.vars.delete(name);
  }
}

/** Failures that the playbook itself deals with are not held. */
function isHeld({ world, step }: HostStep, { status, ignored, answered }: Outcome): boolean {
  if (!world.options.holdOnFailure || ignored || answered) return false;
  return status === 'unreachable' || (status === 'failed' && !step.frame.rescuable);
}

async function holdOnFailure(at: HostStep, key: string, outcome: Outcome): Promise<string> {
  const prompt = outcome.hidden ? 'The task failed. no_log hides why.' : (summary(outcome) ?? 'The task failed.');
  const { action } = await at.ask(key, { kind: 'failure', prompt, actions: ['retry', 'continue', 'fail'] });
  return action;
}
