import { equals } from './compare.ts';
import { Dict, type Value } from './model.ts';

export const LIST_MERGES = ['replace', 'keep', 'append', 'prepend', 'append_rp', 'prepend_rp'] as const;
export type ListMerge = (typeof LIST_MERGES)[number];

export interface MergeOptions {
  /** True unless given. */
  recursive?: boolean;
  listMerge?: ListMerge;
}

/** A new dict in which `high` wins over `low`, as the `combine` filter and `hash_behaviour = merge` have it. */
export function mergeDicts(low: Dict, high: Dict, options: MergeOptions = {}): Dict {
  const { recursive = true, listMerge = 'replace' } = options;
  // Of two equal dicts, Ansible does not join the lists, and keeps the order of the later one.
  if ((listMerge !== 'replace' || isReordered(low, high)) && equals(low, high)) return high.copy();
  const merged = low.copy();
  for (const [key, value] of high.entries()) {
    const old = merged.get(key);
    if (recursive && old instanceof Dict && value instanceof Dict) merged.set(key, mergeDicts(old, value, options));
    else if (Array.isArray(old) && Array.isArray(value)) merged.set(key, mergeLists(old, value, listMerge));
    else merged.set(key, value);
  }
  return merged;
}

function isReordered(low: Dict, high: Dict): boolean {
  if (low.size !== high.size) return false;
  const [keys, others] = [low.keys(), high.keys()];
  return keys.every((key) => high.has(key)) && keys.some((key, index) => key !== others[index]);
}

function mergeLists(low: Value[], high: Value[], how: ListMerge): Value[] {
  if (how === 'replace') return high;
  if (how === 'keep') return low;
  const kept = how.endsWith('_rp') ? low.filter((item) => !high.some((other) => equals(item, other))) : low;
  return how.startsWith('append') ? [...kept, ...high] : [...high, ...kept];
}
