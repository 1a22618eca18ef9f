import { describe, expect, test } from 'vitest';
import { TemplateText } from '../../server/values/model.ts';
import { repr } from '../../server/values/repr.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

const templar = realTemplar();
const scope = scopeOf(`
word: hello
numbers: [3, 1, 2]
mapping: {a: 1, items: 5}
nothing: null
`);

describe('an expression gives what Python gives', () => {
  test.each([
    ['7 // -2, 7 % -2, -7.5 // 2, 7 / 2, 4 / 2', '[-4, -1, -4.0, 3.5, 2.0]'],
    ['2 ** 64 + 1, 2 ** 64 - 2 ** 64, 10 ** -5', '[18446744073709551617, 0, 1e-05]'],
    ['2 ** 3 ** 2, -2 ** 2, 1 + 2 * 3, 1 ~ 2 * 3', "[64, 4, 7, '16']"],
    ['9007199254740993 / 255', '[35322350018592.13]'],
    ['1 < 2 < 2, 1 == 1.0 == true, [1, 2] < [1, 3]', '[False, True, True]'],
    ["0 or 'a', 1 and [], 'ell' in word, 4 not in numbers", "['a', [], True, True]"],
    ["'a😀b'[1], 'a😀b'[::-1], numbers[-2:], numbers.0", "['😀', 'b😀a', [1, 2], 3]"],
    ["mapping['items'], mapping.items() | first, mapping.get('z', 0)", "[5, ['a', 1], 0]"],
    ["' a b  c '.split(none, 1), 'a,b,c'.rsplit(',', 1), 'x'.center(4, '*')", "[['a', 'b  c '], ['a,b', 'c'], '*x**']"],
    ["'%05.1f|%-4s|%#x' % (2.25, 'a', 255), '%(a)s' % mapping", "['002.2|a   |0xff', '1']"],
    ["'{0:>8,.2f}|{n!r}|{0:.0e}'.format(1234.5, n=word)", `["1,234.50|'hello'|1e+03"]`],
    ["'é'.encode().hex(), 'é'.encode().decode('latin-1')", "['c3a9', 'Ã©']"],
    ["'€ő'.encode('cp1252', 'replace').hex(), 'gA==' | b64decode('cp1252')", "['803f', '€']"],
    [
      "'é'.encode('latin-1').decode('utf-8', 'ignore'), 'abc'.encode().decode('utf-16-le', 'replace')",
      "['', '扡\ufffd']",
    ],
    ["nothing ~ '', (1,) ~ '', range(5)[1:] ~ ''", "['None', '(1,)', 'range(1, 5)']"],
    ["[1, omit], {'a': omit}", '[[1], {}]'],
    ["('<' | e if word else '') | e", "['&lt;']"],
    ["(word | tojson).upper(), '<' | e | e", `['"HELLO"', '&lt;']`],
  ])('%s', (expressions, expected) => {
    expect(repr(templar.evaluate(`[${expressions}]`, scope))).toBe(expected);
  });
});

describe('a template in YAML', () => {
  test.each([
    ['{{ numbers }}', '[3, 1, 2]'],
    ['{{ numbers }} ', "'[3, 1, 2] '"],
    ['{% if word %}{{ 1 }}{% endif %}', '1'],
    ['{% if false %}a{% endif %}', 'None'],
    ['a{{ nothing }}{{ omit }}{{ 1 if false }}b', "'ab'"],
    ['{{ word }}\n\n', String.raw`'hello\n\n'`],
    [String.raw`{{ '\n' | length }}{% set n = '\n' %}{{ n | length }}`, "'21'"],
    ["#jinja2:variable_start_string:'[[',variable_end_string:']]'\n[[ word ]]{{ word }}", "'hello{{ word }}'"],
    ['#jinja2:lstrip_blocks:True\n  {% if true %}\n a\n  {%+ endif %}b', String.raw`' a\n  b'`],
    ['a {#- c -#} b {% raw %}{{ x }}{% endraw %}', "'ab {{ x }}'"],
    ['{% set x = 1 %}{% for i in numbers %}{% set x = i %}{% endfor %}{{ x }}', '1'],
    ['{% set s = namespace(n=0) %}{% for i in numbers if s.n < 4 %}{% set s.n = s.n + i %}{% endfor %}{{ s.n }}', '4'],
    [
      "{% for i in [[1], 2] recursive %}{{ loop(i) if i is iterable else i ~ '@' ~ loop.depth }}{% endfor %}",
      "'1@22@1'",
    ],
    ['{% macro m(a, b=a) %}{{ [b, varargs, kwargs] }}{% endmacro %}{{ m(1, z=2) }}', "[1, [], {'z': 2}]"],
    ['{% macro m() %}<{{ caller(1) }}>{% endmacro %}{% call(n) m() %}{{ n + 1 }}{% endcall %}', "'<2>'"],
    ["{% set s = '<' | e %}{{ s | e }}{% set s = s ~ '' %}{{ s | e }}", "'&lt;&amp;lt;'"],
    ["{% macro m(s) %}{{ s | e }}{% endmacro %}{% with s = '<' | e %}{{ m(s) }}{% endwith %}", "'&lt;'"],
    ['{% if false %}{{ 1 | absent }}{% endif %}a', "'a'"],
    ["{{ lookup('list', 'a', '{{ word }}') }}", "'a,hello'"],
    [
      "{{ [lookup('list', 1, 2), q('list', 1), lookup('file', '/nonexistent', errors='ignore')] }}",
      '[[1, 2], [1], None]',
    ],
  ])('%j', (source, expected) => {
    expect(repr(templar.resolve(new TemplateText(source), scope))).toBe(expected);
  });
});

describe('a fault is named', () => {
  test.each([
    ['{{ 1 / 0 }}', 'division by zero', undefined],
    ["{{ 'a' + 1 }}", 'can only concatenate str (not "int") to str', undefined],
    ['{{ mapping.b }}', "object of type 'dict' has no attribute 'b'", undefined],
    ['{{ word | uper }}', "No filter named 'uper'.", 'Did you mean "upper"?'],
    ['{{ word is ansible.builtin.mach }}', "No test named 'ansible.builtin.mach'.", 'Did you mean "match"?'],
    ['{% if word %}{% endfi %}', "unknown tag 'endfi'", 'Did you mean "endif"?'],
    ['{{ word | default({{ a }}) }}', "expected ':'", expect.stringContaining('without {{ }}')],
    ['{{ range(2) }}', "Type 'range' is unsupported", 'Add `| list`.'],
    ['{% do 1 %}', "unknown tag 'do'", expect.stringContaining('jinja2.ext.do')],
  ])('%s', (source, message, help) => {
    const position = { file: '/play.yml', line: 4, column: 9 };
    expect(() => templar.resolve(new TemplateText(source, position), scope)).toThrow(
      expect.objectContaining({ message: expect.stringContaining(message), help, position }),
    );
  });
});

test('jinja2_extensions switches on do, break and continue', () => {
  const extended = realTemplar({ ANSIBLE_JINJA2_EXTENSIONS: 'jinja2.ext.do, jinja2.ext.loopcontrols' });
  const loop = '{% if i == 1 %}{% continue %}{% elif i == 3 %}{% break %}{% endif %}{% do seen.append(i) %}';
  const source = `{% set seen = [] %}{% for i in range(9) %}${loop}{% endfor %}{{ seen }}`;
  expect(extended.resolve(new TemplateText(source), scope)).toEqual([0, 2]);
  expect(() => extended.resolve(new TemplateText('{% break %}'), scope)).toThrow('outside loop');
});
