import { numeric } from '../../values/compare.ts';
import { scaled } from '../../values/decimal.ts';
import { TimeDelta } from '../../values/durations.ts';
import { InputError } from '../../values/errors.ts';
import { Float, int, isInt, type Value } from '../../values/model.ts';
import { add, divide, multiply, power } from '../arithmetic.ts';
import type { Filter } from '../types.ts';
import { attributeReader, itemsOf } from './members.ts';
import { anyValue, asNumber, define, oneOf, Parameter, simple, wrongType } from './signature.ts';

function real(result: number): Float {
  if (!Number.isFinite(result)) throw new InputError('the result is not a finite real number');
  return new Float(result);
}

export function absolute(input: Value): Value {
  if (input instanceof TimeDelta) return input.microseconds < 0n ? new TimeDelta(-input.microseconds) : input;
  if (input instanceof Float) return new Float(Math.abs(input.value));
  const number = numeric(input) ?? wrongType(input, 'the input', 'a number');
  return number < 0 ? -number : number;
}

/** Past this many digits either way, rounding a float changes nothing or leaves zero. */
const FLOAT_DIGITS = 400;

/** Python's `round`: half to even, on the exact value. */
function roundHalfEven(input: Value, wanted: number): Value {
  const number = asNumber(input);
  const digits = Math.max(-FLOAT_DIGITS, Math.min(wanted, FLOAT_DIGITS));
  if (!Number.isFinite(number)) return input;
  if (!(input instanceof Float) && digits >= 0) return isInt(input) ? input : number;
  const rounded = scaled(Math.abs(number), digits);
  if (input instanceof Float) return new Float(Math.sign(number) * Number(`${rounded}e${-digits}`));
  return int(BigInt(Math.sign(number)) * rounded * 10n ** BigInt(-digits));
}

const round = define({ precision: 0, method: oneOf('common', 'ceil', 'floor') }, (input, { precision, method }) => {
  if (method === 'common') return roundHalfEven(input, precision);
  const scale = power(10, precision);
  return divide(new Float(Math[method](asNumber(multiply(input, scale))) + 0), scale);
});

/** Python compensates for rounding errors when it sums floats (Neumaier's method). */
function sumFloats(numbers: number[]): Float {
  let [total, lost] = [0, 0];
  for (const number of numbers) {
    const next = total + number;
    lost += Math.abs(total) >= Math.abs(number) ? total - next + number : number - next + total;
    total = next;
  }
  return new Float(Number.isFinite(lost) ? total + lost : total);
}

const sum = define({ attribute: null, start: anyValue(0) }, (input, { attribute, start }) => {
  if (typeof start === 'string') throw new InputError('it cannot add up strings', { help: 'Use the join filter.' });
  const terms = [start, ...itemsOf(input).map(attributeReader(attribute))];
  if (terms.every((term) => Array.isArray(term))) return terms.flat();
  if (terms.some((term) => term instanceof Float)) return sumFloats(terms.map((term) => asNumber(term, 'each item')));
  return terms.reduce((total, term) => add(total, term));
});

const log = define({ base: new Parameter(asNumber, Math.E) }, (input, { base }) =>
  real(base === 10 ? Math.log10(asNumber(input)) : Math.log(asNumber(input)) / Math.log(base)),
);

const root = define({ base: new Parameter(asNumber, 2) }, (input, { base }) =>
  real(base === 2 ? Math.sqrt(asNumber(input)) : asNumber(input) ** (1 / base)),
);

export const mathFilters: Record<string, Filter> = {
  abs: simple(absolute),
  log,
  pow: define({ y: new Parameter(asNumber) }, (input, { y }) =>
    real(asNumber(power(new Float(asNumber(input)), new Float(y)))),
  ),
  root,
  round,
  sum,
};
