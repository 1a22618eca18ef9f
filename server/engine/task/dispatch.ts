import { type Action, ModuleFailure, type ModuleResult, type TaskContext } from '../../modules/types.ts';
import type { Task } from '../../playbook/types.ts';
import type { Host, RunOptions, RunResult } from '../../transport/types.ts';
import { InputError } from '../../values/errors.ts';
import { Dict } from '../../values/model.ts';
import { changeInventory } from '../apply.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';
import { failure, failureFrom, RunEnding } from '../outcomes.ts';
import type { Outcome } from '../steps.ts';
import { connectionKeywords, openHost, renderEnvironment } from './connection.ts';
import { ModuleContext } from './context.ts';
import { jobTimedOut, polled } from './jobs.ts';
import { outcomeOf, withDiff } from './result.ts';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Call {
  key: string;
  name: string;
  action: Action;
  args: Dict;
  delegate: string | undefined;
}

/** The key under which an attempt's intent is journalled, or the gate of its `pause`. */
export function intentKey(attemptKey: string, repeat = 0): string {
  return `${attemptKey}!${repeat}`;
}

/** Whether the first attempt of an item went out before the run was resumed. */
export function hasBegun({ run }: HostStep, itemKey: string): boolean {
  return run.journal.has(intentKey(`${itemKey}#1`)) || run.journal.has(`${itemKey}#1`);
}

/** Runs a module once. Its intent is committed first, so that a resumed run never repeats it unasked. */
export async function dispatch(at: HostStep, task: Task, keywords: Keywords, call: Call): Promise<Outcome> {
  const { journal, world } = at.run;
  const { action, args, name, key } = call;
  const written = task.context.keywords;
  const timeout = keywords.number('timeout', written.timeout) ?? world.settings.taskTimeout;
  const async = asyncOf(at, task, keywords);
  const job = action.jobInRunner ? async : undefined;
  const limit = timeout > 0 || job ? new AbortController() : undefined;
  const signal = limit ? AbortSignal.any([at.run.signal, limit.signal]) : at.run.signal;
  // A `wait_for` that only waits needs no host: all hosts count down at once, and again after a resume.
  const onlyWaits = name === 'wait_for' && !args.has('port') && !args.has('path');
  const outward = action.touchesWorld && !onlyWaits;
  const environment = renderEnvironment(at, keywords);
  const connection = connectionKeywords(at, keywords);
  const context = new ModuleContext(at, task, keywords, {
    signal,
    environment,
    connection,
    async: job ? undefined : async,
  });
  const request = { signal, environment, delegate: call.delegate, keywords: connection };
  const open = (): Host => openHost(at, keywords.scope, request);
  const host = action.touchesWorld ? open() : new LazyHost(call.delegate ?? at.host, open);

  if (action.touchesWorld) {
    let repeat = 0;
    for (; outward && journal.has(intentKey(key, repeat)); repeat++) {
      const decided = await askAboutUnknown(at, `${intentKey(key, repeat)}?`);
      if (decided) return decided;
    }
    await at.takeSlots(keywords.number('throttle', written.throttle) ?? 0, outward);
    if (outward) journal.record(intentKey(key, repeat));
    if (!at.dispatched) world.recording.emit({ type: 'host.started', task: at.row.number, host: at.host });
    at.announced = at.dispatched = true;
    await world.recording.flush().catch((error: unknown) => {
      throw new RunEnding(error);
    });
    at.run.checkGoing();
  }

  if (limit && job?.poll === 0) {
    world.warn('This job runs in Playhead, not on the host: the run waits for it before it ends.', task.position);
    const work = inBackground(async () => action.run(args, host, context), limit, job.limit, at);
    context.close();
    return outcomeOf(at.run.jobs.start(host.name, work));
  }
  const timers = [
    timeout > 0 ? abortAfter(timeout, limit, () => timedOut(timeout)) : undefined,
    job && abortAfter(Math.ceil(job.limit / job.poll) * job.poll, limit, () => jobTimedOut(job.limit)),
  ];
  let returned: ModuleResult;
  try {
    const running = action.run(args, host, context);
    returned = running instanceof Promise ? await running : running;
  } catch (error) {
    at.run.signal.throwIfAborted();
    // A template's error, or the time limit, is past the reach of `failed_when` and `until`.
    const late: ModuleFailure | undefined = limit?.signal.reason;
    if (late?.data.timedout || (error instanceof InputError && !action.touchesWorld)) throw late ?? error;
    const outcome = failureFrom(late ?? error, at);
    if (outcome.status !== 'failed') return outcome;
    if (late) return outcomeOf(asResult(outcome));
    returned = asResult(outcome);
  } finally {
    timers.forEach(clearTimeout);
    context.close();
  }
  if (job) returned = polled(returned);
  // Whether the inventory changes is known only by changing it.
  const grown = returned.effects?.filter((effect) => changeInventory(world, at.host, effect, at.step));
  const outcome = outcomeOf(grown?.length ? { ...returned, changed: true } : returned);
  if (!task.register) return outcome;
  if (context.warnings.length > 0 && action.touchesWorld) outcome.result.set('warnings', context.warnings);
  return withDiff(outcome);
}

