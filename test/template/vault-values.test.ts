import { expect, test } from 'vitest';
import { madeOfArguments } from '../../server/template/vault-trail.ts';
import { Dict, TemplateText, VaultText } from '../../server/values/model.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

const templar = realTemplar();
const scope = scopeOf(`
db: {password: "{{ top }}"}
same: {a: plain, b: "{{ top }}"}
trimmed: {password: "{{ top | trim }}"}
`);
scope.vars.set('top', new VaultText('sealed\n', () => 'plain'));
const render = (source) => templar.resolve(new TemplateText(`{{ ${source} }}`), scope);
const facts = Dict.of({ copied: render('db'), one: render('top') });
madeOfArguments(facts);
for (const [name, value] of facts.entries()) scope.vars.set(name, value);

const SEALED = 'password: !vault |\n    sealed\n';

// As ansible-core 2.20 has them.
test.each([
  ['db', SEALED],
  ["{'password': 1} | combine(db)", SEALED],
  ['db | dict2items | items2dict', SEALED],
  ["{'password': top | default('x')}", SEALED],
  ['copied', SEALED],
  ["{'password': one}", SEALED],
  ['same', 'a: plain\nb: !vault |\n    sealed\n'],
  ['db | to_json | from_json', 'password: plain\n'],
  ['trimmed', 'password: plain\n'],
  ["{'password': top ~ ''}", 'password: plain\n'],
  ["{'password': 'plain'}", 'password: plain\n'],
])('to_yaml keeps a Vault value encrypted as long as it is only passed on: %s', (source, written) => {
  expect(render(`${source} | to_nice_yaml`)).toBe(written);
});

test('vault_behavior says what else becomes of it', () => {
  expect(render("db | to_nice_yaml(vault_behavior='decrypt')")).toBe('password: plain\n');
  expect(render("db | to_nice_yaml(vault_behavior='redact')")).toBe('password: <redacted>\n');
  expect(() => render("db | to_nice_yaml(vault_behavior='fail')")).toThrow('it holds a Vault value');
});

test('from 2.21 it is written decrypted, unless it is asked to stay', () => {
  const later = realTemplar({ PLAYHEAD_ANSIBLE_VERSION: '2.21' });
  const written = (options: string) => later.resolve(new TemplateText(`{{ db | to_nice_yaml(${options}) }}`), scope);
  expect(written('')).toBe('password: plain\n');
  expect(written("vault_behavior='keep_encrypted'")).toBe(SEALED);
});
