import { flatten } from '../template/filters/lists.ts';
import { itemsOf } from '../template/filters/members.ts';
import { product } from '../template/filters/pairing.ts';
import { defineLookup, requireTerms } from './define.ts';

export default defineLookup({}, (terms) =>
  product(requireTerms(terms).map(itemsOf)).map((row) => flatten(row, 1, false)),
);
