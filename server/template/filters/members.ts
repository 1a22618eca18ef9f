import { InputError } from '../../values/errors.ts';
import { iterate } from '../../values/iterate.ts';
import { PyObject, Tuple, type Value } from '../../values/model.ts';
import { Undefined } from '../../values/undefined.ts';
import { getAttribute, getItem } from '../access.ts';
import type { Keywords } from '../types.ts';
import { defined } from './signature.ts';

const NO_KEYWORDS: Keywords = new Map();

/** A new list of all that a value holds. An undefined item makes the whole result undefined, as in Ansible. */
export function itemsOf(value: Value): Value[] {
  return Array.from(iterate(value), defined);
}

export function isSequence(value: Value): value is Value[] | Tuple {
  return Array.isArray(value) || value instanceof Tuple;
}

/** Reads what an `attribute=` argument names: keys and indexes joined by dots. `None` names the item itself. */
export function attributeReader(attribute: Value, fallback: Value = null): (item: Value) => Value {
  if (attribute === null) return (item) => item;
  const path =
    typeof attribute === 'string'
      ? attribute.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : part))
      : [attribute];
  return (item) => {
    let value = item;
    for (const key of path) {
      value = getItem(value, key);
      if (fallback !== null && value instanceof Undefined) value = fallback;
    }
    return value;
  };
}

/** What an item is sorted, grouped or told apart by. */
export function keyReader(attribute: Value, caseSensitive: boolean, fallback: Value = null): (item: Value) => Value {
  const read = attributeReader(attribute, fallback);
  return (item) => {
    const key = defined(read(item));
    return !caseSensitive && typeof key === 'string' ? key.toLowerCase() : key;
  };
}

/** Calls one of Python's methods, for the filters that are another spelling of one. */
export function callMethod(target: Value, name: string, args: Value[] = [], keywords = NO_KEYWORDS): Value {
  const method = defined(getAttribute(target, name));
  if (method instanceof PyObject && method.call) return method.call(args, keywords);
  throw new InputError(`"${name}" is not a method`);
}
