import { flatten } from '../template/filters/lists.ts';
import { product } from '../template/filters/pairing.ts';
import { columnsOf } from './columns.ts';
import { defineLookup } from './define.ts';

/** Ansible flattens a row by one level for each list that it adds, and once more at the end. */
export default defineLookup({}, (terms, { context }) =>
  product(columnsOf(terms, context)).map((row) =>
    row.flatMap((item, index) => flatten([item], row.length + 1 - Math.max(index, 1), false)),
  ),
);
