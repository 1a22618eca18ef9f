import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { iterate } from '../../values/iterate.ts';
import { int, isInt, type Value } from '../../values/model.ts';
import { choose, createRandom, shuffled } from '../../values/random.ts';
import type { Filter } from '../types.ts';
import { itemsOf } from './members.ts';
import { asInteger, define } from './signature.ts';

function whole(value: Value, what: string, fallback: bigint): bigint {
  if (!truthy(value)) return fallback;
  return typeof value === 'bigint' ? value : BigInt(asInteger(value, what));
}

const random = define({ start: null, step: null, seed: null }, (input, args) => {
  const generator = createRandom(args.seed);
  if (!isInt(input)) {
    if (truthy(args.start) || truthy(args.step)) throw new InputError('"start" and "step" go only with an integer');
    return choose(generator, iterate(input));
  }
  const [start, step] = [whole(args.start, '"start"', 0n), whole(args.step, '"step"', 1n)];
  const count = (BigInt(input) - start + step + (step > 0n ? -1n : 1n)) / step;
  if (count <= 0n) throw new InputError(`there is no number from ${start} up to ${input}`);
  return int(start + step * generator.below(count));
});

/** Unlike for `random`, a seed of 0 or of empty text counts as none. */
const shuffle = define({ seed: null }, (input, { seed }) =>
  input === null || isInt(input) ? input : shuffled(createRandom(truthy(seed) ? seed : null), itemsOf(input)),
);

export const randomFilters: Record<string, Filter> = { random, shuffle };
