import { Bytes } from './bytes.ts';
import { equals } from './compare.ts';
import { InputError } from './errors.ts';
import { Dict, PyObject, Tuple, type Value } from './model.ts';
import { typeName } from './repr.ts';
import { Undefined } from './undefined.ts';

const SURROGATE = /[\ud800-\udbff]/;

/** Whether each UTF-16 unit of the text is a whole character, so that JavaScript counts as Python does. */
export function isNarrow(text: string): boolean {
  return !SURROGATE.test(text);
}

/** What a `for` loop over the value gives. A list is returned as it is: do not change the result. */
export function iterate(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return Array.from(value);
  if (value instanceof Dict) return value.keys();
  if (value instanceof Tuple) return [...value.items];
  if (value instanceof PyObject && value.items) return value.items();
  throw new InputError(`'${typeName(value)}' object is not iterable`);
}

/** Python's `len()`. */
export function length(value: Value): number {
  if (typeof value === 'string') return isNarrow(value) ? value.length : Array.from(value).length;
  if (Array.isArray(value)) return value.length;
  if (value instanceof Dict) return value.size;
  if (value instanceof Tuple) return value.items.length;
  if (value instanceof PyObject && value.items) return value.items().length;
  throw new InputError(`object of type '${typeName(value)}' has no len()`);
}

/** Python's `item in container`. */
export function contains(container: Value, item: Value): boolean {
  if (item instanceof Undefined && !Array.isArray(container)) item.fail();
  if (typeof container === 'string') {
    if (typeof item === 'string') return container.includes(item);
    throw new InputError(`'in <string>' requires string as left operand, not ${typeName(item)}`);
  }
  if (container instanceof Dict) return container.has(item);
  if (container instanceof Bytes) {
    if (item instanceof Bytes) return container.buffer.includes(item.buffer);
    if (typeof item !== 'number') throw new InputError(`a bytes-like object is required, not '${typeName(item)}'`);
  }
  if (Array.isArray(container) || container instanceof Tuple || (container instanceof PyObject && container.items)) {
    return iterate(container).some((member) => member === item || equals(member, item));
  }
  throw new InputError(`argument of type '${typeName(container)}' is not iterable`);
}
