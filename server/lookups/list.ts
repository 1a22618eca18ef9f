import { defineLookup } from './define.ts';

export default defineLookup({}, (terms) => terms);
