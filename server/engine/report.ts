import type { Body } from '../../shared/events.ts';
import { toJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { preview, readings } from '../vars/readings.ts';
import { unknownNotification } from './apply.ts';
import type { HostStep } from './host-step.ts';
import { CENSORED_LABEL } from './loop-items.ts';
import type { Outcome } from './steps.ts';

const MESSAGE_LENGTH = 300;
const LABEL_LENGTH = 10_000;

export function reportFinished(at: HostStep, outcome: Outcome): void {
  const { step } = at;
  const { status, items } = outcome;
  const fine = status === 'ok' || status === 'changed';
  const failed = status === 'failed' || status === 'unreachable';
  if (step.kind === 'block' && !failed && step.question.ask !== 'until') return;
  const silent =
    step.kind === 'block' ? !failed : fine && (step.node.action === 'meta' || outcome.includes !== undefined);
  const rescued = status === 'failed' && step.frame.rescuable;
  at.world.recording.emit(
    {
      type: 'host.finished',
      ...verdict(at, outcome),
      ms: at.elapsed(),
      handled: failed && outcome.ignored ? 'ignored' : rescued ? 'rescued' : undefined,
      items,
      // Ansible stops at an unknown handler before it prints the result.
      quiet: silent || unknownNotification(at.batch, outcome) !== undefined || undefined,
    },
    bodyOf(at, items === undefined ? outcome : withoutItems(outcome)),
  );
}

export function reportItem(
  at: HostStep,
  outcome: Outcome,
  item: { index: number; label: Value; attempt?: number },
): void {
  at.announced = true;
  const label = outcome.hidden ? CENSORED_LABEL : labelText(item.label);
  at.world.recording.emit({ type: 'host.item', ...verdict(at, outcome), ...item, label }, bodyOf(at, outcome));
}

export function reportRetry(
  at: HostStep,
  outcome: Outcome,
  retry: { attempt: number; attempts: number; scope: 'item' | 'loop' | 'block' },
): void {
  at.announced = true;
  const { task, host, delegate, message } = verdict(at, outcome, true);
  const event = { type: 'host.retry', task, host, delegate, message, nextAt: outcome.nextAt, ...retry } as const;
  at.world.recording.emit(event, bodyOf(at, retry.scope === 'loop' ? withoutItems(outcome) : outcome));
}

export function labelText(label: Value): string {
  return cut(str(label), LABEL_LENGTH);
}

function verdict(at: HostStep, outcome: Outcome, explain = false) {
  const { status, hidden, shown, delegate } = outcome;
  const explained = explain || shown || status === 'failed' || status === 'unreachable' || at.step.kind === 'block';
  return {
    task: at.row.number,
    host: at.host,
    delegate,
    status,
    message: explained && !hidden ? summary(outcome) : undefined,
    shown: (shown && !hidden) || undefined,
    hidden: hidden || undefined,
  } as const;
}

function bodyOf({ lastScope }: HostStep, { hidden, hiddenInput, result, diff }: Outcome): Body<Value> | undefined {
  if (hidden) return undefined;
  if (hiddenInput) return { result: result.copy().set('user_input', '(hidden)') };
  return { result, diff, variables: lastScope?.read?.size ? readings(lastScope) : undefined };
}

/** Each item's result is in its own event already. */
function withoutItems(outcome: Outcome): Outcome {
  const result = outcome.result.copy();
  result.delete('results');
  return { ...outcome, result };
}

export function summary({ result, status }: Outcome): string | undefined {
  const message = result.get('msg');
  const text = typeof message === 'string' ? message : message === undefined ? '' : preview(message);
  const output = [result.get('stderr'), result.get('stdout')].find((each) => typeof each === 'string' && each.trim());
  const lastLine = typeof output === 'string' ? output.trimEnd().slice(output.trimEnd().lastIndexOf('\n') + 1) : '';
  const said = [text, lastLine].filter(Boolean).join(': ');
  if (said || status === 'failed') return cut(said, MESSAGE_LENGTH) || undefined;
  const rest = new Dict(result.entries().filter(([key]) => key !== 'changed' && key !== 'failed'));
  return rest.size > 0 ? cut(rest.size === 1 ? preview(rest).slice(1, -1) : toJson(rest), MESSAGE_LENGTH) : undefined;
}

/** Cuts between words, since part of a secret could not be masked. */
function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, Math.max(0, text.lastIndexOf(' ', length - 2)))} …`;
}
