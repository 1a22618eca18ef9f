import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { Dict, type Value } from '../../server/values/model.ts';
import { positionOf, positionOfKey, positionOfValue } from '../../server/values/origin.ts';
import { repr } from '../../server/values/repr.ts';
import { parseCommonForms } from '../../server/values/yaml/common-forms.ts';
import { loadAllYaml, loadYaml } from '../../server/values/yaml-load.ts';

const OPTIONS = { file: 'f', trusted: true };
const FILES = globSync('**/*.yml', { cwd: `${import.meta.dirname}/../conformance/cases`, absolute: true })
  .sort()
  .map((path) => readFileSync(path, 'utf8'));

/** A value with the place of each part. A missing value has no place worth comparing. */
function picture(value: Value): unknown {
  if (!Array.isArray(value) && !(value instanceof Dict)) return repr(value);
  const members = [...value.entries()].map(([key, item]) =>
    item === null ? repr(key) : [repr(key), positionOfKey(value, key), positionOfValue(value, key), picture(item)],
  );
  return [positionOf(value), members];
}

function outcome(load: () => Value[]): string {
  try {
    return JSON.stringify(load().map(picture));
  } catch (error) {
    return String(error);
  }
}

/** `loadAllYaml` always takes the library's way. */
function expectSameAsLibrary(text: string): void {
  if (parseCommonForms(text))
    expect(outcome(() => [loadYaml(text, OPTIONS)])).toBe(outcome(() => loadAllYaml(text, OPTIONS)));
}

test('most real files keep to the common forms, and read as the library reads them', () => {
  expect(FILES.filter(parseCommonForms).length).toBeGreaterThan(FILES.length * 0.7);
  FILES.forEach(expectSameAsLibrary);
});

test('so does any text that it accepts', () => {
  const values = fc.constantFrom(
    '',
    'a',
    '1',
    'a b',
    '-1',
    '"q"',
    "'it''s'",
    '"\\n',
    'x"',
    '|',
    '>-',
    '|+',
    '>-2',
    '|1 # c',
    '`a`',
    '&a',
    '{{ a }}',
    '[a, "b"]',
    '{a: [1]}',
    '# c',
    'a # c',
    'a:b',
    '[',
    '---',
  );
  const line = fc.tuple(
    fc.constantFrom('', '', ' ', '  ', '  ', '    '),
    fc.constantFrom('', '- ', 'k: ', 'j: ', 'k:', '-', '- k: ', '- - ', '"k": '),
    values,
    fc.constantFrom('', '', ' '),
  );
  const texts = fc
    .tuple(fc.array(line, { maxLength: 5 }), fc.constantFrom('', '\n'))
    .map(([lines, end]) => lines.map((parts) => parts.join('')).join('\n') + end);
  fc.assert(fc.property(texts, expectSameAsLibrary), { seed: 4, numRuns: 20_000 });
});
