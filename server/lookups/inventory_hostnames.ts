import { Graph } from '../inventory/graph.ts';
import { matchTerms, splitPattern } from '../inventory/patterns.ts';
import { flatten } from '../template/filters/lists.ts';
import { itemsOf } from '../template/filters/members.ts';
import { asDict } from '../template/filters/signature.ts';
import { InputError } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms, { context }) => {
  const graph = new Graph((name) => name);
  for (const [group, hosts] of asDict(context.scope.get('groups') ?? new Dict(), '"groups"').entries()) {
    const node = graph.group(str(group));
    for (const host of itemsOf(hosts)) graph.join(node, graph.host(str(host)));
  }
  if (terms.length === 0) return [];
  try {
    return matchTerms(graph, flatten(terms, Infinity, false).map(str).flatMap(splitPattern), () => undefined);
  } catch (error) {
    // A faulty pattern, such as a place beyond the last host, matches nothing.
    if (!(error instanceof InputError)) throw error;
    context.warn(error.message);
    return [];
  }
});
