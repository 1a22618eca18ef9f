import { LIMITS } from '../../shared/limits.ts';
import { Bytes } from '../values/bytes.ts';
import { InputError } from '../values/errors.ts';
import { Dict, OMIT, PyObject, Tuple, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { Undefined } from '../values/undefined.ts';
import { LimitError, step } from './budget.ts';
import { isKnownInert, isLazy, plainKey } from './lazy.ts';
import { MISSING_ELSE } from './markers.ts';
import { Range } from './range.ts';

/** What becomes of the objects in a value. */
export type Leaf = (object: PyObject, depth: number) => Value;

/**
 * Reads all that is lazy in a value. Tuples become lists and containers lose what is `omit`. What needs none of this
 * is returned as it is. In text, the groups of `groupby` stay tuples.
 */
export function finish(value: Value, leaf: Leaf, depth = 0, inText = false): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof PyObject) return leaf(value, depth);
  if (value instanceof Tuple) {
    if (!inText || value.names?.[0] !== 'grouper') return finish([...value.items], leaf, depth, inText);
    return new Tuple(
      value.items.map((item) => finish(item, leaf, depth + 1, inText)),
      value.names,
    );
  }
  if ((!Array.isArray(value) && !(value instanceof Dict)) || isKnownInert(value)) return value;
  if (depth > LIMITS.valueDepth) {
    throw new LimitError(`Recursive loop detected in template: a value nests deeper than ${LIMITS.valueDepth} levels.`);
  }
  step();
  const members = Array.isArray(value) ? value : value.values();
  const finished = members.map((member) => finish(member, leaf, depth + 1, inText));
  const plain = !isLazy(value) && (Array.isArray(value) || value.keys().every((key) => key === plainKey(key)));
  if (plain && finished.every((member, index) => member === members[index] && member !== OMIT)) return value;
  if (Array.isArray(value)) return finished.filter((member) => member !== OMIT);
  const dict = new Dict();
  value.keys().forEach((key, index) => {
    if (finished[index] !== OMIT) dict.set(plainKey(key), finished[index] ?? null);
  });
  return dict;
}

/** As `finish`, but a dict keeps those of its own members that are `omit`. */
export function finishMembers(value: Value, leaf: Leaf, depth = 0): Value {
  if (!(value instanceof Dict) || isKnownInert(value)) return finish(value, leaf, depth);
  return new Dict(value.entries().map(([key, member]) => [plainKey(key), finish(member, leaf, depth + 1)]));
}

/** For a result that is stored or passed to a module: only data will do. */
export function storable(object: PyObject): Value {
  if (object instanceof Bytes) return bytesToText(object.buffer);
  if (object === OMIT || object.serialised() !== undefined) return object;
  const help =
    object === MISSING_ELSE ? 'Give the inline `if` an `else`.' : object instanceof Range ? 'Add `| list`.' : undefined;
  throw new InputError(`Type '${object.typeName}' is unsupported for variable storage.`, { help });
}

/** For text and for lookups, where any object will do that is not undefined. */
export function defined(object: PyObject): Value {
  if (object instanceof Undefined) object.fail();
  return object instanceof Bytes ? bytesToText(object.buffer) : object;
}

/** A value as it appears among a template's text. */
export function printed(value: Value): string {
  return value === OMIT ? '' : str(finish(value, defined, 0, true));
}
