import {
  type Action,
  ControllerFailure,
  type Effect,
  FinalFailure,
  ModuleFailure,
  type ModuleResult,
} from '../../modules/types.ts';
import { readsResult } from '../../playbook/register.ts';
import { BecomeDenied, BecomeError, type Host } from '../../transport/types.ts';
import { InputError } from '../../values/errors.ts';
import { askAboutUnknown } from '../continuing/doubts.ts';
import { failureFrom, RunEnding, TimedOut } from '../failures.ts';
import type { AttemptPlace, Call } from '../journal/entries.ts';
import type { Outcome } from '../outcome.ts';
import { askAboutDeviation, Objected, recordObjection } from '../plan/gate.ts';
import type { Run } from '../run.ts';
import { recordChanges } from './changes.ts';
import { admissionOf, openHost } from './connection.ts';
import { ModuleContext } from './context.ts';
import type { ItemRun } from './item-run.ts';
import { jobTimedOut, polled } from './polled-job.ts';
import { noteMachine } from './reach.ts';
import { outcomeOf, withDiff } from './result.ts';
import { awaited, type Work } from './work.ts';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What a module gave, before `changed_when`, `failed_when` and `until` have had their say. */
export interface Dispatched {
  outcome: Outcome;
  effects?: Effect[];
  /** They have no say: the host was not reached, or a person has decided. */
  final?: boolean;
}

/** Runs a module once. Its intent is committed before it acts, so that a resumed run never repeats it unasked. */
export function* dispatch(
  run: ItemRun,
  action: Action,
  call: Call,
  place: AttemptPlace,
  sending = { repeat: 0 },
): Work<Dispatched> {
  const { at, task, keywords } = run;
  const { timeout, environment = {}, connection = {}, delegate } = call;
  // A module that knows nothing of `async` is given the job's time limit from here.
  const job = action.jobInRunner && call.async?.poll ? call.async : undefined;
  const limit = timeout > 0 || job ? new AbortController() : undefined;
  const signal = limit ? AbortSignal.any([at.run.signal, limit.signal]) : at.run.signal;
  const context = new ModuleContext(at, task, keywords, job ? { ...call, async: undefined } : call, signal);
  const renewing = action.touchesWorld ? at.run.admission?.renewed() : undefined;
  if (renewing) yield* awaited(renewing);
  const admit = admissionOf(at, keywords.scope, call);
  const looking = run.turn.ahead?.of(run.turn.place[6], action, call, context);
  const open = (): Host =>
    openHost(at, keywords.scope, { signal, environment, delegate, keywords: connection, admit, looking });
  const host = action.touchesWorld ? open() : new LazyHost(delegate ?? at.host, open);
  // Before its intent, so that the wait is no part of its time limit, and a resume knows that nothing went out.
  const held = action.touchesWorld ? admit?.() : undefined;
  if (held) yield* awaited(held);
  // The run that it has waited for may have changed the host.
  if (renewing || held) looking?.looks.forget();
  const decided = action.touchesWorld ? yield* announce(run, call, place, host, sending) : undefined;
  if (decided) return { outcome: decided, final: true };
  // Deciding changes nothing, and on a converged host it is all. A time limit must not count the wait for the store.
  const looksFirst = action.touchesWorld && !limit && !call.async && action.repeatable(call.args);
  if (action.touchesWorld && !looksFirst) yield commitIntent(at.run);

  const abortAfter = (seconds: number, reason: () => Error): NodeJS.Timeout =>
    setTimeout(() => limit?.abort(reason()), Math.min(seconds * 1000, LONGEST_TIMER_MS));
  const timers = [
    timeout > 0 ? abortAfter(timeout, () => new TimedOut(timeout)) : undefined,
    job &&
      abortAfter(Math.ceil(job.limit / job.poll) * job.poll, () => jobTimedOut(job.limit, context.settings.ansible)),
  ];
  const { workingCopy } = at.world;
  const writesBefore = workingCopy?.writes ?? 0;
  const began = Date.now();
  const oversight = action.touchesWorld ? at.run.planning?.watch(run, call, host) : undefined;
  context.review = looksFirst
    ? (intention) => commitIntent(at.run).then(() => oversight?.review(intention))
    : oversight?.review;
  let begun: ModuleResult['changes'];
  context.brokeOff = (changes) => (begun = changes);
  let returned: ModuleResult | Objected | undefined;
  try {
    at.inFlight = action.touchesWorld;
    returned = yield* awaited(action.run(call.args, host, context));
    if (job) returned = polled(returned, context.settings.ansible);
  } catch (error) {
    at.run.signal.throwIfAborted();
    at.inFlight = false;
    recordChanges(run, call, host, { failed: true, changes: begun }, context.hidden);
    const late: unknown = limit?.signal.reason;
    if (late instanceof TimedOut || isPastJudging(error, action, at.run)) throw late ?? error;
    if (error instanceof Objected) returned = error;
    else {
      const outcome = failureFrom(late ?? error, at);
      if (outcome.status === 'unreachable') return { outcome, final: true };
      returned = { failed: true, changed: outcome.changed, data: outcome.result };
      if (job && !late) returned = polled(returned, context.settings.ansible);
    }
  } finally {
    timers.forEach(clearTimeout);
    context.close();
    oversight?.end(returned instanceof Objected ? undefined : returned);
  }
  at.inFlight = false;
  if (returned instanceof Objected) {
    const sent = [...place, sending.repeat] as const;
    recordObjection(run, sent, returned.objection);
    const aborted = yield* askAboutDeviation(run, sent, returned.objection);
    if (aborted) return { outcome: aborted, final: true };
    return yield* dispatch(run, action, call, place, { repeat: sending.repeat + 1 });
  }
  if (admit && run.sent && mayHaveWrittenHere(returned, action, host)) {
    const named = returned.changes?.filter(
      ({ subject }) => subject.kind === 'controller-path' || host.connection === 'local',
    );
    at.run.admission?.files.wrote(began, named?.map(({ subject }) => subject.name) ?? []);
  }
  if (workingCopy && run.sent && mayHaveWrittenHere(returned, action, host)) {
    run.wroteHere ||= (yield* awaited(workingCopy.writesSoFar())) > writesBefore;
  }
  recordChanges(run, call, host, returned, context.hidden);
  const outcome = outcomeOf(returned);
  if (readsResult(task) && context.warnings.length > 0 && action.touchesWorld)
    outcome.result.set('warnings', context.warnings);
  const { effects, final } = returned;
  return { outcome: readsResult(task) ? withDiff(outcome, returned, action, context.diff) : outcome, effects, final };
}

