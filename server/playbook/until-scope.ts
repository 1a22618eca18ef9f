import { str } from '../values/repr.ts';
import type { Task } from './types.ts';

/**
 * What the `until` of a looped task is for. It is `implied` to be the whole loop where it reads `REGISTER.results`
 * with no guard: Ansible tests it for each item, where there is no such field, and fails.
 */
export function untilScope({ loop, retry, register }: Task): 'item' | 'loop' | 'implied' {
  if (!loop || !retry) return 'item';
  if (retry.scope) return retry.scope;
  if (register === undefined || !/^\w+$/.test(register)) return 'item';
  const results = String.raw`(?<![\w.])${register}\s*(?:\.results\b|\[\s*['"]results['"]\s*\])`;
  const guard = new RegExp(
    String.raw`${results}\S*\s*(?:is\s+(?:not\s+)?(?:un)?defined|\|\s*(?:default|d)\b)|['"]results['"]\s+(?:not\s+)?in\b`,
  );
  const text = retry.until.map(({ value }) => str(value)).join('\n');
  return new RegExp(results).test(text) && !guard.test(text) ? 'implied' : 'item';
}
