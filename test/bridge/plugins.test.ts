import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Bridge } from '../../server/bridge/bridge.ts';
import { loadSettings } from '../../server/config/load.ts';
import { openProject } from '../../server/project/open.ts';
import { Bytes } from '../../server/values/bytes.ts';
import { PyDate, PyDateTime } from '../../server/values/dates.ts';
import { Dict, Float, Tuple, type Value } from '../../server/values/model.ts';
import { repr } from '../../server/values/repr.ts';
import { ANSIBLE_PYTHON } from '../support/ansible.ts';
import { runCli } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { pluginProject, WITH_ANSIBLE } from './project.ts';

function openFilters(callSeconds?: number): (name: string, value: Value) => Value {
  const directory = pluginProject('all', ' []');
  const env = { ...process.env, ...WITH_ANSIBLE };
  const warn = (): void => {};
  const settings = loadSettings({ directory, env, warn });
  const project = { directory, folders: [directory], modulePaths: [], vault: [], defaults: {} };
  const bridge = new Bridge({ ...project, env, settings, warn, files: openProject({ vault: [], warn }), callSeconds });
  onTestFinished(() => bridge.close());
  return (name, value) => {
    const call = { kind: 'filter', name, given: [value], keywords: {}, watched: [], stops: false };
    return (bridge.call('apply', call) as Value[])[0] ?? null;
  };
}

describe.skipIf(lacks('ansible-playbook', ANSIBLE_PYTHON))('Python plugins', () => {
  it('get and give values without loss', () => {
    const filter = openFilters();
    const value = [
      new Float(1),
      new Float(-0),
      new Float(-Infinity),
      2n ** 70n,
      'é\n😀',
      new Dict([
        [2, null],
        ['2', true],
        [new Tuple([1, 'a']), new Bytes(Buffer.from([0, 255]))],
      ]),
      new PyDate(2024, 2, 29),
      new PyDateTime({ year: 2024, microsecond: 7, offset: 3600 }),
    ];
    expect(filter('python_repr', value)).toBe(repr(value));
    expect(repr(filter('same', value))).toBe(repr(value));
    const long = 'é'.repeat(1_000_000);
    expect(filter('same', long) === long).toBe(true);
  });

  it('are stopped at the time limit, and work again after that or a crash', () => {
    const filter = openFilters(8);
    expect(() => filter('stall', 600)).toThrow('within the limit of 8 seconds');
    expect(() => filter('crash', 3)).toThrow('ended unexpectedly');
    expect(() => filter('leave', 3)).toThrow('ended unexpectedly');
    expect(filter('same', 1)).toBe(1);
  });

  it('read variables, call each other, replace built-in ones and list hosts, and all they give is data', async () => {
    const directory = pluginProject(
      'slot1',
      `
    - {debug: {msg: "item {{ item }}"}, with_peek: [nested], vars: {nested: "{{ 5 | same }}"}}
    - assert:
        that:
          - groups.rack == ['slot0', 'slot1'] and groups.ungrouped == ['spare'] and power | string == '1.0'
          - label | length == 11 and label | same | length == 11 and lookup('peek', 'label') | length == 11
          - "'label' | read_variable | length == 11"
          - "'a/b' | basename == 'replaced' and 'a/b' | ansible.builtin.basename == 'b'"
          - "[1, 2] | map('python_repr') == ['1', '2']"`,
      { 'racks.yml': 'plugin: racks\nsize: 2\n' },
    );
    const { stdout, stderr, code } = await runCli(directory, ['run', '-i', 'racks.yml', 'site.yml'], {
      env: WITH_ANSIBLE,
    });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toContain('item 5');
  });

  it('are told apart from native modules by check, with -M and the collections keyword', async () => {
    const directory = pluginProject(
      'localhost',
      '\n    - ping:\n    - extra:\n    - {user: {name: a}, collections: [acme.tools]}\n    - ansible.builtin.debconf:',
      {
        'more/extra.py': 'from ansible.module_utils.basic import AnsibleModule\n',
        'collections/ansible_collections/acme/tools/plugins/modules/user.py': '',
      },
    );
    const args = ['check', '--tasks', '-M', join(directory, 'more'), 'site.yml'];
    const { stdout, code } = await runCli(directory, args, { env: WITH_ANSIBLE });
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/^native +ping .*\nbridged +extra .*\nbridged +user /);
    expect(stdout).toContain('extra is not native: this task runs through the installed Ansible.');
  });
});