/** What Ansible raises, where other failures are results, is past the reach of `failed_when` and `until`. */
function isPastJudging(error: unknown, { touchesWorld }: Action, { world }: Run): boolean {
  if (error instanceof BecomeError) return !(error instanceof BecomeDenied);
  if (error instanceof FinalFailure) return true;
  if (!touchesWorld) return error instanceof InputError || error instanceof ModuleFailure;
  const onController = error instanceof InputError || error instanceof ControllerFailure;
  return onController && world.settings.ansible.rules.controllerErrorsAreFinal;
}

function mayHaveWrittenHere({ changed, failed, changes }: ModuleResult, action: Action, host: Host): boolean {
  if (!changed && !failed) return false;
  return (
    host.connection === 'local' ||
    action.bridged === true ||
    (changes?.some(({ subject }) => subject.kind === 'controller-path') ?? false)
  );
}

/** Gives an outcome where the attempt was in flight before a resume, and a person does not want it sent again. */
function* announce(
  run: ItemRun,
  call: Call,
  place: AttemptPlace,
  host: Host,
  sending: { repeat: number },
): Work<Outcome | undefined> {
  const { at } = run;
  const { journal, world } = at.run;
  // A `wait_for` that only waits needs no host: all hosts count down at once, and again after a resume.
  const outward = call.action !== 'wait_for' || call.args.has('port') || call.args.has('path');
  let { repeat } = sending;
  for (; outward && journal.has('intent', [...place, repeat]); repeat++) {
    const prompt = `This task${run.label} was in flight when the run was interrupted. It may have run, wholly or in part.`;
    const objection = journal.recall('objection', [...place, repeat])?.objection;
    const decided = yield* objection
      ? askAboutDeviation(run, [...place, repeat], objection)
      : askAboutUnknown(run, ['unknown-outcome', ...place, repeat], prompt);
    if (decided) return decided;
  }
  sending.repeat = repeat;
  // What the arguments were made of is not read again after a resume.
  at.run.planning?.absorb(at);
  yield* awaited(at.takeSlots(call.throttle ?? 0, outward));
  if (outward) {
    run.sent = true;
    noteMachine(at, host.name);
    journal.record('intent', [...place, repeat], { trace: run.trace() });
  }
  if (!at.dispatched) world.recording.emit({ type: 'host.started', task: at.row.number, host: at.host });
  at.announced = at.dispatched = true;
  return undefined;
}

async function commitIntent(run: Run): Promise<void> {
  try {
    await run.world.recording.flush();
    run.checkGoing();
  } catch (error) {
    run.signal.throwIfAborted();
    throw new RunEnding(error);
  }
}

/** Most modules that only compute never look at their host, whose settings then need no evaluating. */
class LazyHost implements Host {
  constructor(
    readonly name: string,
    private readonly open: () => Host,
  ) {}

  get connection(): Host['connection'] {
    return this.open().connection;
  }

  get identity(): Host['identity'] {
    return this.open().identity;
  }

  run(...call: Parameters<Host['run']>): ReturnType<Host['run']> {
    return this.open().run(...call);
  }

  reset(): ReturnType<Host['reset']> {
    return this.open().reset();
  }
}
