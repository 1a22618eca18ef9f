import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings } from '../../server/config/load.ts';
import type { Settings } from '../../server/config/settings.ts';
import { writeProject } from '../support/project.ts';

function load(directory: string, env: Record<string, string> = {}): Settings & { warnings: string[] } {
  const warnings: string[] = [];
  const settings = loadSettings({
    directory,
    env: { HOME: join(directory, 'home'), ...env },
    warn: (message) => warnings.push(message),
  });
  return { ...settings, warnings };
}

test('the file is found by ANSIBLE_CONFIG, then in the folder, then at home', () => {
  const forks = (count: number): string => `[defaults]\nforks=${count}`;
  const directory = writeProject({
    'named/ansible.cfg': forks(1),
    'ansible.cfg': forks(2),
    'home/.ansible.cfg': forks(3),
  });
  expect(load(directory, { ANSIBLE_CONFIG: 'named' }).forks).toBe(1);
  expect(load(directory).forks).toBe(2);
  expect(load(directory, { ANSIBLE_FORKS: '9' }).forks).toBe(9);
  chmodSync(directory, 0o777);
  expect(load(directory)).toMatchObject({ forks: 3, warnings: [expect.stringContaining('everybody may write')] });
});

test('relative paths start beside the file, or in the folder for a variable', () => {
  const directory = writeProject({
    'etc/a.cfg': '[defaults]\nroles_path = r:~/s:$TOP/t\ninventory = a, b\nvault_password_file = pw',
  });
  expect(load(directory, { ANSIBLE_CONFIG: 'etc/a.cfg', TOP: '/top', ANSIBLE_LIBRARY: 'lib' })).toMatchObject({
    rolesPath: [join(directory, 'etc/r'), join(directory, 'home/s'), '/top/t'],
    inventory: [join(directory, 'etc/a'), join(directory, 'etc/b')],
    vaultIdentities: [`default@${join(directory, 'etc/pw')}`],
    library: [join(directory, 'lib')],
  });
});

test('a BOM, CRLF, comments, quotes and continued lines are read', () => {
  const text = '\uFEFF# top\r\n[defaults] \r\nRemote_User: "amy" ; why\r\n\r\n[tags]\r\nskip = a,\r\n  b';
  expect(load(writeProject({ 'ansible.cfg': text }))).toMatchObject({
    remoteUser: 'amy',
    tagsSkip: ['a', 'b'],
    warnings: [],
  });
});

test('only a setting that would change behaviour gets a warning', () => {
  const text =
    '[defaults]\nnocows=1\nretry_files_enabled=no\nstdout_callback=default\nlog_path=x\nfact_caching=redis\n[ssh_connection]\npipelining=yes';
  const { warnings } = load(writeProject({ 'ansible.cfg': text }), { ANSIBLE_CALLBACKS_ENABLED: 'timer' });
  expect(warnings.map((warning) => warning.split(' ')[2])).toEqual([
    'ANSIBLE_CALLBACKS_ENABLED',
    'log_path',
    'fact_caching',
  ]);
});

test.each([
  ['[defaults]\nforks = many', 'whole number', 2],
  ['[defaults]\n\ngathering = always', 'implicit, explicit, smart', 3],
  ['forks = 1', 'before any section', 1],
  ['[defaults]\nforks=1\nforks=2', 'set twice', 3],
])('%j is refused at its line', (text, cause, line) => {
  const expected = {
    message: expect.stringContaining(cause),
    position: expect.objectContaining({ line }),
    exitCode: 5,
  };
  expect(() => load(writeProject({ 'ansible.cfg': text }))).toThrow(expect.objectContaining(expected));
});
