import type { Task } from '../../playbook/types.ts';
import { InputError } from '../../values/errors.ts';
import { Dict, OMIT } from '../../values/model.ts';
import type { HostStep } from '../host-step.ts';
import { type Outcome, registeredOf } from '../outcome.ts';
import { guardSecrets } from './secrets.ts';

/** Adds what a `register` mapping makes of a finished task. As in Ansible, an expression that fails is a warning. */
export function project(at: HostStep, task: Task, outcome: Outcome): void {
  const { projections } = task;
  if (!projections || outcome.projected || at.run.continuation?.preview) return;
  const current = at.currentTask();
  // After a loop, `_task.result` stays that of the last item.
  const latest = task.loop && current.get('result');
  at.foresee(task, latest instanceof Dict ? latest : registeredOf(outcome));
  if (task.loop) current.endLoop(registeredOf(outcome));
  const { templar, recording, warn } = at.world;
  const scope = at.lastScope ?? at.scope();
  const hidden = outcome.secrecy === 'hidden';
  const vars = new Dict();
  for (const [name, template] of projections) {
    try {
      const value = templar.resolve(template, scope);
      if (value === OMIT) continue;
      vars.set(name, value);
      // The expressions that follow get this very value, even if it is random.
      at.pending.vars.set(name, value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(`"${name}" is not registered: ${hidden ? 'no_log hides why.' : error.message}`, template.position);
    }
  }
  outcome.projected = vars;
  const effects = [{ type: 'set-vars', vars, cacheable: false } as const];
  if (guardSecrets(scope, { result: new Dict(), effects, hidden, skipped: false, registered: true }, recording))
    outcome.secrecy ??= 'made-from-secret';
}
