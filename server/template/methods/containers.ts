import { equals, truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { iterate } from '../../values/iterate.ts';
import { Dict, Tuple, type Value } from '../../values/model.ts';
import { compare } from '../../values/order.ts';
import { repr } from '../../values/repr.ts';
import { checkItems } from '../budget.ts';
import { Range } from '../range.ts';
import type { Keywords } from '../types.ts';
import { type Given, intArgument, methodTable } from './table.ts';

/** The methods that change their list or dict. */
export const MUTATORS: ReadonlySet<string> = new Set(
  'append clear extend insert pop popitem remove reverse setdefault sort update'.split(' '),
);

export const TUPLE_METHODS = methodTable<readonly Value[]>({
  'count(value)': count,
  'index(value, start?, stop?)': indexOf,
});

export const LIST_METHODS = methodTable<Value[]>({
  'count(value)': count,
  'index(value, start?, stop?)': indexOf,
  'copy()': (list) => [...list],
  'append(object)': (list, item = null) => extend(list, [item]),
  'extend(iterable)': (list, items = null) => extend(list, [...iterate(items)]),
  'insert(index, object)': (list, index, item = null) => none(list.splice(intArgument(index), 0, item)),
  'remove(value)': (list, item) => none(list.splice(indexOf(list, item), 1)),
  'clear()': (list) => none(list.splice(0)),
  'reverse()': (list) => none(list.reverse()),
  'sort(key?, reverse?)'(list, key = null, reverse = false) {
    if (key !== null) throw new InputError('sort() takes no key in a template.', { help: 'Use the sort filter.' });
    const sign = truthy(reverse) ? -1 : 1;
    return none(list.sort((left, right) => sign * compare(left, right)));
  },
  'pop(index?)'(list, given) {
    const index = intArgument(given, -1);
    if (list.at(index) === undefined) throw new InputError('pop index out of range');
    return list.splice(index, 1)[0] ?? null;
  },
});

export const DICT_METHODS = methodTable<Dict>(
  {
    'keys()': (dict) => [...dict.keys()],
    'values()': (dict) => dict.values(),
    'items()': (dict) => dict.entries().map((entry) => new Tuple(entry)),
    'copy()': (dict) => dict.copy(),
    'get(key, default?)'(dict, key = null, fallback = null) {
      const value = dict.get(key);
      return value === undefined ? fallback : value;
    },
    'fromkeys(iterable, value?)': (_, keys = null, value = null) => new Dict(iterate(keys).map((key) => [key, value])),
    'setdefault(key, default?)': (dict, key = null, fallback = null) =>
      (dict.has(key) ? dict : dict.set(key, fallback)).get(key) ?? null,
    'pop(key, default?)': (dict, key = null, fallback) => pop(dict, key, fallback),
    'popitem()'(dict) {
      const key = dict.keys().at(-1);
      if (key === undefined) throw new InputError('popitem(): dictionary is empty');
      return new Tuple([key, pop(dict, key, undefined)]);
    },
    'clear()': (dict) => none(dict.keys().map((key) => dict.delete(key))),
  },
  { update: (dict, args, keywords) => none(update(dict, args, keywords)) },
);

/** A method that changes its object gives None. */
function none(_change: unknown): null {
  return null;
}

function count(items: readonly Value[], sought: Given): number {
  return items.filter((item) => equals(item, sought ?? null)).length;
}

function indexOf(items: readonly Value[], sought: Given, start?: Given, stop?: Given): number {
  const range = Range.ofSlice(items.length, intArgument(start), intArgument(stop, items.length));
  for (let index = range.start; index < range.stop; index++) {
    if (items[index] === sought || equals(items[index] ?? null, sought ?? null)) return index;
  }
  throw new InputError(`${repr(sought ?? null)} is not in list`);
}

function extend(list: Value[], items: Value[]): null {
  checkItems(list.length + items.length);
  for (const item of items) list.push(item);
  return null;
}

function pop(dict: Dict, key: Value, fallback: Given): Value {
  const value = dict.has(key) ? dict.get(key) : fallback;
  if (value === undefined) throw new InputError(`The dict has no key ${repr(key)}.`);
  dict.delete(key);
  return value;
}

/** Adds what `dict()` and `update()` take: a dict or a list of pairs, and then keywords. */
export function update(dict: Dict, args: Value[], keywords: Keywords): Dict {
  if (args.length > 1) throw new InputError(`dict expected at most 1 argument, got ${args.length}`);
  const [source = []] = args;
  const pairs = source instanceof Dict ? source.entries() : iterate(source).map(iterate);
  for (const pair of [...pairs, ...keywords]) {
    if (pair.length !== 2) throw new InputError(`A dict is made of pairs, but an element has length ${pair.length}.`);
    dict.set(pair[0] ?? null, pair[1] ?? null);
  }
  return dict;
}
