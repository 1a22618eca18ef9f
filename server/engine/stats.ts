import type { Effect } from '../modules/types.ts';
import { add } from '../template/arithmetic.ts';
import { mergeDicts } from '../values/merge.ts';
import { Dict, type Value } from '../values/model.ts';
import { typeName } from '../values/repr.ts';

/** What `set_stats` has gathered, by host, and under `_run` for the whole run. */
export class Stats {
  readonly all = new Dict();

  apply(host: string, { data, perHost, aggregate }: Extract<Effect, { type: 'stats' }>): void {
    const owner = perHost ? host : '_run';
    const known = this.all.get(owner);
    const stats = known instanceof Dict ? known : new Dict();
    this.all.set(owner, stats);
    for (const [name, value] of data.entries()) {
      const earlier = stats.get(name);
      stats.set(name, aggregate && earlier !== undefined ? sum(earlier, value) : value);
    }
  }
}

function sum(earlier: Value, value: Value): Value {
  if (typeName(earlier) !== typeName(value) || earlier === null) return earlier;
  if (earlier instanceof Dict && value instanceof Dict) {
    return mergeDicts(earlier, value, { recursive: true, listMerge: 'replace' });
  }
  return add(earlier, value);
}
