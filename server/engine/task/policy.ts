import { LiveDict } from '../../template/lazy.ts';
import { InputError } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import { isPasswordName } from '../../values/secret-names.ts';
import { readSecret } from '../../vars/readings.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';
import { failureFrom } from '../outcomes.ts';
import type { Outcome } from '../steps.ts';

/** `no_log`. One that cannot be evaluated hides the result, as if it were true. */
export function isHidden({ step, world }: HostStep, keywords: Keywords): boolean {
  try {
    return keywords.flag('no_log', step.node.context.keywords.no_log) ?? world.settings.noLog;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

/** Adds what `no_log`, `ignore_errors`, `ignore_unreachable` and `any_errors_fatal` say about an outcome. */
export function withPolicy(at: HostStep, keywords: Keywords, outcome: Outcome): Outcome {
  const hidden = isHidden(at, keywords) || undefined;
  const { status } = outcome;
  if (status !== 'failed' && status !== 'unreachable') return Object.assign(outcome, { hidden });
  const written = at.step.node.context.keywords;
  const ignoring = status === 'failed' ? 'ignore_errors' : 'ignore_unreachable';
  try {
    const ignored = outcome.ignored ?? keywords.flag(ignoring, written[ignoring]);
    const fatal = keywords.flag('any_errors_fatal', written.any_errors_fatal) ?? at.world.settings.anyErrorsFatal;
    return { ...outcome, hidden, ignored, fatal };
  } catch (error) {
    // It is safest to stop where it cannot be told whether a failure should stop everyone.
    return { ...failureFrom(error, at), hidden, fatal: written.any_errors_fatal !== undefined };
  }
}

const SHORTEST_GUARDED = 8;
const MOST_GUARDED = 200;
const MOST_VISITED = 2000;

/**
 * What a `no_log` task hands on to later tasks is masked wherever it turns up again: its output, and the text of
 * the variables that it sets. What was made from a secret is kept out of the Variables tab.
 */
export function guardSecrets(at: HostStep, keywords: Keywords, outcome: Outcome, registered: boolean): void {
  if (outcome.hidden) guardPasswordsRead(at, keywords);
  if (!registered && !outcome.effects) return;
  if (readSecret(keywords.scope)) outcome.tainted = true;
  if (!outcome.hidden || outcome.status === 'skipped') return;
  let room = MOST_GUARDED;
  const guard = (value: Value | undefined): void => {
    if (room <= 0) return;
    if (Array.isArray(value)) value.forEach(guard);
    else if (value instanceof Dict) value.values().forEach(guard);
    else if (typeof value === 'string' && value.length >= SHORTEST_GUARDED) {
      room--;
      at.world.recording.secret(value);
    }
  };
  for (const effect of outcome.effects ?? []) if ('vars' in effect) guard(effect.vars);
  if (!registered) return;
  for (const field of ['stdout', 'stdout_lines', 'content', 'json']) guard(outcome.result.get(field));
  if (outcome.shown) guard(outcome.result.get('msg'));
}

/** That a `no_log` task reads a variable named like a password shows that it is one. */
function guardPasswordsRead({ world }: HostStep, { scope }: Keywords): void {
  let room = MOST_VISITED;
  const visit = (name: Value, value: Value | undefined): void => {
    if (room-- <= 0 || value instanceof LiveDict) return;
    if (typeof value === 'string' && isPasswordName(name)) world.recording.secret(value);
    else if (Array.isArray(value)) value.slice(0, room).forEach((item) => visit(name, item));
    else if (value instanceof Dict) for (const key of value.keys().slice(0, room)) visit(key, value.get(key));
  };
  for (const [name, seen] of scope.read ?? []) visit(name, world.templar.settled(seen));
}
