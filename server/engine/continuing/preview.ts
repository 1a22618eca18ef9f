// A preview walks the run and sends nothing. Where a step would run, what came of it before stands in for its result.
import { registeredNames } from '../../playbook/register.ts';
import type { Task } from '../../playbook/types.ts';
import type { HostStep } from '../host-step.ts';
import { isInclude, stillLoads } from '../includes.ts';
import { type Answer, TASK } from '../journal/entries.ts';
import { isFailure, isSuccess, type Outcome, passed, registeredOf } from '../outcome.ts';
import { AT_ONCE, over } from '../repetition/wrappers.ts';
import { registersChanges } from '../task/earlier-change.ts';
import type { ItemRun } from '../task/item-run.ts';
import { isRepeatable } from '../task/repeatable.ts';
import { awaited, type Work } from '../task/work.ts';
import { str } from '../../values/repr.ts';
import { type Course, carried, type Why } from './course.ts';
import { listed } from './doubts.ts';
import type { Precedent } from './precedents.ts';
import type { Fate, Outlook, Preview } from './preview-notes.ts';

const WHY: Record<Why, [Fate, string | undefined]> = {
  failed: ['run', 'it failed'],
  unreached: ['run', undefined],
  new: ['run', 'it is new'],
  'decided-afresh': ['again', 'what it had included can no longer be loaded'],
  repeated: ['again', 'its play is restarted'],
  tagged: ['again', 'it has the tag repeat_on_continue'],
  'asked-for': ['again', 'you asked to repeat it'],
};

/** Notes what would happen to an item, or to a task without a loop. */
export function* standIn(run: ItemRun, course: Course): Work<Outcome> {
  const { at, task, turn } = run;
  const preview = at.run.continuation?.preview as Preview;
  const upset = preview.outlookOf(at.host);
  const answer = course.kind === 'carry' ? course.answer : earlier(at, turn.part, turn.vars);
  const outcome = answer?.kind === 'over' ? answer.result : { ...passed(), carried: true };
  const sight = at.sight();
  if (course.kind === 'carry') {
    const proviso = upset.relisted.has(sight.step) ? 'where the list still has the same item' : undefined;
    preview.note(sight, 'carry', proviso ?? unless(course.precedent, upset));
    if (course.precedent.trace.sent) for (const name of registeredNames(task)) upset.carried.set(name, sight.title);
    return outcome;
  }
  const { action } = task;
  const inEngine = action === undefined || ['pause', 'include_tasks', 'include_role'].includes(action);
  const module = inEngine ? undefined : yield* awaited(at.world.actions.load(action));
  const sends = action === undefined || module?.touchesWorld === true;
  // Its arguments are not rendered, so how it was judged before says more than they do.
  const before = course.kind === 'changed' && course.precedent.trace.sent === 'repeatable';
  const repeatable = !sends || before || isRepeatable(task, action, module, task.args);
  const [fate, reason] = fateOf(course, repeatable);
  const why = (course.kind === 'run' && particulars(run, course.why, upset)) || reason;
  const proviso =
    fate !== 'run' && task.context.when.length > 0 && !at.walker.spectator && 'unless its "when" skips it';
  const change = at.run.continuation?.stepOf(at.owner, at.step)?.parts.get(turn.part)?.lastChange;
  const keeps = change !== undefined && registersChanges(task) && !at.walker.spectator;
  const said = [[why, proviso].filter(Boolean).join(', '), keeps && keptChange(task, repeatable)];
  preview.note(sight, fate, said.filter(Boolean).join('. ') || undefined);
  const notify = foresee(at, task, course.disturbs && sends, upset);
  for (const effect of (isSuccess(outcome) && outcome.effects) || []) {
    if ('vars' in effect) for (const name of effect.vars.keys()) upset.variables.add(str(name));
  }
  if (outcome.status === 'skipped' && notify.length === 0) return outcome;
  return {
    ...(isSuccess(outcome) ? outcome : passed()),
    notify,
    carried: true,
    registered: keeps ? registeredOf(outcome) : undefined,
  };
}

/** A command says that it has changed something each time, so there is nothing to tell of one. */
function keptChange(task: Task, repeatable: boolean): string | undefined {
  const names = registeredNames(task).join(', ');
  const tells = names !== '' && (repeatable || task.changedWhen.length > 0);
  return tells ? `Its earlier change still counts in ${names}, for steps that have yet to follow it up` : undefined;
}

