import { asBoolean, equals, truthy } from '../../values/compare.ts';
import { contains, iterate } from '../../values/iterate.ts';
import type { Value } from '../../values/model.ts';
import { compare } from '../../values/order.ts';
import { modulo } from '../arithmetic.ts';
import { itemsOf } from '../filters/members.ts';
import { define, simple, VALUE } from '../filters/signature.ts';
import { ValueSet } from '../filters/value-set.ts';
import type { Test } from '../types.ts';

function against(holds: (input: Value, other: Value) => boolean): Test {
  return define({ b: VALUE }, (input, { b }) => holds(input, b));
}

function isSubset(part: Value, whole: Value): boolean {
  const set = new ValueSet(itemsOf(whole));
  return itemsOf(part).every((item) => set.has(item));
}

function hasTruth(wanted: boolean): Test {
  return define({ convert_bool: false }, (input, { convert_bool }) => {
    return ((convert_bool ? asBoolean(input) : undefined) ?? truthy(input)) === wanted;
  });
}

const eq = against(equals);
const ne = against((input, other) => !equals(input, other));
const gt = against((input, other) => compare(input, other, '>') > 0);
const ge = against((input, other) => compare(input, other, '>=') >= 0);
const lt = against((input, other) => compare(input, other, '<') < 0);
const le = against((input, other) => compare(input, other, '<=') <= 0);
const subset = against(isSubset);
const superset = against((input, other) => isSubset(other, input));

export const comparisonTests: Record<string, Test> = {
  '!=': ne,
  '<': lt,
  '<=': le,
  '==': eq,
  '>': gt,
  '>=': ge,
  all: simple((input) => iterate(input).every(truthy)),
  any: simple((input) => iterate(input).some(truthy)),
  contains: define({ value: VALUE }, (input, { value }) => contains(input, value)),
  divisibleby: define({ num: VALUE }, (input, { num }) => equals(modulo(input, num), 0)),
  eq,
  equalto: eq,
  even: simple((input) => equals(modulo(input, 2), 0)),
  falsy: hasTruth(false),
  ge,
  greaterthan: gt,
  gt,
  in: define({ seq: VALUE }, (input, { seq }) => contains(seq, input)),
  issubset: subset,
  issuperset: superset,
  le,
  lessthan: lt,
  lt,
  ne,
  odd: simple((input) => equals(modulo(input, 2), 1)),
  subset,
  superset,
  truthy: hasTruth(true),
};
