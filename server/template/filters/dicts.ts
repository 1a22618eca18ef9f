import { InputError } from '../../values/errors.ts';
import { LIST_MERGES, mergeDicts } from '../../values/merge.ts';
import { Dict, Tuple, type Value } from '../../values/model.ts';
import { repr, typeName } from '../../values/repr.ts';
import { Undefined } from '../../values/undefined.ts';
import { getItem, ownAttribute } from '../access.ts';
import { holdsVariables } from '../lazy.ts';
import type { Filter } from '../types.ts';
import { flatten } from './lists.ts';
import { isSequence, itemsOf } from './members.ts';
import { anyValue, asDict, asText, define, defined, oneOf, REST, simple, TEXT, VALUE, wrongType } from './signature.ts';

const PAIR_NAMES = { key_name: anyValue('key'), value_name: anyValue('value') };

function member(dict: Dict, key: Value): Value {
  const value = dict.get(key);
  if (value === undefined) throw new InputError(`an item has no key ${repr(key)}`);
  return defined(value);
}

/** An item of a list may be named by its place. */
function part(item: Value, key: Value): Value {
  return isSequence(item) && typeof key === 'number'
    ? defined(getItem(item, key))
    : member(asDict(item, 'each item'), key);
}

export function toPairs(
  dict: Dict,
  keyName: Value = 'key',
  valueName: Value = 'value',
  keepsUndefined = false,
): Dict[] {
  // As in Ansible, a host's variable that cannot be rendered fails only where its pair is used.
  const read = keepsUndefined || holdsVariables(dict) ? (value: Value) => value : defined;
  return dict.entries().map(([key, value]) => new Dict().set(keyName, key).set(valueName, read(value)));
}

const items2dict = define(PAIR_NAMES, (input, { key_name, value_name }) => {
  if (!isSequence(input)) wrongType(input, 'the input', 'a list');
  return new Dict(itemsOf(input).map((pair) => [part(pair, key_name), part(pair, value_name)]));
});

/** Merging many dicts two at a time would copy the growing result for each. */
function overlayAll(dicts: Dict[], recursive: boolean): Dict {
  const candidates = new Dict();
  for (const [key, value] of dicts.flatMap((dict) => dict.entries())) {
    const earlier = candidates.get(key);
    if (Array.isArray(earlier)) earlier.push(value);
    else candidates.set(key, [value]);
  }
  const winner = (values: Value[]): Value => {
    const [top = null, nested] = [values.at(-1), values.filter((value) => value instanceof Dict)];
    return recursive && top instanceof Dict && nested.length > 1 ? overlayAll(nested, true) : top;
  };
  return new Dict(candidates.entries().map(([key, values]) => [key, winner(values as Value[])]));
}

const combine = define({ others: REST, recursive: false, list_merge: oneOf(...LIST_MERGES) }, (input, args) => {
  const terms = flatten([input, ...args.others], 1);
  if (terms.length < 2) return terms[0] ?? new Dict();
  const dicts = terms.map((term) => asDict(term, 'all that is combined'));
  if (dicts.length > 2 && args.list_merge === 'replace') return overlayAll(dicts, args.recursive);
  const options = { recursive: args.recursive, listMerge: args.list_merge };
  // Ansible merges from the highest priority down, which shows in the order of joined lists.
  return dicts.reduceRight((high, low) => mergeDicts(low, high, options));
});

function elementsOf(input: Value): Value[] {
  return input instanceof Dict
    ? input.values()
    : isSequence(input)
      ? itemsOf(input)
      : wrongType(input, 'the input', 'a list or a dict');
}

const rekeyOnMember = define({ key: VALUE, duplicates: oneOf('error', 'overwrite') }, (input, { key, duplicates }) => {
  const rekeyed = new Dict();
  for (const item of elementsOf(input)) {
    const name = member(asDict(item, 'each item'), key);
    if (duplicates === 'error' && rekeyed.has(name)) throw new InputError(`the key ${repr(name)} is not unique`);
    rekeyed.set(name, item);
  }
  return rekeyed;
});

/** The list at the end of a path of keys. */
export function sublist(element: Value, path: readonly Value[], skipMissing: boolean): Value[] {
  let value = element;
  for (const key of path) {
    const dict = asDict(value, `what holds ${repr(key)}`);
    if (skipMissing && !dict.has(key)) return [];
    value = member(dict, key);
  }
  return Array.isArray(value) ? itemsOf(value) : wrongType(value, repr(path.at(-1) ?? null), 'a list');
}

const subelements = define({ subelements: VALUE, skip_missing: false }, (input, args) => {
  const path = Array.isArray(args.subelements) ? args.subelements : asText(args.subelements, 'the path').split('.');
  return elementsOf(input).flatMap((element) =>
    sublist(element, path, args.skip_missing).map((item) => new Tuple([element, item])),
  );
});

const extract = define({ container: VALUE, morekeys: null }, (input, { container, morekeys }) => {
  const more = morekeys === null ? [] : Array.isArray(morekeys) ? morekeys : [morekeys];
  return [input, ...more].reduce((value, key) => getItem(value, key), container);
});

const attr = define({ name: TEXT }, (input, { name }) => {
  const found = ownAttribute(input, name);
  return found === undefined ? new Undefined(`object of type '${typeName(input)}' has no attribute '${name}'`) : found;
});

export const dictFilters: Record<string, Filter> = {
  attr,
  combine,
  dict2items: define(PAIR_NAMES, (input, { key_name, value_name }, { settings }) =>
    toPairs(asDict(input), key_name, value_name, !settings.ansible.rules.lazyTemplates),
  ),
  extract,
  items: simple((input) =>
    asDict(input)
      .entries()
      .map((pair) => new Tuple(pair)),
  ),
  items2dict,
  rekey_on_member: rekeyOnMember,
  subelements,
};
