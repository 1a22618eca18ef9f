import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add, floorDivide, modulo, multiply } from '../../server/template/arithmetic.ts';
import { equals } from '../../server/values/compare.ts';
import { InputError } from '../../server/values/errors.ts';
import { formatValue } from '../../server/values/format.ts';
import { fromJson, toJson } from '../../server/values/json.ts';
import { Dict, Float, int, type Value } from '../../server/values/model.ts';
import { compare } from '../../server/values/order.ts';
import { repr } from '../../server/values/repr.ts';

const RUNS = { seed: 11, numRuns: 500 };
const text = fc.string({ unit: 'binary', maxLength: 6 });
const integer = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.bigInt().map(int));
const double = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: -3, max: 3 }));
const number = fc.oneof(
  integer,
  fc.boolean(),
  double.map((value) => new Float(value)),
);
const { data } = fc.letrec<{ data: Value }>((again) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.constant(null), text, number),
    fc.array(again('data'), { maxLength: 4 }),
    fc
      .array(fc.tuple(fc.oneof(text, fc.nat(9).map(String)), again('data')), { maxLength: 4 })
      .map((pairs) => new Dict(pairs)),
  ),
}));

test('JSON keeps every value, type and key order', () => {
  const options = fc.record({ indent: fc.option(fc.nat(4), { nil: undefined }), ensureAscii: fc.boolean() });
  fc.assert(
    fc.property(data, options, (value, given) => {
      const copy = fromJson(toJson(value, given));
      expect(repr(copy)).toBe(repr(value));
      expect(equals(copy, value)).toBe(true);
    }),
    RUNS,
  );
});

test('damaged JSON is refused exactly where JSON.parse refuses it', () => {
  fc.assert(
    fc.property(data, fc.nat(), (value, at) => {
      const whole = toJson(value);
      const cut = whole.slice(0, at % whole.length) + whole.slice((at % whole.length) + 1);
      try {
        JSON.parse(cut);
      } catch {
        expect(() => fromJson(cut)).toThrow(InputError);
        return;
      }
      expect(() => fromJson(cut)).not.toThrow();
    }),
    RUNS,
  );
});

test('order is total within a kind, and agrees with equality', () => {
  const triples = [number, text, fc.array(number, { maxLength: 3 })].map((kind: fc.Arbitrary<Value>) =>
    fc.tuple(kind, kind, kind),
  );
  fc.assert(
    fc.property(fc.oneof(...triples), ([first, second, third]) => {
      expect(compare(first, second) + compare(second, first)).toBe(0);
      expect(compare(first, second) === 0).toBe(equals(first, second));
      if (compare(first, second) <= 0 && compare(second, third) <= 0)
        expect(compare(first, third)).toBeLessThanOrEqual(0);
    }),
    RUNS,
  );
});

test('quotient and remainder give the dividend back', () => {
  fc.assert(
    fc.property(integer, integer, (dividend, divisor) => {
      fc.pre(divisor !== 0);
      expect(add(multiply(floorDivide(dividend, divisor), divisor), modulo(dividend, divisor))).toBe(dividend);
    }),
    RUNS,
  );
});

test('seventeen digits name a float exactly', () => {
  fc.assert(
    fc.property(double, (value) => void expect(Number(formatValue(new Float(value), '.17g'))).toBe(value)),
    RUNS,
  );
});
