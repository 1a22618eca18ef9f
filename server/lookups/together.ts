import { flatten } from '../template/filters/lists.ts';
import { itemsOf } from '../template/filters/members.ts';
import { zipLongest } from '../template/filters/pairing.ts';
import { defineLookup, requireTerms } from './define.ts';

export default defineLookup({}, (terms) =>
  zipLongest(requireTerms(terms).map(itemsOf), null).map((row) => flatten(row, 1, false)),
);
