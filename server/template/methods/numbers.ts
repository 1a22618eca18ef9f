import { Bytes } from '../../values/bytes.ts';
import { InputError } from '../../values/errors.ts';
import { Float, int, Tuple, type Value } from '../../values/model.ts';
import { bitLength, ratioOf } from '../../values/ratio.ts';
import { checkText } from '../budget.ts';
import { intArgument, methodTable } from './table.ts';

export const INT_METHODS = methodTable<bigint>({
  'bit_length()': bitLength,
  'bit_count()': (value) => value.toString(2).replace(/[-0]/g, '').length,
  'conjugate()': int,
  'is_integer()': () => true,
  'as_integer_ratio()': (value) => new Tuple([int(value), 1]),
  'to_bytes(length?, byteorder?)'(value, length, order = 'big') {
    const size = intArgument(length, 1);
    checkText(size);
    if (value < 0n || value >> BigInt(size * 8) > 0n) throw new InputError(`The int does not fit ${size} byte(s).`);
    if (order !== 'big' && order !== 'little') throw new InputError("byteorder must be either 'little' or 'big'");
    const buffer = Buffer.from(value.toString(16).padStart(size * 2, '0'), 'hex');
    return new Bytes(order === 'big' ? buffer : buffer.reverse());
  },
});

export const FLOAT_METHODS = methodTable<number>({
  'is_integer()': (value) => Number.isInteger(value),
  'conjugate()': (value) => new Float(value),
  'as_integer_ratio()'(value) {
    if (!Number.isFinite(value)) throw new InputError('cannot convert the float to an integer ratio');
    return new Tuple(ratioOf(value).map(int));
  },
});

/** What a number has that is not a method. */
export function numberAttribute(value: number | bigint | Float, name: string): Value | undefined {
  if (name === 'real') return value;
  if (name === 'imag') return value instanceof Float ? new Float(0) : 0;
  if (value instanceof Float) return undefined;
  return name === 'numerator' ? value : name === 'denominator' ? 1 : undefined;
}
