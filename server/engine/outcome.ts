import type { Diff } from '../../shared/events.ts';
import type { Change } from '../modules/changes.ts';
import type { Effect } from '../modules/types.ts';
import { Dict } from '../values/model.ts';

/** What came of an attempt, an item or a whole task. It is plain data: the journal holds it, and `apply` acts on it. */
export type Outcome = Success | Skip | Failure;

interface Returned {
  /** As it is shown and registered. */
  result: Dict;
  /** What is registered instead, where the step ran again and found its own earlier change in place. */
  registered?: Dict;
  /** What the expressions of a `register` mapping gave. One that failed is missing. */
  projected?: Dict;
  /** What is printed, and what was changed. The journal keeps neither. */
  diff?: Diff[];
  changes?: readonly Change[];
  /** The host that ran the task instead, as the terminal shows it. */
  delegate?: string;
  /** The result is printed although it is no failure. */
  shown?: boolean;
  /** `hidden` is `no_log`. `input` is a hidden answer in `user_input`, which may be too short to be masked. */
  secrecy?: 'hidden' | 'input' | 'made-from-secret';
  /** The number of items, where the task looped. */
  items?: number;
  /** From 2.21 on, what this item's keywords let pass in all of its loop. */
  excuses?: Failure['status'][];
  /** What `failed_when` said of this item, where it was asked. */
  failedWhen?: boolean;
  /** It is taken over from a run that this one continues. */
  carried?: boolean;
}

export interface Success extends Returned {
  status: 'ok' | 'changed';
  effects?: AimedEffect[];
  notify?: string[];
  /** Set where an earlier try of the task decides this, and not `status`. */
  notifies?: boolean;
  includes?: IncludeRequest[];
  meta?: MetaCommand;
}

export interface Skip extends Returned {
  status: 'skipped';
}

export interface Failure extends Returned {
  status: 'failed' | 'unreachable';
  /** A failure can have changed something too. */
  changed: boolean;
  /**
   * `cut-off`: a time limit or a lost link leaves open what the step did. `unloadable`: what an include names could
   * not be loaded. `person`: someone failed the host at a gate.
   */
  cause: 'task' | 'cut-off' | 'unloadable' | 'person';
  /** `ignore_errors`, `ignore_unreachable`, or a person, let the failure pass. */
  ignored?: boolean;
  /** `any_errors_fatal`. */
  fatal?: boolean;
  /** As in Ansible, `ignore_unreachable` alone does not hold against `any_errors_fatal` and `run_once`. */
  endsPlay?: boolean;
  /** Before 2.19, an item's error in a template is the end and the result of its loop. */
  endsLoop?: true;
  /** `ansible_failed_task`, where a `rescue` follows. */
  failedTask?: Dict;
  /** Those of a looped include's items that did load. They run only before a `rescue` or `always`. */
  includes?: IncludeRequest[];
}

/** `on` is the host that it is for, with `delegate_facts`. */
export type AimedEffect = Effect & { on?: string };

export const META_FOR_EACH_HOST = ['noop', 'flush_handlers', 'reset_connection', 'end_host', 'end_role'] as const;
export const META_FOR_WHOLE_PLAY = [
  'refresh_inventory',
  'clear_facts',
  'clear_host_errors',
  'end_batch',
  'end_play',
] as const;
export type MetaCommand = (typeof META_FOR_EACH_HOST | typeof META_FOR_WHOLE_PLAY)[number];

export interface IncludeRequest {
  args: Dict;
  /** Equal for hosts that go through what is included together. */
  likeness: string;
  /** The loop's variables, the item as it is shown, and what the item is known by. `kept` is as in a `LoopPlan`. */
  item?: { vars: Dict; label: string; turn: string; kept?: string[] };
}

/** What Ansible registers as the `exception` of every failure, unless it is asked for tracebacks. */
export const NO_TRACEBACK = '(traceback unavailable)';

/** The `msg` of a failure that has none of its own. From 2.19 on, a `rescue` can count on there being one. */
export const NO_MESSAGE = 'The task failed, and gave no message.';

export function isFailure(outcome: Outcome): outcome is Failure {
  return outcome.status === 'failed' || outcome.status === 'unreachable';
}

export function isSuccess(outcome: Outcome): outcome is Success {
  return outcome.status === 'ok' || outcome.status === 'changed';
}

/** Someone has failed the host at a gate, so no further item or attempt goes out to it. */
export function byPerson(outcome: Outcome | undefined): boolean {
  return outcome !== undefined && isFailure(outcome) && outcome.cause === 'person';
}

export function hasChanged(outcome: Outcome): boolean {
  return isFailure(outcome) ? outcome.changed : outcome.status === 'changed';
}

export function registeredOf(outcome: Outcome): Dict {
  return outcome.registered ?? outcome.result;
}

/** The names that it notifies. What a carried step had notified has run since, or is among the run's debts. */
export function notifiedBy(outcome: Outcome): readonly string[] {
  if (!isSuccess(outcome)) return [];
  return ((outcome.notifies ?? (outcome.status === 'changed' && !outcome.carried)) && outcome.notify) || [];
}

export function passed(result: Dict = Dict.of({ changed: false })): Success {
  return { status: 'ok', result };
}

export function failure(message: string, fields: Dict = new Dict(), cause: Failure['cause'] = 'task'): Failure {
  const result = fields.set('failed', true).set('msg', message).set('exception', NO_TRACEBACK);
  if (!result.has('changed')) result.set('changed', false);
  return { status: 'failed', changed: result.get('changed') === true, cause, result };
}

/** The same result under another verdict, as `changed_when`, `failed_when` and `until` give it. */
export function restated(outcome: Outcome, { failed, changed }: { failed: boolean; changed: boolean }): Outcome {
  const { result, diff, changes, delegate, shown, secrecy, items, carried } = outcome;
  const returned = { result, diff, changes, delegate, shown, secrecy, items, carried };
  if (!failed) return { ...(isSuccess(outcome) ? outcome : returned), status: changed ? 'changed' : 'ok' };
  return isFailure(outcome) ? { ...outcome, changed } : { ...returned, status: 'failed', changed, cause: 'task' };
}
