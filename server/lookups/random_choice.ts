import { choose, createRandom } from '../values/random.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms) => (terms.length === 0 ? [] : [choose(createRandom(), terms)]));
