import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';

const HOSTS = ['one', 'two', 'three'];
const project = (listed: string): string =>
  writeProject({
    'hosts.ini': HOSTS.map((host) => `${host} ansible_connection=local\n`).join(''),
    'site.retry': listed,
    'site.yml': `- hosts: all
  gather_facts: false
  tasks:
    - assert: {that: fixed is defined}
    - command: touch {{ playbook_dir }}/{{ inventory_hostname }}.done
`,
  });
const LIMITED = ['-i', 'hosts.ini', '--limit', '@site.retry'];
const reached = (directory: string): string[] => HOSTS.filter((host) => existsSync(join(directory, `${host}.done`)));

test.each([
  ['emptied', (path: string) => writeFileSync(path, '')],
  ['rewritten', (path: string) => writeFileSync(path, 'three\n')],
  ['deleted', (path: string) => rmSync(path)],
])('a continued run keeps the hosts of a limit file that was %s since', async (_how, alter) => {
  const directory = project('one\ntwo\n');
  const failed = await runCli(directory, ['run', 'site.yml', ...LIMITED]);
  const id = /playhead continue (\w+)/.exec(failed.stderr)?.[1] ?? '';
  alter(join(directory, 'site.retry'));
  const { code, stderr } = await runCli(directory, ['continue', id, '-e', 'fixed=1']);
  expect([code, reached(directory)], stderr).toEqual([0, ['one', 'two']]);
});

test('an unattended exec refuses an empty limit file', async () => {
  const directory = project('\uFEFF \r\n');
  const touch = `touch ${directory}/{{ inventory_hostname }}.done`;
  const { code, stderr } = await runCli(directory, ['exec', 'all', '-a', touch, ...LIMITED]);
  expect([code, reached(directory)]).toEqual([1, []]);
  expect(stderr).toContain('The limit "@site.retry" names no host.');
});
