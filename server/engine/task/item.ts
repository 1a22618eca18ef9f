import { readsResult } from '../../playbook/register.ts';
import type { Task } from '../../playbook/types.ts';
import { asBoolean } from '../../values/compare.ts';
import { didYouMean, InputError } from '../../values/errors.ts';
import { type Dict, TemplateText } from '../../values/model.ts';
import { UndefinedUse } from '../../values/undefined.ts';
import { skippedByWhen, skippedDespite } from '../conditions.ts';
import type { Course } from '../continuing/course.ts';
import { doubtAbout, settleDoubt } from '../continuing/doubts.ts';
import { standIn } from '../continuing/preview.ts';
import { courseOf } from '../continuing/sighting.ts';
import { failureBeforeModule } from '../failures.ts';
import type { HostStep } from '../host-step.ts';
import { isInclude, requestInclude } from '../includes.ts';
import type { Call, Trace } from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import { isFailure, isSuccess, NO_TRACEBACK, type Outcome } from '../outcome.ts';
import { renderArguments, resolveAction } from './arguments.ts';
import { runAttempts } from './attempts.ts';
import { delegateOf, renderCall, showDelegate } from './call.ts';
import { ItemRun, type Turn } from './item-run.ts';
import { withEarlyPolicy, withPolicy } from './policy.ts';
import { noteChange } from './reach.ts';
import { guardSecrets } from './secrets.ts';
import { awaited, type Work } from './work.ts';

export interface ItemResult {
  outcome: Outcome;
  /** To be called once all is read. What is carried over has none. */
  trace?(): Trace;
  /** A module's arguments, which the registered items of a loop hold. They stay out of events. */
  invocation?: Dict;
}

/** One item of a task's loop, or the whole of a task that has none. */
export function* runItem(at: HostStep, task: Task, turn: Turn): Work<ItemResult> {
  const run = new ItemRun(at, task, turn);
  const { keywords } = run;
  const begun = at.run.journal.recall('call', turn.place);
  const course = begun === undefined ? courseOf(at, turn) : undefined;
  if (course && at.run.continuation?.preview) return { outcome: yield* standIn(run, course) };
  if (course?.kind === 'carry' && course.answer.kind === 'over') return { outcome: course.answer.result };
  if (course?.kind === 'doubtful') run.doubt = course.reason;

  const written = task.context.keywords.delegate_to;
  // One that cannot be rendered is shown as it is written.
  let delegate = written instanceof TemplateText ? written.source : undefined;
  let outcome: Outcome;
  let early = true;
  try {
    keywords.scope.delegate = delegate = begun ? begun.delegate : delegateOf(at, keywords, written);
    // A step that had begun before a resume has passed its `when`, whatever that would give now.
    const skipped = begun === undefined ? skippedByWhen(task.context, keywords.scope) : undefined;
    if (skipped) return { outcome: withPolicy(at, keywords, skipped), trace: () => run.trace(skipped) };
    early = false;
    outcome = yield* act(run, begun ?? undefined, course);
  } catch (error) {
    at.run.checkGoing();
    const noDelegate = written instanceof TemplateText && keywords.scope.delegate === undefined && !run.call;
    const excusable = noDelegate && error instanceof InputError && !at.world.settings.ansible.rules.delegatesBeforeWhen;
    const skipped = excusable ? skippedDespite(task.context, keywords.scope) : undefined;
    if (skipped) return { outcome: withPolicy(at, keywords, skipped), trace: () => run.trace(skipped) };
    early &&= error instanceof InputError;
    outcome = failureBeforeModule(withNearestName(error, keywords), at);
    if (task.loop && error instanceof InputError && !at.world.settings.ansible.rules.loopsOutliveErrors)
      outcome.endsLoop = true;
  }
  if (isFailure(outcome) && !outcome.result.has('exception')) outcome.result.set('exception', NO_TRACEBACK);
  outcome.delegate = showDelegate(at, delegate, outcome.status !== 'unreachable');
  outcome = (early || (isFailure(outcome) && outcome.endsLoop) ? withEarlyPolicy : withPolicy)(at, keywords, outcome);
  guard(run, outcome);
  noteChange(run, outcome);
  const repeatsArguments =
    task.loop && readsResult(task) && run.call && outcome.status !== 'unreachable' && hasInvocation(at, keywords);
  const invocation = repeatsArguments ? run.action?.moduleArgs?.((run.call as Call).args) : undefined;
  return { outcome, invocation, trace: () => run.trace(outcome) };
}

function* act(run: ItemRun, begun: Call | undefined, course: Course | undefined): Work<Outcome> {
  const { at, task, keywords, turn } = run;
  const name = begun?.action ?? resolveAction(at, task, keywords);
  if (isInclude(name)) {
    return requestInclude(at, task, renderArguments(at, task, keywords, name, []), keywords.scope, turn.vars);
  }
  run.action = name === 'pause' ? undefined : yield* awaited(at.world.actions.load(name));
  const call = (run.call =
    begun ??
    renderCall(at, task, keywords, name, renderArguments(at, task, keywords, name, run.action?.unrendered ?? [])));
  at.lastArguments = call.args;
  // They are not rendered again, which would have told of the secrets in them.
  if (begun) keywords.scope.handled(call.args);
  if (course && course.kind !== 'carry')
    Object.assign(call, { doubt: doubtAbout(run, course), disturbs: course.disturbs || undefined });
  // What only computes, and is tried once, is settled before anything is committed.
  if (!begun && (run.action?.touchesWorld !== false || call.attempts > 1)) {
    at.run.journal.record('call', turn.place, { ...call, read: at.run.digests.ofReads(at.reads) });
  }
  return (call.doubt && (yield* settleDoubt(run, call, call.doubt))) ?? (yield* runAttempts(run, call));
}

function hasInvocation({ world: { settings } }: HostStep, keywords: Keywords): boolean {
  if (!settings.ansible.rules.leanLoopResults) return true;
  return asBoolean(keywords.scope.get('ansible_inject_invocation') ?? null) ?? settings.injectInvocation;
}

function guard({ at, task, keywords }: ItemRun, outcome: Outcome): void {
  const made = {
    result: outcome.result,
    effects: isSuccess(outcome) ? outcome.effects : undefined,
    hidden: outcome.secrecy === 'hidden',
    shown: outcome.shown,
    skipped: outcome.status === 'skipped',
    registered: readsResult(task),
  };
  if (guardSecrets(keywords.scope, made, at.world.recording)) outcome.secrecy ??= 'made-from-secret';
}

function withNearestName(error: unknown, { scope }: Keywords): unknown {
  if (!(error instanceof UndefinedUse)) return error;
  const name = error.value.variable;
  const nearest = name && didYouMean(name, scope.names());
  if (!nearest) return error;
  return new InputError(error.message, {
    position: error.position,
    help: [error.help, nearest].filter(Boolean).join('\n'),
  });
}
