import type { Body } from '../../shared/events.ts';
import type { Task } from '../playbook/types.ts';
import { toJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { preview, readings } from '../vars/readings.ts';
import { unknownNotification } from './handlers/unknown.ts';
import type { HostStep } from './host-step.ts';
import { isFailure, isSuccess, NO_MESSAGE, type Outcome } from './outcome.ts';
import { withoutFileTexts } from './registered-texts.ts';
import { CENSORED_LABEL } from './repetition/items.ts';
import type { Attempt } from './repetition/wrappers.ts';
import { holdsSecret } from './task/secrets.ts';

const MESSAGE_LENGTH = 300;
const LABEL_LENGTH = 10_000;

export function reportFinished(at: HostStep, outcome: Outcome): void {
  const { step } = at;
  const failed = isFailure(outcome);
  const silent =
    step.kind === 'task' ? isSuccess(outcome) && (outcome.meta ?? outcome.includes) !== undefined : !failed;
  const rescued = outcome.status === 'failed' && step.frame.rescuer !== undefined;
  at.world.recording.emit(
    {
      type: 'host.finished',
      ...verdict(at, outcome),
      ms: at.elapsed(),
      handled: failed && outcome.ignored ? 'ignored' : rescued ? 'rescued' : undefined,
      items: outcome.items,
      // Ansible stops at an unknown handler before it prints the result.
      quiet: silent || unknownNotification(at.batch, outcome) !== undefined || undefined,
    },
    bodyOf(at, outcome),
  );
}

/** The failure that a person is about to be asked about. */
export function reportHeld(at: HostStep, outcome: Outcome): void {
  at.announced = true;
  at.world.recording.emit({ type: 'host.held', ...verdict(at, outcome) }, bodyOf(at, outcome));
}

export function reportItem(
  at: HostStep,
  outcome: Outcome,
  item: { index: number; label: Value; attempt?: number },
): void {
  at.announced = true;
  const label = outcome.secrecy === 'hidden' ? CENSORED_LABEL : labelText(item.label);
  const name = outcome.result.get('ansible_loop_var') ?? null;
  const given = outcome.result.get(name) ?? null;
  const shown = withoutFileTexts(given);
  const result = shown === given ? outcome.result : outcome.result.copy().set(name, shown);
  const body = bodyOf(at, { ...outcome, result });
  at.world.recording.emit({ type: 'host.item', ...verdict(at, outcome), ...item, label }, body);
}

export function reportRetry(
  at: HostStep,
  outcome: Outcome,
  { number, attempts }: Attempt,
  nextAt: number,
  scope: 'item' | 'loop' | 'block',
): void {
  at.announced = true;
  const { task, host, delegate, message } = verdict(at, outcome, true);
  const event = {
    type: 'host.retry',
    task,
    host,
    delegate,
    message,
    nextAt,
    attempt: number,
    attempts,
    scope,
  } as const;
  at.world.recording.emit(event, bodyOf(at, outcome));
}

export function labelText(label: Value): string {
  return cut(str(withoutFileTexts(label)), LABEL_LENGTH);
}

function verdict(at: HostStep, outcome: Outcome, explain = false) {
  const { status, delegate, carried } = outcome;
  const hidden = outcome.secrecy === 'hidden';
  const shown = outcome.shown && !hidden && !carried;
  const explained = explain || shown || isFailure(outcome) || at.step.kind !== 'task';
  return {
    task: at.row.number,
    host: at.host,
    delegate,
    status,
    message: explained && !hidden && !carried ? summary(at, outcome) : undefined,
    shown: shown || undefined,
    hidden: hidden || undefined,
    carried: carried || undefined,
  } as const;
}

/** The result of a carried step is in the log of the run that made it. That of each item is in the item's event. */
function bodyOf(
  { lastScope }: HostStep,
  { secrecy, carried, items, result, diff, shown }: Outcome,
): Body<Value> | undefined {
  if (secrecy === 'hidden' || carried) return undefined;
  if (secrecy === 'input') return { result: result.copy().set('user_input', '(hidden)') };
  // With the diff of a file beside it, its checksum would let a viewer try out what a masked password is.
  const telling = result.has('checksum') && lastScope && holdsSecret(lastScope);
  const leftOut: Value[] = [...(items === undefined ? [] : ['results']), ...(telling ? ['checksum', 'md5sum'] : [])];
  // A registered diff holds whole files, in which a replaced password is not hidden as it is in the body's own diff.
  if (!shown && typeof result.get('diff') === 'object') leftOut.push('diff');
  return {
    result: leftOut.length === 0 ? result : new Dict(result.entries().filter(([name]) => !leftOut.includes(name))),
    diff,
    variables: lastScope?.read?.size ? readings(lastScope) : undefined,
  };
}

export function summary({ step }: HostStep, { result, status }: Outcome): string | undefined {
  const message = result.get('msg') === NO_MESSAGE ? undefined : result.get('msg');
  const text = typeof message === 'string' ? message : message === undefined ? '' : preview(message);
  const output = [result.get('stderr'), result.get('stdout')].find((each) => typeof each === 'string' && each.trim());
  const lastLine = typeof output === 'string' ? output.trimEnd().slice(output.trimEnd().lastIndexOf('\n') + 1) : '';
  const judged = step.kind === 'task' && status === 'failed' ? judgement(step.node, result) : '';
  const said = [judged, text, lastLine].filter(Boolean).join(': ');
  if (said || status === 'failed') return cutMessage(said) || undefined;
  const rest = new Dict(result.entries().filter(([key]) => key !== 'changed' && key !== 'failed'));
  return rest.size > 0 ? cutMessage(rest.size === 1 ? preview(rest).slice(1, -1) : toJson(rest)) : undefined;
}

/** Where the task's own conditions made it fail, its output alone does not tell why. */
function judgement({ failedWhen }: Task, result: Dict): string {
  const failed = result.get('failed_when_result');
  if (failed === true) return `failed_when holds (${failedWhen.map(({ value }) => str(value)).join(', and ')})`;
  const error = failed || result.get('changed_when_result');
  return typeof error === 'string' ? `${failed ? 'failed_when' : 'changed_when'} cannot be evaluated: ${error}` : '';
}

/** A message ends its field, and before a closing ellipsis the beginning of a secret is masked too. */
function cutMessage(text: string): string {
  const betweenWords = cut(text, MESSAGE_LENGTH);
  if (betweenWords === text || betweenWords.length > MESSAGE_LENGTH / 2) return betweenWords;
  return `${text.slice(0, MESSAGE_LENGTH - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Cuts between words, since part of a secret could not be masked. */
function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, Math.max(0, text.lastIndexOf(' ', length - 2)))} …`;
}
