import { describe, expect, test } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { lockedOnTheWay, missingInventory } from '../../server/workspace/sure-failures.ts';
import { openWorkspace } from '../../server/workspace/workspace.ts';
import { project } from '../engine/harness.ts';

const sealed = (text) => encrypt(text, { label: 'default', password: 'right' });
const inline = `!vault ${JSON.stringify(sealed('abcdefgh'))}`;
const FILES = {
  hosts: '[web]\na\n[db]\nb\n[all:vars]\nansible_connection=local\n',
  'locked.ini': sealed('c\n'),
  'broken.ini': '[web\n',
  'group_vars/web.yml': `word: ${inline}\nphrase: "{{ word }}!"\nlogin: {user: ann, password: ${inline}}\nansible_become_password: ${inline}\n`,
  'group_vars/db.yml': sealed('key: abcdefgh\n'),
  'vars/open.yml': 'word: plain\n',
  'vars/locked.yml': sealed('key: abcdefgh\n'),
  'files/key.pem': sealed('abcdefgh'),
  'templates/sure.j2': 'password={{ login.password }}\n',
  'templates/maybe.j2': '{% if x %}{{ word }}{% endif %}{% set phrase = 1 %}{{ phrase }}{{ login.user }}\n',
  'inner.yml': '- debug: {msg: "{{ word }}"}\n',
};
const READ = 'debug: {msg: "{{ word }}"}';

function judge(find, playbook, launch = {}, secrets = {}) {
  const directory = project(playbook, FILES);
  const whole = { directory, playbooks: ['playbook.yml'], inventory: ['hosts'], ...launch };
  const workspace = openWorkspace(whole, secrets, { warn: () => {} });
  return find(workspace, workspace.plays());
}
const on = (hosts, tasks = '{ping: }') => `- {hosts: ${hosts}, tasks: [${tasks}]}\n`;

describe('a Vault value without its password', () => {
  test.each([
    `{${READ}}`,
    '{set_fact: {x: "a {{ phrase | upper }}"}}',
    '{debug: {msg: "{{ login }}"}}',
    `{copy: {dest: /x, content: ${inline}}}`,
    '{template: {src: sure.j2, dest: /x}}',
    '{copy: {src: key.pem, dest: /x}}',
    '{include_vars: locked.yml}',
    '{include_tasks: inner.yml}',
    `{block: [{ping: }], always: [{${READ}, loop: [1]}]}`,
    '{command: id, become: true}',
  ])('is sure to be read by %s', (tasks) => {
    expect(judge(lockedOnTheWay, on('web', tasks))).toMatchObject({ rule: 'vault', fatal: true });
    const vaultPasswords = [{ label: 'default', password: 'right' }];
    expect(judge(lockedOnTheWay, on('web', tasks), {}, { vaultPasswords })).toBeUndefined();
  });

  test.each([
    `{${READ}, when: x}`,
    `{${READ}, ignore_errors: true}`,
    `{${READ}, tags: never}`,
    `{${READ}, loop: "{{ x }}"}`,
    `{${READ}, loop: [1], loop_control: {index_var: word}}`,
    `{${READ}, loop: [1], loop_control: {index_var: "{{ x }}"}}`,
    `{block: [{${READ}}], rescue: [{ping: }]}`,
    `{meta: end_play, when: x}, {${READ}}`,
    `{set_fact: {word: plain}}, {${READ}}`,
    `{command: id, register: word}, {${READ}}`,
    `{include_vars: open.yml}, {${READ}}`,
    `{${READ}, vars: {word: plain}}`,
    '{debug: {msg: "{{ word if x else 1 }} {{ x | default(word) }} {{ login.user }} {{ login | length }}"}}',
    '{template: {src: maybe.j2, dest: /x}}',
    '{copy: {src: key.pem, dest: /x, decrypt: false}}',
    '{include_tasks: inner.yml, when: x}',
    '{set_fact: {x: 1}, become: true}',
  ])('may not be needed by %s', (tasks) => {
    expect(judge(lockedOnTheWay, on('web', tasks))).toBeUndefined();
  });

  test('counts for the hosts and tasks that the launch selects', () => {
    const playbook = on('web') + on('db', '{name: Migrate, ping: }');
    expect(judge(lockedOnTheWay, playbook).message).toMatch(/db\.yml.*would fail at "Migrate"/);
    expect(judge(lockedOnTheWay, playbook, { limit: 'web' })).toBeUndefined();
    expect(judge(lockedOnTheWay, on('web', `{${READ}}`), { tags: ['other'] })).toBeUndefined();
    expect(judge(lockedOnTheWay, on('web', `{${READ}}`), { extraVars: { word: 'given' } })).toBeUndefined();
  });
});

test.each([
  ['is locked', on('all'), ['locked.ini'], 'vault'],
  ['is broken', on('localhost') + on('all'), ['broken.ini'], 'load'],
  ['is not needed', on('localhost'), ['locked.ini'], undefined],
  ['has another beside it', on('web'), ['hosts', 'locked.ini'], undefined],
  ['is made up for by add_host', on('localhost', '{add_host: {name: c}}') + on('all'), ['locked.ini'], undefined],
])('a run has hosts or not where an inventory %s', (_how, playbook, inventory, rule) => {
  expect(judge(missingInventory, playbook, { inventory })?.rule).toBe(rule);
});
