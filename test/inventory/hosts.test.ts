import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeHost } from '../../server/inventory/describe.ts';
import { limitHosts } from '../../server/inventory/limit.ts';
import { encrypt } from '../../server/project/vault.ts';
import { InputError } from '../../server/values/errors.ts';
import { Dict } from '../../server/values/model.ts';
import { openInventory } from './open.ts';

const hosts = 'loose\n[web]\nweb[1:3]\n[db]\ndb1\n[live]\ndb1\nweb2\n';

describe('patterns', () => {
  test.each([
    ['db:web[1:]', 'db1 web2 web3'],
    ['!live,web', 'web1 web3'],
    ['web:&live', 'web2'],
    ['web[-1] loose', 'web3 loose'],
    ['~(db|web)[13],', 'web1 web3 db1'],
    ['*1', 'web1 db1'],
    ['localhost', 'localhost'],
    ['all:!ungrouped:!web', 'db1'],
  ])('%s', (pattern, expected) => expect(openInventory({ hosts }).inventory.match(pattern).join(' ')).toBe(expected));

  test('a term that matches nothing gets one warning with the nearest name', () => {
    const { inventory, warnings } = openInventory({ hosts });
    expect([inventory.match('liev'), inventory.match('liev:db')]).toEqual([[], ['db1']]);
    expect(warnings).toEqual([expect.stringContaining('Did you mean "live"')]);
  });

  test('a limit file narrows the run, and an empty one is refused unless it was launched so', () => {
    const { inventory, directory } = openInventory({ hosts, retry: '\uFEFFweb1\r\n\r\ndb1\r\n', empty: '' });
    expect(inventory.hosts().filter(limitHosts(inventory, { limit: '@retry', directory }).has)).toEqual([
      'web1',
      'db1',
    ]);
    expect(() => limitHosts(inventory, { limit: '@empty', directory })).toThrow('names no host');
    const warnings: string[] = [];
    expect(
      limitHosts(inventory, { limit: '@empty', directory, limitTerms: [] }, (text) => warnings.push(text)).size,
    ).toBe(inventory.hosts().length);
    expect(warnings).toEqual([expect.stringContaining('limits nothing')]);
  });

  test('any pattern gives hosts of the inventory, each once, or a located error', () => {
    const { inventory } = openInventory({ hosts });
    const position = { file: 'p.yml', line: 1, column: 1 };
    const pieces = fc.array(fc.constantFrom(...'*?[]:,&!~-(|)\\. 019', 'web', 'db', 'all', 'live'), { maxLength: 8 });
    const sound = (parts: string[]): boolean => {
      try {
        const found = inventory.match(parts.join(''), position);
        return new Set(found).size === found.length && found.every((host) => inventory.has(host));
      } catch (error) {
        return error instanceof InputError && error.position === position;
      }
    };
    fc.assert(fc.property(pieces, sound), { seed: 3, numRuns: 5000 });
  });
});

describe('variables', () => {
  test("each level wins over those below it, in Ansible's order", () => {
    const levels = [
      'all',
      'group',
      'source_all',
      'play_all',
      'source_group',
      'play_group',
      'host',
      'source_host',
      'play_host',
    ];
    const from = (level: string): string =>
      JSON.stringify(Object.fromEntries(levels.slice(levels.indexOf(level)).map((name) => [name, level])));
    const { vars, directory } = openInventory(
      {
        'i/hosts.yml': `all: {vars: ${from('all')}, children: {g: {vars: ${from('group')}, hosts: {h: ${from('host')}}}}}`,
        'i/group_vars/all.yml': from('source_all'),
        'group_vars/all/deep/x.json': from('play_all'),
        'i/group_vars/g': from('source_group'),
        'group_vars/g.yaml': from('play_group'),
        'i/host_vars/h/x': from('source_host'),
        'host_vars/h.yml': from('play_host'),
      },
      ['i/hosts.yml'],
    );
    expect(vars('h', [directory])).toEqual(Object.fromEntries(levels.map((name) => [name, name])));
  });

  test('the implicit localhost is local, has the variables of all, and is not in it', () => {
    const { inventory, vars } = openInventory({
      hosts,
      'group_vars/all': 'a: 1\nansible_connection: ssh',
      'host_vars/localhost': 'b: 2',
    });
    expect(vars('localhost')).toEqual({
      a: 1,
      b: 2,
      ansible_connection: 'local',
      ansible_python_interpreter: '{{ ansible_playbook_python }}',
    });
    expect(inventory.match('all')).not.toContain('localhost');
  });

  test('what the run adds takes effect at once, and outlives a refresh', () => {
    const { inventory, vars } = openInventory({ hosts, 'group_vars/top': 'a: 1' });
    expect(vars('loose')).toEqual({});
    expect(inventory.addToGroup('loose', 'made', ['top'])).toBe(true);
    expect(inventory.addHost('new', ['made'], Dict.of({ b: 2 }))).toBe(true);
    expect(inventory.addHost('new', ['made'], Dict.of({ b: 2 }))).toBe(false);
    expect(vars('loose')).toEqual({ a: 1 });
    inventory.refresh();
    expect([inventory.match('top'), inventory.groupNames('loose'), vars('new')]).toEqual([
      ['loose', 'new'],
      ['made', 'top'],
      { a: 1, b: 2 },
    ]);
  });

  test('a description has origins and no secrets', () => {
    const secret = { label: 'default', password: 'pw' };
    const project = openInventory({
      hosts: '[g]\nh a=2 ansible_become_pass=hunter1\n[g:vars]\na=1',
      'group_vars/g': encrypt('pin: hunter2', secret),
      'host_vars/h': `db:\n  key: !vault |\n${encrypt('hunter3', secret).replace(/^/gm, '    ')}`,
    });
    const { variables } = describeHost(project, 'h');
    expect(JSON.stringify(variables)).not.toContain('hunter');
    expect(variables.map(({ name }) => name)).toEqual([
      'a',
      'ansible_become_pass',
      'db',
      'inventory_dir',
      'inventory_file',
      'pin',
    ]);
    expect(variables[0]).toMatchObject({
      value: '2',
      position: { file: join(project.directory, 'hosts'), line: 2, column: 3 },
      overrides: [{ value: '1', level: 'inventory group g', position: { line: 4 } }],
    });
  });
});
