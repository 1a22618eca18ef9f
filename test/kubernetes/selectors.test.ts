import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contradiction, holds, parseSelector, serverSelector } from '../../server/modules/kubernetes/selectors.ts';
import { InputError } from '../../server/values/errors.ts';

test('the API server gets all but the wildcards', () => {
  const requirements = parseSelector('a=*.x, b in (p, q),!c,d!=m*,e>3, f notin (x,y*), example.com/g==');
  expect(serverSelector(requirements)).toBe('a,b in (p, q),!c,e>3,example.com/g==');
});

test.each([
  ['a=', 'x y', 5],
  ['', '=x', 1],
  ['a in ', 'x', 6],
  ['a in (x', '', 8],
  ['a=x,', '', 5],
])('a malformed selector (%s%s) is refused with the place', (start, rest, character) => {
  expect(() => parseSelector(start + rest)).toThrow(`at character ${character}`);
});

test.each([
  ['a=x,a=y', 'a in (x, y)'],
  ['a=x,a!=x', 'Every selector'],
  ['a=x,!a', 'Every selector'],
  ['a=c5.large,a=*.xlarge', 'a in (c5.large, *.xlarge)'],
  ['a in (x,y),a=y', undefined],
  ['a=m5.*,a=*.xlarge,b=x', undefined],
  ['a!=x,!a', undefined],
])('%s: contradictions are told from what can hold', (selector, help) => {
  expect(contradiction(parseSelector(selector))?.help).toEqual(help && expect.stringContaining(help));
});

test('a wildcard matches as a regular expression would', () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(word('a', 'b', '*'), word('a', 'b'), (pattern, value) => {
      expect(holds(parseSelector(`k=${pattern}`)[0], value)).toBe(
        new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(value),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('any text gives requirements or a clear error', () => {
  const unit = fc.constantFrom('a', '.', '/', '=', '!', ',', '(', ')', ' ', ' in ', 'notin', '*', '<', '1', '\n');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 14 }), (selector) => {
      try {
        expect(parseSelector(selector)).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 2, numRuns: 3000 },
  );
});
