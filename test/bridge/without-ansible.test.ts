import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findAnsiblePython } from '../../server/bridge/installation.ts';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';

function project(lines: string[], files: Record<string, string> = {}): string {
  const head = ['- hosts: localhost', '  gather_facts: false', '  tasks:', '  - copy: {content: x, dest: touched}'];
  return writeProject({ 'site.yml': [...head, ...lines].join('\n'), ...files });
}

it('stops before any host is touched where a task certainly needs Ansible, and says how to get it', async () => {
  const directory = project(['  - community.general.ufw: {state: enabled}']);
  const { code, stderr } = await runCli(directory, ['run', 'site.yml']);
  expect(code).toBe(4);
  expect(stderr).toMatch(/"community.general.ufw" is not native[^]*site\.yml:5/);
  expect(stderr).toContain('pipx install');
  expect(existsSync(join(directory, 'touched'))).toBe(false);
});

it('only warns of tasks that may never be reached, and fails one that is', async () => {
  const directory = project([
    '  - {zypper: {name: a}, when: false}',
    '  - {acme.tools.tagged: {}, tags: extra}',
    '  - {acme.tools.reached: {}, when: true}',
    '  handlers: [{name: later, acme.tools.handler: {}}]',
    '  module_defaults: {group/aws: {region: a}, acme.tools.unused: {a: b}}',
  ]);
  const { code, stdout, stderr } = await runCli(directory, ['run', 'site.yml', '--skip-tags', 'extra']);
  expect(stderr.match(/The task fails if it is reached/g)).toHaveLength(4);
  expect(stdout).toMatch(/fatal: .*acme\.tools\.reached.*no installed Ansible/);
  expect(code).toBe(2);
});

it('runs plain programs from library/, which replace native modules and leave nothing behind', async () => {
  const directory = project(
    [
      '  - {ping: {word: "it\'s $HOME"}, register: own}',
      '  - {ansible.builtin.ping: {}, register: native}',
      '  - {inside: {word: "$&"}, register: inside}',
      '  - {program: {word: two}, register: program}',
      '  - assert:',
      '      that:',
      `      - own.said == "it's $HOME" and native.ping == 'pong' and inside.got.word == '$&' and fruit == 'fig'`,
      "      - program.word == 'two'",
    ],
    {
      'library/ping': `#!/bin/sh\n. "$1"; echo noise; printf '{"said": "%s", "ansible_facts": {"fruit": "fig"}}' "$word"`,
      'library/inside.sh': `#!/bin/sh\ncat <<'END'\n{"got": <<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>}\nEND\n`,
    },
  );
  // It prints its file of arguments, which is JSON.
  writeFileSync(join(directory, 'library/program'), readFileSync('/bin/cat'));
  const { code, stdout, stderr } = await runCli(directory, ['run', 'site.yml'], { env: { HOME: directory } });
  expect(code, stdout + stderr).toBe(0);
  expect(readdirSync(join(directory, '.ansible/tmp'))).toEqual([]);
});

it('starts no Python for a run that needs none', async () => {
  const directory = project(['  - debug: {msg: "{{ \'a\' | upper }} {{ vars | length }}"}'], {
    python: '#!/bin/sh\ntouch started',
    'filter_plugins/other.py': "filters = {'other': str}",
  });
  const env = { PLAYHEAD_ANSIBLE_PYTHON: join(directory, 'python') };
  expect((await runCli(directory, ['run', 'site.yml'], { env })).code).toBe(0);
  expect(existsSync(join(directory, 'started'))).toBe(false);
});

it.each([
  ['#!DIR/env/python3.12\n', 'env/python3.12'],
  ['#! /usr/bin/env python3\n', 'bin/python3'],
  [`#!/bin/sh\n'''exec' "DIR/my env/python" "$0" "$@"\n`, 'my env/python'],
  ['#!/usr/bin/env bash\nset -e\n', 'bin/python3'],
])('finds the Python of an ansible-playbook that starts with %j', (head, python) => {
  const directory = writeProject({ [python]: '#!/bin/sh\n', 'bin/ansible-playbook': '#!' });
  writeFileSync(join(directory, 'bin/ansible-playbook'), head.replace('DIR', directory));
  expect(findAnsiblePython({ PATH: join(directory, 'bin') })).toBe(join(directory, python));
});
