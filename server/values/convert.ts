import type { Json } from '../../shared/json.ts';
import { Dict, Float, PyObject, Tuple, type Value } from './model.ts';
import { str } from './repr.ts';

/** Values mixed with object literals, as modules find it easiest to write their results. */
export type Plain = Value | undefined | readonly Plain[] | { readonly [key: string]: Plain };

/** Objects become dicts (without their undefined fields), and numbers with a fraction become floats. */
export function toValue(plain: Plain): Value {
  if (plain === undefined || plain === null) return null;
  if (typeof plain === 'number') return Number.isSafeInteger(plain) ? plain : new Float(plain);
  if (typeof plain !== 'object') return plain;
  if (Array.isArray(plain)) return plain.map(toValue);
  if (plain instanceof Dict || plain instanceof Float || plain instanceof Tuple || plain instanceof PyObject) {
    return plain;
  }
  return toDict(plain as { readonly [key: string]: Plain });
}

export function toDict(fields: { readonly [key: string]: Plain }): Dict {
  const dict = new Dict();
  for (const key of Object.keys(fields)) {
    const field = fields[key];
    if (field !== undefined) dict.set(key, toValue(field));
  }
  return dict;
}

/** For libraries that take JavaScript objects. It loses `1.0`, the last digits of big integers and key types. */
export function toJsonValue(value: Value): Json {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (value instanceof Float) return value.value;
  if (value instanceof Tuple) return value.items.map(toJsonValue);
  if (value instanceof Dict) return Object.fromEntries(value.entries().map(([k, v]) => [str(k), toJsonValue(v)]));
  return toJsonValue(value.serialised() ?? value.str());
}
