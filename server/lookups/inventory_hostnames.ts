import { Graph } from '../inventory/graph.ts';
import { matchTerms, splitPattern } from '../inventory/patterns.ts';
import { flatten } from '../template/filters/lists.ts';
import { itemsOf } from '../template/filters/members.ts';
import { asDict } from '../template/filters/signature.ts';
import { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({}, (terms, { context }) => {
  const graph = new Graph((name) => name);
  for (const [group, hosts] of asDict(context.scope.get('groups') ?? new Dict(), '"groups"').entries()) {
    const node = graph.group(str(group));
    for (const host of itemsOf(hosts)) graph.join(node, graph.host(str(host)));
  }
  return matchTerms(graph, flatten(terms).map(termText).flatMap(splitPattern), () => undefined);
});
