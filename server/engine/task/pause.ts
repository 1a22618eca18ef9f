import type { GateAnswer } from '../../../shared/commands.ts';
import { type PauseRequest, pauseResult, readPause } from '../../modules/pause.ts';
import type { Task } from '../../playbook/types.ts';
import type { Dict } from '../../values/model.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';
import { failure } from '../outcomes.ts';
import type { Outcome } from '../steps.ts';
import { ModuleContext } from './context.ts';
import { intentKey, timedOut } from './dispatch.ts';
import { isHidden } from './policy.ts';
import { outcomeOf } from './result.ts';

/** Holds one host at a `pause`. Hosts that ask in the same way share a gate, each with its own prompt. */
export async function pause(
  at: HostStep,
  task: Task,
  keywords: Keywords,
  attemptKey: string,
  args: Dict,
): Promise<Outcome> {
  const request = readPause(args, new ModuleContext(at, task, keywords, { signal: at.run.signal, environment: {} }));
  const start = new Date();
  const timeout = keywords.number('timeout', task.context.keywords.timeout) ?? at.world.settings.taskTimeout;
  const limited = timeout > 0 && timeout < (request.seconds ?? request.deadline?.seconds ?? Infinity);
  const asked = isHidden(at, keywords) ? { ...request, echo: false } : request;
  const answer = await wait(at, task, intentKey(attemptKey), asked, limited ? timeout : undefined);
  if (limited && answer?.by === 'timer') throw timedOut(timeout);
  if (answer?.action === 'abort')
    return { ...failure(`${answer.by} aborted this host at the pause.`), answered: true, ignored: false };
  const outcome = outcomeOf({ data: pauseResult(request, start, answer?.input ?? '') });
  return request.echo || !answer?.input ? outcome : { ...outcome, tainted: true, hiddenInput: true };
}

async function wait(
  at: HostStep,
  task: Task,
  key: string,
  request: PauseRequest,
  timeout: number | undefined,
): Promise<GateAnswer | undefined> {
  const { seconds, deadline, prompt, echo } = request;
  const timed = seconds !== undefined;
  if (!timed && !deadline && !at.world.control.attended && !at.run.journal.has(key)) {
    at.world.warn(
      'There is no terminal to answer this pause, so the run goes on. --gates=wait waits for the dashboard.',
      task.position,
    );
    return undefined;
  }
  at.announced = true;
  return at.ask(key, {
    kind: 'pause',
    prompt,
    actions: ['continue', 'abort'],
    input: timed ? undefined : echo ? 'visible' : 'hidden',
    expires: timeout
      ? { afterMs: timeout * 1000, action: 'continue', timed }
      : timed
        ? { afterMs: seconds * 1000, action: 'continue', timed }
        : deadline && { afterMs: deadline.seconds * 1000, action: deadline.action, timed },
  });
}
