import { Bytes } from './bytes.ts';
import { equals, numeric } from './compare.ts';
import { InputError } from './errors.ts';
import { isNarrow } from './iterate.ts';
import { PyObject, Tuple, type Value } from './model.ts';
import { typeName } from './repr.ts';
import { Undefined } from './undefined.ts';

/** Python's ordering: below, at or above zero; NaN where neither is less and they are not equal. */
export function compare(left: Value, right: Value, operator = '<'): number {
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  const first = numeric(left);
  const second = numeric(right);
  if (first !== undefined && second !== undefined) {
    return first < second ? -1 : first > second ? 1 : first <= second ? 0 : Number.NaN;
  }
  if (Array.isArray(left) && Array.isArray(right)) return compareItems(left, right, operator);
  if (left instanceof Tuple && right instanceof Tuple) return compareItems(left.items, right.items, operator);
  if (left instanceof Bytes && right instanceof Bytes) return Buffer.compare(left.buffer, right.buffer);
  if (left instanceof Undefined) left.fail();
  if (right instanceof Undefined) right.fail();
  const order = left instanceof PyObject ? left.compare?.(right) : undefined;
  if (order !== undefined) return order;
  throw new InputError(`'${operator}' not supported between instances of '${typeName(left)}' and '${typeName(right)}'`);
}

function compareText(left: string, right: string): number {
  if (left === right) return 0;
  if (isNarrow(left) && isNarrow(right)) return left < right ? -1 : 1;
  // UTF-8 sorts by code point, as Python does; UTF-16 does not.
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}

function compareItems(left: readonly Value[], right: readonly Value[], operator: string): number {
  for (let index = 0; index < left.length && index < right.length; index++) {
    const first = left[index] ?? null;
    const second = right[index] ?? null;
    if (!equals(first, second)) return compare(first, second, operator);
  }
  return Math.sign(left.length - right.length);
}
