import { flatten } from '../template/filters/lists.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms) => flatten(terms, 1, false));
