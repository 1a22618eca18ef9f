import { flatten } from '../template/filters/lists.ts';
import { zipLongest } from '../template/filters/pairing.ts';
import { columnsOf } from './columns.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms, { context }) =>
  zipLongest(columnsOf(terms, context), null).map((row) => flatten(row, 1, false)),
);
