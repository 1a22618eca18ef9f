import type { GateAnswer } from '../../../shared/commands.ts';
import { type PauseRequest, pauseResult, readPause } from '../../modules/pause.ts';
import { TimedOut } from '../failures.ts';
import type { AttemptPlace, Call } from '../journal/entries.ts';
import { failure } from '../outcome.ts';
import { ModuleContext } from './context.ts';
import type { Dispatched } from './dispatch.ts';
import type { ItemRun } from './item-run.ts';
import { isHidden } from './policy.ts';
import { outcomeOf } from './result.ts';

/** Holds one host at a `pause`. Hosts that ask in the same way share a gate, each with its own prompt. */
export async function pause(run: ItemRun, call: Call, place: AttemptPlace): Promise<Dispatched> {
  const { at, task, keywords } = run;
  const { timeout } = call;
  const request = readPause(
    call.args,
    new ModuleContext(at, task, keywords, { ...call, async: undefined }, at.run.signal),
  );
  const start = new Date();
  const limited = timeout > 0 && timeout < (request.seconds ?? request.deadline?.seconds ?? Infinity);
  const asked = isHidden(at, keywords) ? { ...request, echo: false } : request;
  const answer = await wait(run, place, asked, limited ? timeout : undefined);
  if (limited && answer?.by === 'timer') throw new TimedOut(timeout);
  if (answer?.action === 'abort') {
    const aborted = failure(`${answer.by} aborted this host at the pause.`, undefined, 'person');
    return { outcome: { ...aborted, ignored: false }, final: true };
  }
  const outcome = outcomeOf({ data: pauseResult(request, start, answer?.input ?? '') });
  // Ansible splits only the output of modules into lines.
  for (const key of ['stdout_lines', 'stderr_lines']) outcome.result.delete(key);
  return { outcome: request.echo || !answer?.input ? outcome : { ...outcome, secrecy: 'input' } };
}

async function wait(
  { at, task }: ItemRun,
  attempt: AttemptPlace,
  { seconds, deadline, prompt, echo }: PauseRequest,
  timeout: number | undefined,
): Promise<GateAnswer | undefined> {
  const place = ['pause', ...attempt] as const;
  const timed = seconds !== undefined;
  // One that ends by itself needs nobody.
  if (!timed && !deadline && !at.run.gates.isAsked(place, task.position)) return undefined;
  return at.ask(place, {
    prompt,
    input: timed ? undefined : echo ? 'visible' : 'hidden',
    expires: timeout
      ? { afterMs: timeout * 1000, action: 'continue', timed }
      : timed
        ? { afterMs: seconds * 1000, action: 'continue', timed }
        : deadline && { afterMs: deadline.seconds * 1000, action: deadline.action, timed },
  });
}
