import { isSequence, itemsOf } from '../template/filters/members.ts';
import type { Value } from '../values/model.ts';
import { defineLookup } from './define.ts';

/** The collection's lookup ends a list at the word `None` or `null`. */
function leaves(items: Value[]): Value[] {
  const end = items.findIndex((item) => item === 'None' || item === 'null');
  return (end < 0 ? items : items.slice(0, end)).flatMap((item) => (isSequence(item) ? leaves(itemsOf(item)) : [item]));
}

export default defineLookup({}, leaves);
