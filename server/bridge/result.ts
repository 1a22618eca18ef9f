import type { Diff } from '../../shared/events.ts';
import type { Effect, ModuleResult, TaskContext } from '../modules/types.ts';
import type { Scope } from '../template/types.ts';
import type { Host } from '../transport/types.ts';
import { truthy } from '../values/compare.ts';
import { toJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { HostScope } from '../vars/scope.ts';

/** What a module puts in place of the value of a `no_log` option. */
const CONCEALED = 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER';

const NOT_COMPARED = {
  dst_binary: 'diff skipped: destination file appears to be binary',
  src_binary: 'diff skipped: source file appears to be binary',
  dst_larger: 'diff skipped: destination file is too large',
  src_larger: 'diff skipped: source file is too large',
};

/** The variables of the host that a task reaches, which is its delegate where it has one. */
export function scopeOfHost({ name }: Host, { scope, hostName }: TaskContext): Scope {
  return name !== hostName && scope instanceof HostScope ? scope.forHost(name) : scope;
}

/** Reads the result of a module in Ansible's form. */
export function moduleResult(result: Dict, args: Dict, task: TaskContext): ModuleResult {
  const invocation = result.get('invocation');
  if (invocation instanceof Dict) tellSecrets(args, invocation.get('module_args') ?? invocation, task);
  for (const warning of [result.get('warnings') ?? []].flat()) task.warn(str(warning));
  const data = new Dict(result.entries().filter(([key]) => key !== 'invocation' && !str(key).startsWith('_ansible_')));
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
  return effects;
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
