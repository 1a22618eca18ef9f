import { Dict, Float, PyObject, Tuple, type Value } from './model.ts';

/** Python's `bool()`. */
export function truthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof Tuple) return value.items.length > 0;
  return value instanceof Dict ? value.size > 0 : value.truthy();
}

/** The numeric worth of a bool, int or float; undefined for anything else. */
export function numeric(value: Value): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return value ? 1 : 0;
  return value instanceof Float ? value.value : undefined;
}

/** Python's `==`. */
export function equals(left: Value, right: Value): boolean {
  if (left instanceof PyObject) return left.equals(right);
  if (right instanceof PyObject) return right.equals(left);
  if (typeof left === 'string' || left === null) return left === right;
  if (Array.isArray(left)) return Array.isArray(right) && sameItems(left, right);
  if (left instanceof Tuple) return right instanceof Tuple && sameItems(left.items, right.items);
  if (left instanceof Dict) {
    if (!(right instanceof Dict) || left.size !== right.size) return false;
    return left.entries().every(([key, value]) => right.has(key) && equals(value, right.get(key) ?? null));
  }
  const [a, b] = [numeric(left), numeric(right)];
  // Loose equality compares a bigint with a number exactly.
  return a !== undefined && b !== undefined && a == b;
}

function sameItems(left: readonly Value[], right: readonly Value[]): boolean {
  return left.length === right.length && left.every((item, index) => equals(item, right[index] ?? null));
}

const TRUE_WORDS = new Set(['y', 'yes', 'on', '1', 'true', 't']);
const FALSE_WORDS = new Set(['n', 'no', 'off', '0', 'false', 'f']);

/** Reads a keyword's or an option's value as Ansible reads booleans; undefined where it is none. */
export function asBoolean(value: Value): boolean | undefined {
  if (typeof value === 'string') {
    const word = value.trim().toLowerCase();
    return TRUE_WORDS.has(word) ? true : FALSE_WORDS.has(word) ? false : undefined;
  }
  const number = numeric(value);
  return number === 1 ? true : number === 0 ? false : undefined;
}
