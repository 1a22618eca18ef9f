import { flatten } from '../template/filters/lists.ts';
import { Tuple } from '../values/model.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms) => flatten(terms, 1, false).map((item, index) => new Tuple([index, item])));
