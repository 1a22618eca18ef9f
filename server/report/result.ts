import type { HostStatus } from '../../shared/events.ts';
import { MATCHED } from '../values/matched-words.ts';
import { Dict, type Value } from '../values/model.ts';
import { dumpResult, type ResultStyle } from './result-style.ts';

const NEVER_SHOWN = ['failed', 'skipped', 'exception', 'warnings', 'deprecations'];
const QUIETLY = new Set<Value>([...NEVER_SHOWN, 'invocation', 'diff']);
const VERBOSELY = new Set<Value>(NEVER_SHOWN);
const IN_OLDER_DEBUG = new Set<Value>([...QUIETLY, 'changed', 'skip_reason']);
const IN_DEBUG = new Set<Value>([...IN_OLDER_DEBUG, 'ansible_loop_var', 'ansible_index_var', 'ansible_loop']);

export interface Outcome {
  status: HostStatus;
  message?: string;
  shown?: true;
  hidden?: true;
}

export function formatResult(
  outcome: Outcome,
  result: Value | undefined,
  action: string | undefined,
  verbosity: number,
  style: ResultStyle,
  hidesLoopNames = true,
): string {
  const spacious = (outcome.shown && !outcome.hidden) || verbosity > 2;
  return dumpResult(shownResult(outcome, result, action, verbosity, hidesLoopNames), spacious, style, verbosity);
}

/** A result as the terminal shows it: without the keys that the line itself tells, and for `debug` with only its own. */
export function shownResult(
  outcome: Outcome,
  result: Value | undefined,
  action: string | undefined,
  verbosity: number,
  hidesLoopNames = true,
): Dict {
  const debug = action === 'debug';
  if (outcome.hidden) {
    return Dict.of({ censored: MATCHED.censored, changed: debug ? undefined : outcome.status === 'changed' });
  }
  // A body past the size limit is not stored, and the event's summary stands in.
  if (!(result instanceof Dict)) return Dict.of({ msg: outcome.message });
  if (debug && result.has('msg')) return Dict.of({ msg: withoutInternals(result.get('msg') ?? null) });
  const inDebug = hidesLoopNames ? IN_DEBUG : IN_OLDER_DEBUG;
  const dropped = debug ? inDebug : verbosity > 2 ? VERBOSELY : QUIETLY;
  return publicMembers(result.entries().filter(([key]) => !dropped.has(key)));
}

/** Ansible prints no key that starts with `_ansible_`, at any depth. */
function publicMembers(entries: [Value, Value][]): Dict {
  const shown = entries.filter(([key]) => typeof key !== 'string' || !key.startsWith('_ansible_'));
  return new Dict(shown.map(([key, item]) => [key, withoutInternals(item)]));
}

function withoutInternals(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutInternals);
  return value instanceof Dict ? publicMembers(value.entries()) : value;
}
