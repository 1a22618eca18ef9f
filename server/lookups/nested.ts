import { flatten } from '../template/filters/lists.ts';
import { product } from '../template/filters/pairing.ts';
import { columnsOf } from './columns.ts';
import { defineLookup } from './define.ts';

/** Once lists are combined, an item loses two levels of nesting. */
export default defineLookup({}, (terms, { context }) =>
  product(columnsOf(terms, context)).map((row) => flatten(row, Math.min(row.length, 2), false)),
);
