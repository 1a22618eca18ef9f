import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expandHosts } from '../../server/inventory/addresses.ts';
import { Graph } from '../../server/inventory/graph.ts';
import { loadInventory } from '../../server/inventory/load.ts';
import { readIni } from '../../server/inventory/sources/ini.ts';
import { encrypt } from '../../server/project/vault.ts';
import { InputError } from '../../server/values/errors.ts';
import { fromJson } from '../../server/values/json.ts';
import { parseLiteral } from '../../server/values/python-literal.ts';
import { repr } from '../../server/values/repr.ts';
import { openInventory } from './open.ts';

describe('host entries', () => {
  test.each([
    ['web[08:10].x:2222', ['web08.x', 'web09.x', 'web10.x'], 2222],
    ['r[a:c:2]-[1:2]', ['ra-1', 'ra-2', 'rc-1', 'rc-2'], undefined],
    ['[2001:db8::1]:22', ['2001:db8::1'], 22],
    ['2001:db8::1', ['2001:db8::1'], undefined],
    ['192.0.2.[1:2]:22', ['192.0.2.1', '192.0.2.2'], 22],
  ])('%s', (entry, names, port) => expect(expandHosts(entry)).toEqual({ names, port }));

  test.each(['a[1:99999999999]', 'a[1:999][1:999][1:999]'])('%s is past the limit', (entry) => {
    expect(() => expandHosts(entry)).toThrow('limit');
  });
});

describe('INI', () => {
  test.each([
    ['0x1f', '31'],
    ['-1_0.5e1', '-105.0'],
    ['1,2', '[1, 2]'],
    ["{'a': (None,), 2: {3}}", "{'a': [None], 2: [3]}"],
    ['"a\\n" r\'\\n\' # why', "'a\\n\\\\n'"],
    ['0644', undefined],
    ['1.2.3', undefined],
    ['true', undefined],
    ["'C:\\Users'", undefined],
    ['', undefined],
  ])('the literal %s', (text, expected) => {
    const value = parseLiteral(text);
    expect(value === undefined ? undefined : repr(value)).toBe(expected);
  });

  test('a BOM, CRLF and odd spacing change nothing', () => {
    const { inventory, vars, warnings } = openInventory(
      { 'é h/hosts': '\uFEFF[web] \r\n\tw1\ta=1  # x\r\n\r\n[web:vars]\r\nb = c d ' },
      ['é h/hosts'],
    );
    expect([inventory.groupNames('w1'), vars('w1'), warnings]).toEqual([['web'], { a: 1, b: 'c d' }, []]);
  });

  test.each([
    ['[web]\nw1 a', 2, 'name=value'],
    ['[web]\nw1 a="b', 2, 'closing quotation'],
    ['[web servers]', 1, 'section header'],
    ['[web:var]', 1, 'not :var'],
    ['w1\n[wbe:vars]\na=1', 2, 'wbe is not defined'],
    ['[a:children]\nb\n[b:children]\na', 4, 'contain itself'],
    ['w[01:5] a=1', 1, 'leading zeros'],
  ])('%j is refused at its line', (text, line, cause) => {
    const { inventory } = openInventory({ hosts: text });
    expect(inventory.unparsed).toMatchObject([
      { error: { message: expect.stringContaining(cause), position: { line } } },
    ]);
  });

  test('the values of an encrypted inventory are secrets', () => {
    const { secrets } = openInventory({ hosts: encrypt('w1 token=hunter22', { label: 'default', password: 'pw' }) });
    expect(secrets).toContain('hunter22');
  });

  test('any text gives an inventory or a located error', () => {
    const project = openInventory({ hosts: '' });
    const path = join(project.directory, 'hosts');
    const pieces = [
      ...'ab01[]:=#;,"\'\\{}(). \n\n',
      '[a]\n',
      '[a:vars]\n',
      '[b:children]\n',
      '[1:3]',
      'all',
      ' x=',
      'ansible_group_priority=',
    ];
    const located = (parts: string[]): boolean => {
      writeFileSync(path, parts.join(''));
      try {
        readIni(path, { ...project, sources: [], warn: () => {}, graph: new Graph((name) => name) });
        return true;
      } catch (error) {
        return error instanceof InputError && error.position !== undefined;
      }
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), located), {
      seed: 2,
      numRuns: 2000,
    });
  });
});

describe('other sources', () => {
  test('YAML is recognised without an extension, and a misspelt key is named', () => {
    const { inventory, warnings } = openInventory({ hosts: '# c\nweb:\n  hosts: w1\n  var: {a: 1}' });
    expect(inventory.match('web')).toEqual(['w1']);
    expect(warnings).toEqual([expect.stringMatching(/^4 .*Did you mean "vars"/)]);
  });

  test('a host list has ports and no variables from folders', () => {
    const { inventory, vars } = openInventory({ 'group_vars/all': 'a: 1' }, ['w1:2222, w2,']);
    expect([inventory.match('ungrouped'), vars('w1')]).toEqual([['w1', 'w2'], { ansible_port: 2222 }]);
  });

  test('a folder is read in order, without backups and notes', () => {
    const { inventory } = openInventory(
      { 'i/b.ini': 'b', 'i/a/x.yml': 'all: {hosts: a}', 'i/c.bak': 'c', 'i/README.md': 'd', 'i/.e': 'e' },
      ['i'],
    );
    expect(inventory.hosts()).toEqual(['a', 'b']);
  });

  test('an executable INI file is read, not run', () => {
    const project = openInventory({ hosts: 'w1' });
    chmodSync(join(project.directory, 'hosts'), 0o755);
    project.inventory.refresh();
    expect([project.inventory.hosts(), project.warnings]).toEqual([['w1'], []]);
  });

  test('a script that fails is reported with what it printed', () => {
    const { warnings } = openInventory({ hosts: '#!/bin/sh\necho no token >&2; exit 3' });
    expect(warnings[0]).toContain('ended with code 3. no token');
  });

  test('another plugin goes to the hook, or is named', () => {
    const project = openInventory({ 'x.yml': 'plugin: some.cloud.vms' }, ['a,']);
    const options = { ...project, sources: ['x.yml'], warn: (): void => {} };
    expect(loadInventory(options).unparsed[0]?.error.message).toContain('plugin some.cloud.vms');
    expect(loadInventory({ ...options, external: () => fromJson('{"vms": ["v1"]}') }).match('vms')).toEqual(['v1']);
  });

  test('strict constructed names the host that it failed for', () => {
    const { warnings } = openInventory(
      { hosts: 'w1', 'c.yml': 'plugin: constructed\nstrict: yes\ncompose:\n  a: nothing + 1' },
      ['hosts', 'c.yml'],
    );
    expect(warnings).toEqual([expect.stringMatching(/^4 .*For the host w1.*nothing/)]);
  });
});
