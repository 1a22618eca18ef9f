import type { Diff } from '../../shared/events.ts';
import {
  type ActionContext,
  type Effect,
  ModuleFailure,
  type ModuleResult,
  type TaskContext,
} from '../modules/types.ts';
import { truthy } from '../values/compare.ts';
import { toJson } from '../values/json.ts';
import { MATCHED } from '../values/matched-words.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { isPasswordName } from '../values/secret-names.ts';

/** What a module puts in place of the value of a `no_log` option. */
const CONCEALED = 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER';

const NOT_COMPARED = {
  dst_binary: MATCHED.diffOfBinary('destination'),
  src_binary: MATCHED.diffOfBinary('source'),
  dst_larger: 'diff skipped: destination file is too large',
  src_larger: 'diff skipped: source file is too large',
};

/** Reads the result of a module in Ansible's form. */
export function moduleResult(result: Dict, args: Dict, task: ActionContext): ModuleResult {
  const invocation = result.get('invocation');
  if (invocation instanceof Dict) tellSecrets(args, invocation.get('module_args') ?? invocation, task);
  else if (truthy(result.get('failed') ?? false)) tellNamedSecrets(args, task);
  for (const warning of [result.get('warnings') ?? []].flat()) task.warn(str(warning));
  const data = withoutInternalKeys(new Dict(result.entries().filter(([key]) => key !== 'invocation')));
  const rc = data.get('rc') ?? 0;
  return {
    changed: truthy(data.get('changed') ?? false),
    failed: truthy(data.get('failed') ?? (rc !== 0 && rc !== '0')),
    skipped: truthy(data.get('skipped') ?? false),
    data,
    diff: task.diff ? [data.get('diff') ?? []].flat().flatMap(diffOf) : undefined,
    effects: effectsOf(data),
  };
}

/** A module's deprecation, with when the feature goes. */
export function deprecationText(note: Dict): string {
  const [message, owner, version, date] = ['msg', 'collection_name', 'version', 'date'].map((key) =>
    str(note.get(key) ?? ''),
  );
  const of = owner ? ` of ${owner === 'ansible.builtin' ? 'ansible-core' : owner}` : '';
  const when = date ? `a release${of} after ${date}` : version && `version ${version}${of}`;
  return when ? `${message} (to be removed in ${when})` : (message ?? '');
}

function withoutInternalKeys(dict: Dict): Dict {
  const clean = (value: Value): Value =>
    value instanceof Dict ? withoutInternalKeys(value) : Array.isArray(value) ? value.map(clean) : value;
  const kept = dict.entries().filter(([key]) => !(typeof key === 'string' && key.startsWith('_ansible_')));
  return new Dict(kept.map(([key, value]) => [key, clean(value)]));
}

/** Which options are secret shows in how the module repeats its arguments. */
function tellSecrets(given: Value, repeated: Value | undefined, task: TaskContext): void {
  if (Array.isArray(given)) {
    given.forEach((item, index) => tellSecrets(item, Array.isArray(repeated) ? repeated[index] : repeated, task));
  } else if (given instanceof Dict) {
    for (const [key, item] of given.entries())
      tellSecrets(item, repeated instanceof Dict ? repeated.get(key) : repeated, task);
  } else if ([repeated].flat().includes(CONCEALED) && given !== null && typeof given !== 'boolean') {
    task.secret(str(given));
  }
}

/** A module that has crashed repeats no arguments, but its error may quote one. */
function tellNamedSecrets(given: Value, task: TaskContext): void {
  if (Array.isArray(given)) for (const item of given) tellNamedSecrets(item, task);
  if (!(given instanceof Dict)) return;
  for (const [name, value] of given.entries()) {
    if (isPasswordName(name)) tellSecrets(value, CONCEALED, task);
    else tellNamedSecrets(value, task);
  }
}

function effectsOf(data: Dict): Effect[] {
  const effects: Effect[] = [];
  const facts = data.get('ansible_facts');
  if (facts instanceof Dict) effects.push({ type: 'facts', facts });
  const stats = data.get('ansible_stats');
  const figures = stats instanceof Dict && stats.get('data');
  if (stats instanceof Dict && figures instanceof Dict) {
    const [perHost, aggregate] = [truthy(stats.get('per_host') ?? false), truthy(stats.get('aggregate') ?? true)];
    effects.push({ type: 'stats', data: figures, perHost, aggregate });
  }
  const host = data.get('add_host');
  if (host instanceof Dict) effects.push(hostEffect(host));
  else if (data.has('add_group')) effects.push(groupEffect(data));
  return effects;
}

/** What an action plugin asks for outside its result, from ansible-core 2.21 on. */
export function requestedEffect([kind, details]: [string, Dict]): Effect {
  switch (kind) {
    case 'host':
      return hostEffect(details);
    case 'group':
      return groupEffect(details);
    case 'CACHEABLE_FACT':
      return { type: 'facts', facts: details };
    case 'INCLUDE_VARS':
      return { type: 'include-vars', vars: details };
    default:
      return { type: 'set-vars', vars: details, cacheable: false };
  }
}

function hostEffect(host: Dict): Effect {
  const [name, vars] = [host.get('host_name'), host.get('host_vars')];
  if (!name) throw new ModuleFailure('The action plugin adds a host without a host_name.');
  const groups = names(host.get('groups'));
  return { type: 'add-host', host: str(name), groups, vars: vars instanceof Dict ? vars : new Dict() };
}

function groupEffect(details: Dict): Effect {
  return {
    type: 'add-to-group',
    group: str(details.get('add_group') ?? ''),
    parents: names(details.get('parent_groups')),
  };
}

function names(given: Value | undefined): string[] {
  return [given ?? []].flat().map(str);
}

function diffOf(diff: Value): Diff[] {
  if (!(diff instanceof Dict)) return [];
  const text = (key: string): string | undefined => {
    const value = diff.get(key);
    if (value instanceof Dict) return `${toJson(value, { indent: 4, sortKeys: true })}\n`;
    return value === undefined ? undefined : str(value ?? '');
  };
  const reason = Object.entries(NOT_COMPARED).find(([key]) => diff.has(key))?.[1];
  const [before, after, prepared = reason] = [text('before'), text('after'), text('prepared')];
  if (prepared === undefined && before === after) return [];
  return [{ before, after, prepared, beforeHeader: text('before_header'), afterHeader: text('after_header') }];
}
