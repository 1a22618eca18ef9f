import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';
import { project, runEngine } from './harness.ts';

const play = (tasks, hosts = 'a') => project(`- hosts: ${hosts}\n  gather_facts: false\n  tasks:\n${tasks}`);

test.each(['pause-per-host', 'until-whole-loop', 'until-block', 'loop-dependent', 'loop-block'])(
  'the scenario %s holds its own assertions',
  async (name) => {
    const directory = writeProject({});
    cpSync(new URL(`../scenarios/${name}`, import.meta.url), directory, { recursive: true });
    mkdirSync(join(directory, 'out'));
    const inventories = readdirSync(directory).flatMap((file) => (file.startsWith('inventory') ? ['-i', file] : []));
    const { code, stdout } = await runCli(directory, ['run', ...inventories, 'playbook.yml']);
    expect(stdout).toContain('All assertions passed');
    expect(code).toBe(0);
  },
);

describe('a looped block', () => {
  test('keeps hosts in step by iteration, and a host with a shorter list waits after it', async () => {
    const run = await runEngine(
      play(
        `
    - foreach: outer in ([1] if inventory_hostname == 'a' else [1, 2])
      block:
        - foreach: inner in ([] if outer == 1 and inventory_hostname == 'b' else ['x'])
          block: [{name: Deep, debug: {}}]
        - {name: Close, debug: {}}
    - {name: After, debug: {}}`,
        'a,b',
      ),
    );
    expect(run.lines).toEqual([
      'Deep: a ok',
      'Close: a ok',
      'Close: b ok',
      'Deep: b ok',
      'Close: b ok',
      'After: a ok',
      'After: b ok',
    ]);
    expect(run.of('task.started').map((row) => row.iterations?.map(({ label }) => label).join(' / '))).toEqual([
      'outer = 1 / inner = x',
      'outer = 1',
      'outer = 2 / inner = x',
      'outer = 2',
      undefined,
    ]);
  });

  test('gives each host its own item in a shared iteration', async () => {
    const tasks = '    - {foreach: "x in [inventory_hostname]", block: [debug: {msg: "{{ x }}"}]}';
    const run = await runEngine(play(tasks, 'a,b'));
    expect([run.said('a'), run.said('b')]).toEqual([['a'], ['b']]);
  });

  test('runs always for each item, stops at a failure, and honours loop_control', async () => {
    const run = await runEngine(
      play(`
    - loop: [p, q, r]
      loop_control: {index_var: at, extended: true, break_when: at == 1}
      block: [debug: {msg: "{{ [item, at, ansible_loop.last] }}"}]
    - loop: [1, 2, 3]
      block: [{fail: {}, when: item == 2}]
      always: [debug: {msg: "always {{ item }}"}]`),
    );
    expect(run.said('a')).toEqual([['p', 0, false], ['q', 1, false], 'always 1', 'always 2']);
    expect(run.code).toBe(2);
  });

  test('fails the host where its list is undefined, unless its condition is false', async () => {
    const run = await runEngine(
      play(`
    - {foreach: x in missing, when: missing is defined, block: [fail: {}]}
    - {name: Walk, foreach: x in missing, block: [debug: {}]}`),
    );
    expect(run.lines).toEqual(['Walk (loop): a failed']);
    expect(run.of('host.finished')[0].message).toMatch(/'missing' is undefined.*playbook\.yml:\d+:\d+, host a/);
  });
});

describe('until on a block', () => {
  const counting = '{set_fact: {round: "{{ round | default(0) + 1 }}"}}';

  test('uses up an attempt on a failure, and fails with the last', async () => {
    const run = await runEngine(play(`    - {retries: 2, delay: 0, block: [${counting}, fail: {}]}`));
    expect(run.of('host.retry').map(({ attempt }) => attempt)).toEqual([1, 2]);
    expect(run.events.at(-1).body.recap.a).toMatchObject({ ok: 3, rescued: 2, failed: 1 });
  });

  test('fails when the condition never holds', async () => {
    const run = await runEngine(
      play(`    - {name: Probe, until: round > 5, retries: 1, delay: 0, block: [${counting}]}`),
    );
    expect(run.lines.at(-1)).toBe('Probe (until): a failed');
    expect(run.code).toBe(2);
  });

  test('is not tested where when has skipped the whole block', async () => {
    const run = await runEngine(play(`    - {until: round > 5, when: false, block: [${counting}]}`));
    expect(run).toMatchObject({ code: 0, lines: ['set_fact: a skipped'] });
  });
});

describe('until over a whole loop', () => {
  const looped = (control, until) =>
    play(`
    - shell: "echo {{ item }} >> trace; test {{ item }} = two || test $(grep -c one trace) -ge 2"
      loop: [one, two]
      loop_control: {${control}}
      register: r
      until: ${until}
      retries: 2
      delay: 0
    - debug: {msg: "{{ lookup('file', 'trace').split() }}"}`);

  test('goes on past a failed item, and the last attempt decides', async () => {
    const run = await runEngine(looped('until_scope: loop', 'r is success'));
    expect(run.said('a')).toEqual([['one', 'two', 'one', 'two']]);
    expect(run.of('host.item').map(({ attempt, status }) => `${attempt} ${status}`)).toEqual([
      '1 failed',
      '1 changed',
      '2 changed',
      '2 changed',
    ]);
  });

  test('stays for each item where results is guarded', async () => {
    const run = await runEngine(looped('', 'r.results is defined or r.rc == 0'));
    expect(run.said('a')).toEqual([['one', 'one', 'two']]);
  });

  test('does not call a loop ok whose condition held while an item failed', async () => {
    expect((await runEngine(looped('', 'r.results[1].rc == 0'))).code).toBe(2);
  });
});
