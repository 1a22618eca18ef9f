import { equals } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { iterate, length } from '../../values/iterate.ts';
import type { Value } from '../../values/model.ts';
import { Undefined } from '../../values/undefined.ts';
import { checkItems } from '../budget.ts';
import { Range } from '../range.ts';
import type { Filter } from '../types.ts';
import { isText } from './markup.ts';
import { isSequence, itemsOf } from './members.ts';
import { asInteger, define, INTEGER, optional, simple, VALUE } from './signature.ts';

/** Reads one end alone, so that the rest of a lazy list is never rendered. */
function end(input: Value, which: 'first' | 'last'): Value {
  const items = iterate(input);
  if (items.length === 0) return new Undefined(`No ${which} item, sequence was empty.`);
  return items[which === 'first' ? 0 : items.length - 1] ?? null;
}

export function reverse(input: Value): Value {
  const reversed = itemsOf(input).reverse();
  return isText(input) ? reversed.join('') : reversed;
}

/** Ansible counts the words `None` and `null` as nulls too. */
export function flatten(input: Value, levels = Infinity, skipNulls = true): Value[] {
  return itemsOf(input).flatMap((item) => {
    if (skipNulls && (item === null || item === 'None' || item === 'null')) return [];
    return (isSequence(item) || item instanceof Range) && levels >= 1 ? flatten(item, levels - 1, skipNulls) : [item];
  });
}

const batch = define({ linecount: VALUE, fill_with: null }, (input, { linecount, fill_with }) => {
  const rows: Value[][] = [];
  let row: Value[] = [];
  for (const item of itemsOf(input)) {
    if (equals(row.length, linecount)) {
      rows.push(row);
      row = [];
    }
    row.push(item);
  }
  if (row.length === 0) return rows;
  if (fill_with !== null && !equals(row.length, linecount)) {
    const size = asInteger(linecount, '"linecount"');
    checkItems(size);
    while (row.length < size) row.push(fill_with);
  }
  return [...rows, row];
});

const slice = define({ slices: INTEGER, fill_with: null }, (input, { slices, fill_with }) => {
  if (slices === 0) throw new InputError('"slices" cannot be 0');
  checkItems(slices);
  const items = itemsOf(input);
  const [size, longer] = [Math.floor(items.length / slices), items.length % slices];
  const start = (index: number): number => index * size + Math.min(index, longer);
  return Array.from({ length: slices }, (_none, index) => {
    const column = items.slice(start(index), start(index + 1));
    return fill_with !== null && index >= longer ? [...column, fill_with] : column;
  });
});

export const listFilters: Record<string, Filter> = {
  batch,
  count: simple(length),
  first: simple((input) => end(input, 'first')),
  flatten: define({ levels: optional(asInteger), skip_nulls: true }, (input, { levels, skip_nulls }) =>
    flatten(input, levels ?? Infinity, skip_nulls),
  ),
  last: simple((input) => end(input, 'last')),
  length: simple(length),
  reverse: simple(reverse),
  slice,
};
