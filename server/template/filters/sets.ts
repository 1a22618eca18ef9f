import { Dict, type Value } from '../../values/model.ts';
import type { Filter } from '../types.ts';
import { IntegerSet } from './integer-set.ts';
import { itemsOf, keyReader } from './members.ts';
import { define, VALUE } from './signature.ts';
import { ValueSet } from './value-set.ts';

function distinct(items: Value[], keyOf = (item: Value): Value => item): Value[] {
  const seen = new ValueSet();
  return items.filter((item) => seen.add(keyOf(item)));
}

function keep(items: Value[], others: Value[], shared: boolean): Value[] {
  const set = new ValueSet(others);
  return items.filter((item) => set.has(item) === shared);
}

function allIntegers(items: Value[]): items is number[] {
  return items.every((item) => typeof item === 'number');
}

/** Ansible gives strings in an order that changes from run to run; here they keep the order of the input. */
function operation(
  ofIntegers: 'union' | 'intersection' | 'difference' | 'symmetricDifference',
  ofOthers: (left: Value[], right: Value[]) => Value[],
): Filter {
  return define({ b: VALUE }, (input, { b }, { settings }) => {
    const [left, right] = [itemsOf(input), itemsOf(b)];
    if (settings.ansible.rules.reordersSets && allIntegers(left) && allIntegers(right))
      return new IntegerSet(left)[ofIntegers](new IntegerSet(right)).list();
    return distinct(ofOthers(left, right));
  });
}

export const setFilters: Record<string, Filter> = {
  difference: operation('difference', (left, right) => keep(left, right, false)),
  intersect: operation('intersection', (left, right) => keep(left, right, true)),
  symmetric_difference: operation('symmetricDifference', (left, right) => [
    ...keep(left, right, false),
    ...keep(right, left, false),
  ]),
  union: operation('union', (left, right) => [...left, ...right]),
  unique: define({ case_sensitive: false, attribute: null }, (input, { case_sensitive, attribute }) => {
    const items = itemsOf(input);
    // Beside a list or dict, Ansible tells upper from lower case.
    const mixed = attribute === null && items.some((item) => Array.isArray(item) || item instanceof Dict);
    return distinct(items, keyReader(attribute, case_sensitive || mixed));
  }),
};
