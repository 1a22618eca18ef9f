import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { RenderOptions } from '../../server/template/types.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

const root = mkdtempSync(join(tmpdir(), 'playhead-templates-'));
const folder = join(root, 'modèles à part');
mkdirSync(folder);
afterAll(() => rmSync(root, { recursive: true }));
for (const [name, text] of Object.entries({
  'base.j2': '<{% block body %}base{% endblock %}>\n',
  'middle.j2': "{% extends 'base.j2' %}{% block body %}middle {{ super() }}{% endblock %}",
  'macros.j2': "{% macro show() %}{{ word | default('unseen') }}{% endmacro %}",
  'item.j2': '{{ item }};\r\n',
  'faulty.j2': 'one\r\n  {{ nope }}\r\n',
  'self.j2': "{% include 'self.j2' %}",
  'own-parent.j2': "{% extends 'own-parent.j2' %}",
  '../outside.j2': 'outside',
})) {
  writeFileSync(join(folder, name), text);
}

const templar = realTemplar();
const file = join(folder, 'main.j2');

function render(source: string, options: Partial<RenderOptions> = {}): string {
  return templar.render(source, scopeOf('word: hello'), { file, searchPath: [folder], ...options });
}

test.each([
  [
    "{% extends 'middle.j2' %}{% set n = 1 %}lost{% block body %}{{ n }} {{ super() }}{% endblock %}\n",
    '<1 middle base>\n',
  ],
  ["{% for item in [1, 2] %}{% include ['absent.j2', 'item.j2'] %}{% endfor %}", '1;2;'],
  ["{% include 'absent.j2' ignore missing %}", ''],
  [
    "{% import 'macros.j2' as m %}{% from 'macros.j2' import show with context %}{{ m.show() }} {{ show() }}",
    'unseen hello',
  ],
  [String.raw`{{ 'a\tb' }}`, 'a\tb'],
])('%j renders as %j', (source, expected) => expect(render(source)).toBe(expected));

test('the options of the template module apply', () => {
  const options = { newlineSequence: '\r\n', trimBlocks: false, variableStart: '<<', variableEnd: '>>' };
  expect(render('{% if true %}\n<< word >>{% endif %}\n', options)).toBe('\r\nhello\r\n');
});

test.each([
  ['a\n\n {{ 1 + }}', file, 3, 9],
  ['#jinja2:trim_blocks:False\n{% if false %}\n{% elif nope %}{% endif %}', file, 3, 4],
  ['a\n{{ word | absent }}', file, 2, 11],
  ["{% include 'faulty.j2' %}", join(folder, 'faulty.j2'), 2, 3],
])('the fault in %j has its file, line and column', (source, where, line, column) => {
  expect(() => render(source)).toThrow(expect.objectContaining({ position: { file: where, line, column } }));
});

test.each(['self.j2', 'own-parent.j2'])('%s, which leads to itself, is an error', (name) => {
  expect(() => render(`{% include '${name}' %}`)).toThrow('Recursive loop');
});

test.each(['../outside.j2', join(root, 'outside.j2')])('an include cannot leave the search path by %s', (name) => {
  expect(() => render(`{% include '${name}' %}`)).toThrow('not found in search path');
});
