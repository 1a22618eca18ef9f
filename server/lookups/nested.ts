import { flatten } from '../template/filters/lists.ts';
import { product } from '../template/filters/pairing.ts';
import { columnsOf } from './columns.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms, { context }) =>
  product(columnsOf(terms, context)).map((row) => flatten(row, 1, false)),
);
