import { toPairs } from '../template/filters/dicts.ts';
import { asDict } from '../template/filters/signature.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms) => terms.flatMap((term) => toPairs(asDict(term, 'each term'))));
