import { formatPosition } from '../../shared/position.ts';
import { ModuleFailure } from '../modules/types.ts';
import type { Condition } from '../playbook/types.ts';
import type { Scope, Templar } from '../template/types.ts';
import { BecomeError, UnreachableError } from '../transport/types.ts';
import { toDict } from '../values/convert.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { Dict, TemplateText } from '../values/model.ts';
import type { Outcome, Step } from './steps.ts';
import type { World } from './world.ts';

/** An error that ends the whole run, not only the task in which it came up. */
export class RunEnding extends Error {
  constructor(override readonly cause: unknown) {
    super(messageOf(cause));
  }
}

export function passed(result: Dict = Dict.of({ changed: false })): Outcome {
  return { status: 'ok', changed: false, result };
}

/** What Ansible registers as the `exception` of every failure, unless it is asked for tracebacks. */
export const NO_TRACEBACK = '(traceback unavailable)';

export function failure(message: string, fields: Dict = new Dict()): Outcome {
  const result = fields.set('failed', true).set('msg', message).set('exception', NO_TRACEBACK);
  if (!result.has('changed')) result.set('changed', false);
  return { status: 'failed', changed: result.get('changed') === true, result };
}

/** The outcome of a task that threw. A bug of Playhead's fails the task too, and says what it is. */
export function failureFrom(error: unknown, { host, world }: { host: string; world: World }): Outcome {
  if (error instanceof RunEnding) throw error;
  if (error instanceof ModuleFailure) return failure(error.message, toDict(error.data));
  if (error instanceof BecomeError) return failure(error.message);
  if (error instanceof UnreachableError) {
    const msg = error.outcomeUnknown ? `${error.message} The command may have run; it is not repeated.` : error.message;
    return { status: 'unreachable', changed: false, result: Dict.of({ unreachable: true, msg, changed: false }) };
  }
  if (!(error instanceof InputError))
    return failure(`Unexpected error: ${error instanceof Error ? error.stack : String(error)}`);
  const where = error.position ? `${formatPosition(error.position)}, host ${host}` : `host ${host}`;
  const source = error.position && world.files.sourceLine(error.position)?.trim();
  return failure([`${error.message} (${where})`, source && `> ${source}`, error.help].filter(Boolean).join('\n'));
}

export function firstFalse(templar: Templar, conditions: readonly Condition[], scope: Scope): Condition | undefined {
  return conditions.find(({ value, position }) => !templar.condition(value, scope, position));
}

/** The outcome of a step whose `when` does not hold; undefined where it holds. */
export function skippedByWhen(templar: Templar, step: Step, scope: Scope): Outcome | undefined {
  const condition = firstFalse(templar, step.node.context.when, scope)?.value;
  if (condition === undefined) return undefined;
  const result = Dict.of({
    changed: false,
    skipped: true,
    skip_reason: 'Conditional result was False',
    false_condition: condition instanceof TemplateText ? condition.source : condition,
  });
  return { status: 'skipped', changed: false, result };
}

/** A list that cannot be evaluated is no error behind a `when` that is false, as in `when: list is defined`. */
export function skippedDespite(templar: Templar, step: Step, scope: Scope): Outcome | undefined {
  try {
    return skippedByWhen(templar, step, scope);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const NOTHING = new Dict();

/** Whether anything reads a result later: a register, `rescue`, or the walk itself. */
export function isKept({ status }: Outcome, step: Step): boolean {
  if (status === 'failed' || status === 'unreachable') return true;
  if (step.kind !== 'task') return false;
  // `rescue` reads all results of a loop in which a later item fails.
  const { register, action, loop } = step.node;
  return register !== undefined || action === 'meta' || (loop !== undefined && step.frame.rescuable);
}

export function forJournal(outcome: Outcome, step: Step): Outcome {
  return { ...outcome, diff: undefined, result: isKept(outcome, step) ? outcome.result : NOTHING };
}
