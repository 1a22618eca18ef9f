import { flatten } from '../template/filters/lists.ts';
import { product } from '../template/filters/pairing.ts';
import { columnOf } from './columns.ts';
import { defineLookup, requireTerms } from './define.ts';

export default defineLookup({}, (terms) =>
  product(requireTerms(terms).map(columnOf)).map((row) => flatten(row, 1, false)),
);