/** Notes what a task that will run may do to later steps, and gives the names that it may notify. */
function foresee(at: HostStep, task: Task, disturbs: boolean, outlook: Outlook): string[] {
  const { title } = at.row;
  const { handlers } = at.batch;
  if (disturbs) outlook.upsetBy ??= title;
  for (const name of registeredNames(task)) {
    outlook.variables.add(name);
    outlook.carried.delete(name);
  }
  if (at.walker.spectator) return [];
  for (const handler of handlers.namedIn(task)) outlook.notifiers.set(handler, title);
  // A name that is a template is not rendered.
  const topics = [task.context.keywords.notify].flat().filter((name) => typeof name === 'string');
  at.untold ||= topics.length > 0;
  return topics.filter((topic) => handlers.notifiedBy(topic).length > 0);
}

/** What a person should know of a step that will run, beyond that it will. */
function particulars({ at, turn }: ItemRun, why: Why, { carried: registered, notifiers }: Outlook): string | undefined {
  const { handler } = at.step.frame;
  const { continuation } = at.run;
  if ((why === 'new' || why === 'unreached') && !handler && at.step.kind === 'task' && isInclude(at.step.node.action))
    return 'with all that it includes';
  if (why === 'failed') {
    const read = continuation?.stepOf(at.owner, at.step)?.parts.get(turn.part)?.readings().variables;
    const [name] = read?.find(([each]) => registered.has(each)) ?? [];
    return (
      name &&
      `it failed, and reads ${name} as "${registered.get(name)}" gave it then. Repeat that step for a fresh result`
    );
  }
  if (why === 'repeated' && !handler && !continuation?.given.restartPlay) return 'its block had failed';
  if (!handler || (why !== 'unreached' && why !== 'repeated')) return undefined;
  const debts = continuation?.ledger.standings.debts.get(at.host) ?? [];
  if (debts.some((debt) => at.batch.handlers.meantBy(debt).includes(handler))) return 'it is owed';
  return notifiers.has(handler) ? `if "${notifiers.get(handler)}" notifies it` : 'it is notified';
}

/** The same for a question of a loop or a block, and for a `meta` task. */
export function standInAnswer(at: HostStep, part: string, course: Course): Answer {
  if (course.kind === 'carry') return course.answer;
  const answer = earlier(at, part, undefined);
  const notify = part === 'items' ? foreseeLoop(at, course, answer?.kind === 'items') : undefined;
  if (answer && !(answer.kind === 'over' && (isFailure(answer.result) || part === TASK))) return answer;
  if (part === 'attempts') return { kind: 'attempts', attempts: 1 };
  const flushes = at.step.kind === 'task' && at.step.node.args.get('_raw_params') === 'flush_handlers';
  return part === 'next'
    ? AT_ONCE
    : over({ ...passed(), carried: true, notify, meta: flushes ? 'flush_handlers' : undefined });
}

/** A list is not evaluated, since its lookups may act. So nothing is known of its new items. */
function foreseeLoop(at: HostStep, course: Exclude<Course, { kind: 'carry' }>, hadItems: boolean): string[] {
  const preview = at.run.continuation?.preview as Preview;
  const outlook = preview.outlookOf(at.host);
  const sight = at.sight();
  const [fate, reason] = fateOf(course, course.kind !== 'doubtful');
  const items = 'Its new and edited items run, after a gate if they may repeat a finished one';
  preview.note(sight, fate, hadItems ? `${reason}. ${items}` : reason);
  if (hadItems) outlook.relisted.add(sight.step);
  return at.step.kind === 'task' ? foresee(at, at.step.node, course.disturbs, outlook) : [];
}

function earlier(at: HostStep, part: string, vars: ItemRun['turn']['vars']): Answer | undefined {
  const precedent = at.run.continuation?.stepOf(at.owner, at.step)?.parts.get(part);
  const answer = precedent?.stage === 'settled' ? carried(precedent.answer()) : undefined;
  return answer?.kind !== 'over' || stillLoads(at.batch, at.step, answer.result, vars) ? answer : undefined;
}

function fateOf(course: Exclude<Course, { kind: 'carry' }>, repeatable: boolean): [Fate, string | undefined] {
  switch (course.kind) {
    case 'run':
      return course.reasons ? ['again', listed(course.reasons)] : WHY[course.why];
    case 'changed':
      return [repeatable && !course.insists ? 'again' : 'ask', listed(course.reasons)];
    case 'doubtful':
      return repeatable && !course.insists ? WHY.new : ['ask', course.reason];
    case 'unknown':
      return ['ask', 'it was cut off, and may have run'];
  }
}

/** What could still keep a step from being carried over. */
function unless(precedent: Precedent, upset: Outlook): string | undefined {
  const then = precedent.trace.sent === 'once' ? 'then a gate asks' : 'then it runs again';
  const [variable] = precedent.readings().variables?.find(([name]) => upset.variables.has(name)) ?? [];
  if (variable !== undefined) return `unless ${variable} comes out differently: ${then}`;
  return precedent.trace.sent && upset.upsetBy !== undefined
    ? `unless "${upset.upsetBy}" changes the host: ${then}`
    : undefined;
}