function asyncOf({ world }: HostStep, task: Task, keywords: Keywords): TaskContext['async'] {
  const limit = keywords.number('async', task.async) ?? 0;
  if (limit <= 0) return undefined;
  return { limit, poll: Math.max(0, keywords.number('poll', task.poll) ?? world.settings.pollInterval) };
}

function abortAfter(seconds: number, limit: AbortController | undefined, reason: () => Error): NodeJS.Timeout {
  return setTimeout(() => limit?.abort(reason()), Math.min(seconds * 1000, LONGEST_TIMER_MS));
}

async function inBackground(
  run: () => Promise<ModuleResult>,
  limit: AbortController,
  seconds: number,
  at: HostStep,
): Promise<ModuleResult> {
  const timer = abortAfter(seconds, limit, () => new ModuleFailure('Timeout exceeded'));
  try {
    return await run();
  } catch (error) {
    return asResult(failureFrom(limit.signal.reason ?? error, at));
  } finally {
    clearTimeout(timer);
  }
}

function asResult({ changed, result }: Outcome): ModuleResult {
  return { failed: true, changed, data: result };
}

export function timedOut(seconds: number): ModuleFailure {
  return new ModuleFailure(`Timed out after ${seconds} second(s).`, { timedout: { period: seconds, frame: null } });
}

/** Most modules that only compute never look at their host, whose settings then need no evaluating. */
class LazyHost implements Host {
  constructor(
    readonly name: string,
    private readonly open: () => Host,
  ) {}
  get connection(): string {
    return this.open().connection;
  }
  run(script: string, options?: RunOptions): Promise<RunResult> {
    return this.open().run(script, options);
  }
  reset(): Promise<void> {
    return this.open().reset();
  }
}

/** The outcome that a person gives to a step that was in flight when the runner died; undefined to run it again. */
async function askAboutUnknown(at: HostStep, key: string): Promise<Outcome | undefined> {
  at.announced = true;
  const { action, by } = await at.ask(key, {
    kind: 'unknown-outcome',
    prompt: 'This task was in flight when the run was interrupted. It may have run, wholly or in part.',
    actions: ['retry', 'continue', 'fail'],
  });
  if (action === 'retry') return undefined;
  const fields = Dict.of({ outcome_unknown: true });
  if (action !== 'continue')
    return { ...failure(`The outcome is unknown, and ${by} failed the host.`, fields), answered: true };
  // It counts as changed, so that its handlers run.
  const data = fields.set('msg', `The outcome is unknown, and ${by} chose to continue.`);
  return { ...outcomeOf({ changed: true, data, show: 'whole' }), answered: true };
}
