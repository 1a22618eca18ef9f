import { Bytes } from '../values/bytes.ts';
import { InputError } from '../values/errors.ts';
import { isNarrow } from '../values/iterate.ts';
import { Dict, PyObject, Tuple, type Value } from '../values/model.ts';
import { repr, typeName } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { Range } from './range.ts';

/** `value.name`: a method or attribute first, then an item. What is not there is `Undefined`. */
export function getAttribute(value: Value, name: string): Value {
  if (value instanceof Undefined) return value;
  let found = ownAttribute(value, name);
  if (found === undefined && value instanceof Dict) found = value.get(name);
  return found === undefined ? missing(value, name) : found;
}

/** `value[key]`: an item first, then a method or attribute. What is not there is `Undefined`. */
export function getItem(value: Value, key: Value): Value {
  if (value instanceof Undefined) return value;
  if (key instanceof Undefined) key.fail();
  let found = ownItem(value, key);
  if (found === undefined && typeof key === 'string') found = ownAttribute(value, key);
  return found === undefined ? missing(value, key) : found;
}

/** Python's `getattr`, which never gives an item. */
export function ownAttribute(value: Value, name: string): Value | undefined {
  return value instanceof PyObject ? value.attribute?.(name) : undefined;
}

function ownItem(value: Value, key: Value): Value | undefined {
  if (value instanceof Dict) return Array.isArray(key) || key instanceof Dict ? undefined : value.get(key);
  if (typeof key !== 'number' && typeof key !== 'boolean') return undefined;
  const index = Number(key);
  if (Array.isArray(value) || value instanceof Range) return value.at(index);
  if (typeof value === 'string') return (isNarrow(value) ? value : Array.from(value)).at(index);
  if (value instanceof Tuple) return value.items.at(index);
  return value instanceof Bytes ? value.buffer.at(index) : undefined;
}

function missing(value: Value, key: Value): Undefined {
  return new Undefined(`object of type '${typeName(value)}' has no attribute ${repr(key)}`);
}

/** `value[start:stop:step]`, with null for a part that is left out. */
export function getSlice(value: Value, start: Value, stop: Value, step: Value): Value {
  if (value instanceof Undefined) return value;
  const indices = (size: number): Range => Range.ofSlice(size, bound(start), bound(stop), bound(step));
  function pick<Item>(items: ArrayLike<Item>): Item[] {
    const range = indices(items.length);
    return Array.from({ length: range.length }, (_, index) => items[range.start + index * range.step] as Item);
  }
  if (Array.isArray(value)) return pick(value);
  if (typeof value === 'string') {
    if (step === null && isNarrow(value)) return value.slice(bound(start), bound(stop));
    return pick(Array.from(value)).join('');
  }
  if (value instanceof Tuple) return new Tuple(pick(value.items));
  if (value instanceof Bytes) return new Bytes(Buffer.from(pick(value.buffer)));
  if (value instanceof Range) return value.select(indices(value.length));
  throw new InputError(`'${typeName(value)}' object cannot be sliced`);
}

/** One end of a slice; undefined where it is left out. */
export function bound(value: Value | undefined): number | undefined {
  if (value === null || value === undefined) return undefined;
  if (value instanceof Undefined) value.fail();
  if (typeof value === 'string' || typeof value === 'object') {
    throw new InputError(`slice indices must be integers or None, not ${typeName(value)}`);
  }
  return Number(value);
}
