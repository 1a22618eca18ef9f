import { InputError } from '../../values/errors.ts';
import { Tuple, type Value } from '../../values/model.ts';
import { checkItems } from '../budget.ts';
import type { Filter } from '../types.ts';
import { itemsOf } from './members.ts';
import { asInteger, define, INTEGER, optional, REST } from './signature.ts';

export function product(lists: Value[][]): Value[][] {
  checkItems(lists.reduce((count, list) => count * list.length, 1));
  if (lists.some((list) => list.length === 0)) return [];
  return lists.reduce<Value[][]>((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}

export function zipLongest(lists: Value[][], fill: Value): Value[][] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_none, index) =>
    lists.map((list) => (index < list.length ? (list[index] ?? null) : fill)),
  );
}

function tuples(rows: Value[][]): Tuple[] {
  return rows.map((row) => new Tuple(row));
}

/** Every way to take `size` items, in Python's order. Where order does not count, each set appears once. */
function selections(items: Value[], size: number, orderCounts: boolean): Tuple[] {
  if (size < 0) throw new InputError('the size cannot be negative');
  const rows: Tuple[] = [];
  const taken = new Set<number>();
  function extend(from: number): void {
    if (taken.size === size) {
      checkItems(rows.push(new Tuple(Array.from(taken, (index) => items[index] ?? null))));
      return;
    }
    const limit = orderCounts ? items.length : items.length - (size - taken.size) + 1;
    for (let index = from; index < limit; index++) {
      if (taken.has(index)) continue;
      taken.add(index);
      extend(orderCounts ? 0 : index + 1);
      taken.delete(index);
    }
  }
  if (size <= items.length) extend(0);
  return rows;
}

const zip = define({ others: REST, strict: false }, (input, { others, strict }) => {
  const lists = [input, ...others].map(itemsOf);
  const shortest = Math.min(...lists.map((list) => list.length));
  if (strict && lists.some((list) => list.length > shortest)) throw new InputError('the lists differ in length');
  return tuples(zipLongest(lists, null).slice(0, shortest));
});

export const pairingFilters: Record<string, Filter> = {
  combinations: define({ r: INTEGER }, (input, { r }) => selections(itemsOf(input), r, false)),
  permutations: define({ r: optional(asInteger) }, (input, { r }) => {
    const items = itemsOf(input);
    return selections(items, r ?? items.length, true);
  }),
  product: define({ others: REST, repeat: 1 }, (input, { others, repeat }) => {
    checkItems(repeat);
    const lists = [input, ...others].map(itemsOf);
    return tuples(product(Array.from({ length: repeat }, () => lists).flat()));
  }),
  zip,
  zip_longest: define({ others: REST, fillvalue: null }, (input, { others, fillvalue }) =>
    tuples(zipLongest([input, ...others].map(itemsOf), fillvalue)),
  ),
};
