import { describe, expect, test } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';

const FILES = {
  hosts:
    '[web]\nw1 port=81\nw2\n[site:children]\nweb\n[site:vars]\nport=80\nurl=http://{{ inventory_hostname }}:{{ port }}',
  'host_vars/w2': `dsn: "db:{{ pin }}"\nraw: !unsafe "{{ a }}"\npin: !vault |\n${encrypt('hunter2', { label: '', password: 'pw' }).replace(/^/gm, '  ')}`,
  'site.yml': '- {name: Deploy, hosts: web, vars: {port: 82}}',
  pw: 'pw',
};

const playhead = (line: string, files = {}): ReturnType<typeof runCli> =>
  runCli(writeProject({ ...FILES, ...files }), line.split(' '));

describe('playhead inventory', () => {
  test('--list keeps vault values encrypted and marks unsafe text', async () => {
    expect(JSON.parse((await playhead('inventory -i hosts --list')).stdout)).toMatchObject({
      all: { children: ['ungrouped', 'site'] },
      web: { hosts: ['w1', 'w2'] },
      _meta: {
        hostvars: {
          w1: { port: 81 },
          w2: { port: 80, raw: { __ansible_unsafe: '{{ a }}' }, pin: { __ansible_vault: expect.any(String) } },
        },
      },
    });
  });

  test('--graph draws the tree', async () => {
    expect((await playhead('inventory -i hosts --graph site')).stdout).toBe(
      '@site:\n  |--@web:\n  |  |--w1\n  |  |--w2\n',
    );
  });
});

describe('playhead explain', () => {
  test('gives the value, its place and what it overrode', async () => {
    const { stdout } = await playhead('explain -i hosts w1 port --playbook site.yml');
    expect(stdout).toMatch(
      /^PLAY \[Deploy\]\nport = 82\n.*site.yml:1:\d+\n {2}overrides 81 .*hosts:2:4\n {2}overrides 80 .*hosts:7:1\n$/,
    );
    expect((await playhead('explain -i hosts w1 url')).stdout).toContain("url = 'http://w1:81'");
  });

  test('prints nothing that is made from a vault value', async () => {
    const { stdout } = await playhead('explain -i hosts w2 dsn --vault-password-file pw');
    expect(stdout).toMatch(/^dsn = 'db:\{\{ pin \}\}'\n/);
  });
});

test('playhead check exits with 1 for an error, and with 0 for a warning', async () => {
  const misplaced = await playhead('check -i hosts site.yml --json', { 'group_vars/web/host_vars/w1': 'a: 1' });
  expect([misplaced.code, JSON.parse(misplaced.stdout)]).toMatchObject([1, [{ rule: 'misplaced-host-vars' }]]);
  const misspelt = await playhead('check -i hosts site.yml', { 'group_vars/wbe': 'a: 1' });
  expect(misspelt).toMatchObject({ code: 0, stdout: expect.stringMatching(/\n1 warning\.\n$/) });
});
