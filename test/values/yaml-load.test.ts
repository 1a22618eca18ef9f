import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../server/values/errors.ts';
import { loadJsonOrYaml } from '../../server/values/json-load.ts';
import { type Dict, TemplateText, type Value } from '../../server/values/model.ts';
import { positionOf, positionOfKey, positionOfValue } from '../../server/values/origin.ts';
import { repr } from '../../server/values/repr.ts';
import { loadAllYaml, loadYaml } from '../../server/values/yaml-load.ts';

const load = (text: string): Value => loadJsonOrYaml(text, { file: 'f.yml', trusted: true });

function failure(text: string): InputError {
  try {
    load(text);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error('it loaded');
}

describe('values are those of PyYAML', () => {
  test.each([
    ['[yes, Off, y, n, ~, NULL, tRUE]', "[True, False, 'y', 'n', None, None, 'tRUE']"],
    ['[0644, 0o644, 089, 0x1F, 0b11, 1_000, 22:22, 80:80, -0]', "[420, '0o644', '089', 31, 3, 1000, 1342, '80:80', 0]"],
    ['[1.0, 1e3, 1.e+3, .5, -.5, 1:2.5, -.inf, x]', "[1.0, '1e3', 1000.0, 0.5, '-.5', 62.5, -inf, 'x']"],
    ['a: 99999999999999999999', "{'a': 99999999999999999999}"],
    [
      '[2024-01-02, 2024-1-2, 2024-01-02 03:04:05]',
      "[datetime.date(2024, 1, 2), '2024-1-2', datetime.datetime(2024, 1, 2, 3, 4, 5)]",
    ],
    ['[!!str 1, !!int "2", !!float 3, !!binary aGk=, !unsafe "4"]', "['1', 2, 3.0, b'hi', 4]"],
    ['{"a": 1e3}', "{'a': 1000.0}"],
    ['d: 1\n<<: [{a: 1, b: 1}, {a: 2, c: 2}]', "{'a': 1, 'c': 2, 'b': 1, 'd': 1}"],
    ['a: |\n  x', "{'a': 'x'}"],
    ['\uFEFFa: |\r\n  x\r\n  y\r\n', "{'a': 'x\\ny\\n'}"],
    ['x:\n  a: "b\nc"\n  d: [e,\nf]\n  g: 1', "{'x': {'a': 'b c', 'd': ['e', 'f'], 'g': 1}}"],
    ['a: [+, -]', "{'a': ['+', '-']}"],
    ['a: [1,#c\n 2]', "{'a': [1, 2]}"],
    ['# nothing', 'None'],
  ])('%j', (text, expected) => expect(repr(load(text))).toBe(expected));

  test('a stream has a value for each document', () => {
    expect(repr(loadAllYaml('a: 1\n---\n- 2\n', { file: '-', trusted: false }))).toBe("[{'a': 1}, [2]]");
  });
});

describe('trust', () => {
  test('only written text outside !unsafe is a template, also through an alias', () => {
    const vars = load('a: &t ["{{ x }}"]\nb: !unsafe {c: ["{{ y }}"], d: *t}') as Dict;
    expect((vars.get('a') as Value[])[0]).toBeInstanceOf(TemplateText);
    expect((vars.get('b') as Dict).values()).toEqual([['{{ y }}'], ['{{ x }}']]);
    expect(loadYaml('"{{ x }}"', { file: '-', trusted: false })).toBe('{{ x }}');
  });

  test('JSON has templates too, unless they are marked unsafe', () => {
    const [template, unsafe] = load('[\n "{{ x }}",\n {"__ansible_unsafe": "{{ y }}"}]') as Value[];
    expect(positionOf(template)).toEqual({ file: 'f.yml', line: 2, column: 2 });
    expect(unsafe).toBe('{{ y }}');
  });
});

describe('positions', () => {
  test('keys, values, merged keys and JSON have theirs', () => {
    const merged = (load('base: &b\n  a: 1\nuse:\n  <<: *b\n  c:  2') as Dict).get('use') as Dict;
    expect(positionOfKey(merged, 'a')).toMatchObject({ line: 2, column: 3 });
    expect(positionOfValue(merged, 'c')).toMatchObject({ line: 5, column: 7 });
    expect(positionOfKey((load('{"a": {\n\t"b": 1}}') as Dict).get('a') as Dict, 'b')).toMatchObject({
      line: 2,
      column: 2,
    });
  });

  test('a duplicate key is reported with both places', () => {
    const found: unknown[] = [];
    loadYaml('a: 1\nb: 2\na: 3', { file: 'f', trusted: true, onDuplicateKey: (duplicate) => found.push(duplicate) });
    expect(found).toMatchObject([{ key: 'a', first: { line: 1 }, position: { line: 3 } }]);
  });
});

describe('faults name their cause', () => {
  const bomb = Array.from(
    { length: 12 },
    (_, at) =>
      `a${at}: &a${at} [${Array(9)
        .fill(at ? `*a${at - 1}` : 'x')
        .join(', ')}]`,
  );
  const chain = Array.from({ length: 300 }, (_, at) => `a${at}: &a${at} [${at ? `*a${at - 1}` : ''}]`);
  test.each([
    ['tab', 'a:\n\tb: 1', 2],
    ['template is not quoted', 'x: 1\na: {{ x }}', 2],
    ['template is not quoted', '- {{ x }}/y', 1],
    ['a key stands where a value should', 'a: b: c', 1],
    ['no anchor', 'a: *b', 1],
    ['contains itself', 'a: &a [*a]', 1],
    ['tag !what', 'a: !what b', 1],
    ['out of range', 'a: 2024-02-30', 1],
    ['second document', 'a: 1\n---\nb: 2', 2],
    ['U+001B', 'a: \x1b', 1],
    ['aliases expand', bomb.join('\n'), 7],
    ['nested deeper', chain.join('\n'), 200],
    ['nested deeper', `a: ${'['.repeat(100_000)}`, 1],
    ['nested deeper', '['.repeat(100_000), 1],
    ['nested deeper', `${'- '.repeat(100_000)}a`, 1],
  ])('%s', (cause, text, line) => {
    expect(failure(text)).toMatchObject({ message: expect.stringContaining(cause), position: { line }, exitCode: 4 });
  });

  test('any text gives a value or a located error', () => {
    const pieces = [
      ...'ab1-:?,[]{}#"\'|>\n\t ',
      ': ',
      '- ',
      '&a ',
      '*a',
      '<<',
      '!unsafe ',
      '!!int ',
      '!vault ',
      '---',
      '\n  ',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }).map((parts) => parts.join(''));
    const located = (text: string): boolean => {
      try {
        return load(text) !== undefined;
      } catch (error) {
        return error instanceof InputError && error.position !== undefined;
      }
    };
    fc.assert(fc.property(texts, located), { seed: 1, numRuns: 5000 });
  });
});
