import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { InputError } from '../../server/values/errors.ts';
import { TemplateText, type Value } from '../../server/values/model.ts';
import { Grammar } from '../differential/grammar.ts';
import { GROUPS, RULES, VARIABLES } from '../differential/rules.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

const templar = realTemplar();
const scope = scopeOf(VARIABLES);
const position = { file: '/play.yml', line: 1, column: 1 };

function render(source: string): Value {
  return templar.resolve(new TemplateText(source, position), scope);
}

afterEach(() => void vi.restoreAllMocks());

test.each([
  'word',
  'numbers',
  'partial',
  'mapping',
  'lazy',
  'day',
  '(1)',
  '(1.5)',
  '(1,)',
  'range(1)',
  'range',
  'lookup',
  'namespace()',
  'cycler(1)',
  'word.upper',
  'omit',
])('%s shows nothing of JavaScript', (value) => {
  const names = [
    'constructor',
    '__proto__',
    'prototype',
    'toString',
    'length',
    'typeName',
    'call',
    'stored',
    '__class__',
  ];
  const reached = names.filter((name) => render(`{{ ${value}.${name} is defined or ${value}['${name}'] is defined }}`));
  expect(reached).toEqual([]);
});

test("JavaScript's names are no variables, filters, tags or fields", () => {
  expect(render('{{ [constructor is defined, __proto__ is defined, process is defined] }}')).toEqual([
    false,
    false,
    false,
  ]);
  for (const source of ['{{ 1 | constructor }}', '{% constructor %}', "{{ '{0.constructor}'.format(word) }}"]) {
    expect(() => render(source)).toThrow(InputError);
  }
  render("{% set d = {} %}{{ d.update({'__proto__': {'polluted': 1}}) }}{{ d | to_json | from_json }}");
  expect({}).not.toHaveProperty('polluted');
});

test.each([
  ["{{ 'x' * 10 ** 9 }}", 'characters'],
  ['{{ [0] * 10 ** 9 }}', 'items'],
  ['{{ range(10 ** 10) | list | default(1) }}', 'items'],
  ['{{ 10 ** (10 ** 9) }}', 'bits'],
  ["{{ '%999999999d' % 1 }}", 'width'],
  ["{% set s = namespace(t='x') %}{% for i in range(99) %}{% set s.t = s.t ~ s.t %}{% endfor %}", 'characters'],
  ['{% macro m() %}{{ m() }}{% endmacro %}{% set unused = m() %}', 'levels'],
  ['{% set l = [] %}{{ l.append(l) }}{{ l }}', 'levels'],
  [`{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`, 'nested deeper'],
  ['{% if 1 %}'.repeat(5000), 'nested deeper'],
  [`{{ 1${' + 1'.repeat(50_000)} }}`, 'too deep'],
])('%#: a template past a limit is refused', (source, words) => {
  expect(() => render(source)).toThrow(words);
  expect(render('{{ 1 }}')).toBe(1);
});

test('a template that would never end is stopped by the clock', () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  const loop = '{% for i in range(100000) %}';
  expect(() => render(`${loop.repeat(3)}${'{% endfor %}'.repeat(3)}`)).toThrow('limit of 60 seconds');
});

function givesResultOrLocatedError(source: string): void {
  try {
    render(source);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    expect(error).toHaveProperty('position.line');
  }
}

test('any run of tokens gives a result or a located error', () => {
  const words = `{{ }} {% %} {# #} {%- -%} ( ) [ ] { } , : . | ~ + - * ** / % = == ' " \\ 1 0 08 1e 1.5 ٣ é \n if else elif endif for in endfor
    set endset macro endmacro call endcall raw endraw block endblock with include from import is not and word numbers self upper #jinja2:`;
  const pieces = fc.array(
    fc.oneof(fc.constantFrom(...words.split(' '), ' '), fc.string({ unit: 'binary', maxLength: 1 })),
  );
  const wrapped = fc.tuple(fc.constantFrom('%s', '{{ %s }}', '{% %s %}'), pieces);
  fc.assert(
    fc.property(wrapped, ([form, parts]) => givesResultOrLocatedError(form.replace('%s', () => parts.join(' ')))),
    { seed: 7, numRuns: 5000 },
  );
});

test('a valid template with a piece cut out gives a result or a located error', () => {
  const cuts = fc.tuple(fc.constantFrom(...GROUPS), fc.nat(), fc.nat(), fc.nat(4));
  fc.assert(
    fc.property(cuts, ([group, seed, at, size]) => {
      const source = new Grammar(RULES, seed).expand(group);
      const start = at % source.length;
      givesResultOrLocatedError(source.slice(0, start) + source.slice(start + size));
    }),
    { seed: 7, numRuns: 5000 },
  );
});
