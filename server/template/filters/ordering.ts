import { equals } from '../../values/compare.ts';
import { Tuple, type Value } from '../../values/model.ts';
import { compare } from '../../values/order.ts';
import { Undefined } from '../../values/undefined.ts';
import type { Filter } from '../types.ts';
import { attributeReader, itemsOf, keyReader } from './members.ts';
import { asDict, define, oneOf, VALUE } from './signature.ts';

/** Stable in both directions, as Python's `sorted`. */
export function sortedBy<Item>(items: readonly Item[], keyOf: (item: Item) => Value, reverse = false): Item[] {
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((left, right) => (reverse ? compare(right.key, left.key) : compare(left.key, right.key)))
    .map(({ item }) => item);
}

const sort = define({ reverse: false, case_sensitive: false, attribute: null }, (input, args) => {
  const attributes = typeof args.attribute === 'string' ? args.attribute.split(',') : [args.attribute];
  const readers = attributes.map((attribute) => keyReader(attribute, args.case_sensitive));
  // A list as the key lets equal items that have no order, such as two `None`, be sorted.
  return sortedBy(itemsOf(input), (item) => readers.map((read) => read(item)), args.reverse);
});

const dictsort = define({ case_sensitive: false, by: oneOf('key', 'value'), reverse: false }, (input, args) => {
  const pairs = asDict(input)
    .entries()
    .map((pair) => new Tuple(pair));
  return sortedBy(pairs, keyReader(args.by === 'key' ? 0 : 1, args.case_sensitive), args.reverse);
});

function extreme(direction: 1 | -1): Filter {
  return define({ case_sensitive: false, attribute: null }, (input, { case_sensitive, attribute }) => {
    const items = itemsOf(input);
    if (items.length === 0) return new Undefined('No aggregated item, sequence was empty.');
    const keyOf = keyReader(attribute, case_sensitive);
    return items.reduce((best, item) => (compare(keyOf(item), keyOf(best)) * direction > 0 ? item : best));
  });
}

const groupby = define({ attribute: VALUE, default: null, case_sensitive: false }, (input, args) => {
  const keyOf = keyReader(args.attribute, args.case_sensitive, args.default);
  const groups: { key: Value; members: Value[] }[] = [];
  for (const item of sortedBy(itemsOf(input), keyOf)) {
    const [key, last] = [keyOf(item), groups.at(-1)];
    if (last && equals(last.key, key)) last.members.push(item);
    else groups.push({ key, members: [item] });
  }
  const grouperOf = attributeReader(args.attribute, args.default);
  return groups.map(({ members }) => new Tuple([grouperOf(members[0] ?? null), members], ['grouper', 'list']));
});

export const orderingFilters: Record<string, Filter> = { dictsort, groupby, max: extreme(1), min: extreme(-1), sort };
