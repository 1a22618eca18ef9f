import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lookups } from '../../server/lookups/index.ts';
import { openProject } from '../../server/project/open.ts';
import type { CallContext } from '../../server/template/types.ts';
import type { Value } from '../../server/values/model.ts';
import { writeProject } from '../support/project.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

function projectWith(files: Record<string, string>) {
  const directory = writeProject(files);
  const warnings: string[] = [];
  const templar = realTemplar({}, (message) => warnings.push(message));
  const scope = scopeOf(`playbook_dir: ${directory}`);
  return { directory, scope, warnings, evaluate: (expression: string): Value => templar.evaluate(expression, scope) };
}

test('a generated password is stored for its owner alone, and is masked', () => {
  const { directory, scope } = projectWith({});
  const secrets: string[] = [];
  const context = { scope, files: openProject({ vault: [], warn() {} }), secret: (text: string) => secrets.push(text) };
  const passwords = lookups.find('password')?.(['new/db length=12'], new Map(), context as unknown as CallContext);
  expect(secrets).toEqual(passwords);
  expect(readFileSync(join(directory, 'new/db'), 'utf8')).toBe(`${secrets[0]}\n`);
  expect(['new', 'new/db'].map((name) => statSync(join(directory, name)).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('a stored password gains a salt once, so that its hash stays the same', () => {
  const { directory, evaluate } = projectWith({ 'my secrets/db': 'hunter22\r\n' });
  const hash = evaluate("lookup('password', 'my secrets/db encrypt=md5_crypt')");
  expect(evaluate("lookup('password', 'my secrets/db', encrypt='md5_crypt')")).toBe(hash);
  expect(readFileSync(join(directory, 'my secrets/db'), 'utf8')).toBe(`hunter22 salt=${String(hash).split('$')[2]}\n`);
  expect(evaluate("lookup('password', 'my secrets/db')")).toBe('hunter22');
});

test('tables saved on Windows read like clean ones', () => {
  const { evaluate } = projectWith({
    'a.csv': '\ufeffwéb;"x;y"\r\n\r\ndb;2\r\n',
    'a.ini': '\ufeff[s]\r\n\r\nk = v \r\n',
  });
  expect(evaluate("query('csvfile', 'wéb', 'db', file='a.csv', delimiter=';')")).toEqual(['x;y', '2']);
  expect(evaluate("lookup('ini', 'k', section='s', file='a.ini')")).toBe('v');
});

test('a fault in an INI file is named with its line', () => {
  const { evaluate } = projectWith({ 'a.ini': '[s]\nk = 1\nk = 2\n' });
  expect(() => evaluate("lookup('ini', 'k', section='s', file='a.ini')")).toThrow('a.ini, line 3');
});

test('looked-up text is never rendered', () => {
  const { evaluate } = projectWith({ 'a.txt': '{{ 1 + 1 }}' });
  expect(evaluate("[lookup('file', 'a.txt'), lookup('pipe', 'cat a.txt')]")).toEqual(['{{ 1 + 1 }}', '{{ 1 + 1 }}']);
});

test('an option that a lookup does not have is a warning', () => {
  const { evaluate, warnings } = projectWith({ 'a.txt': 'a\n' });
  expect(evaluate("lookup('file', 'a.txt', rstrp=false)")).toBe('a');
  expect(warnings).toEqual(['The lookup has no option "rstrp". Did you mean "rstrip"?']);
});
