// ansible-core 2.21 cannot be recorded from, so these expectations come from its changelog and source.
import { expect, test } from 'vitest';
import { project, runEngine } from './harness.ts';

const play = (tasks: string, files = {}) => project(`- hosts: a\n  gather_facts: false\n  tasks:${tasks}`, files);
const under = (ansibleVersion: string) => ({ launch: { ansibleVersion } });

test('a mapping registers expressions that read the result and each other, in any order', async () => {
  const run = await runEngine(
    play(String.raw`
    - command: printf 'one\ntwo'
      register: {count: lines | length, lines: "_task.result.stdout.split('\\n')", whole: _task.polymorphic_result}
      changed_when: count != 2
    - debug: {msg: "{{ [count, lines, whole.changed, _task is defined] }}"}`),
  );
  expect(run.said('a')).toEqual([[2, ['one', 'two'], false, false]]);
});

test('conditions read _task.result without a register', async () => {
  const run = await runEngine(
    play(`
    - {name: Retried, debug: {msg: x}, until: _task.result.attempts == 2, delay: 0}
    - {name: Judged, command: echo broken, failed_when: "'broken' in _task.result.stdout | default('')"}`),
  );
  expect(run.of('host.retry')).toHaveLength(1);
  expect(run.lines).toEqual(['Retried: a ok', 'Judged: a failed']);
});

test('in a loop, _task has the latest item and those so far, wherever the run is resumed', async () => {
  const directory = play(`
    - debug: {msg: "{{ [item, _task.result.item | default(0), _task.loop_result.results | length] }}"}
      loop: [1, 2, 3, 4]
      loop_control: {break_when: _task.loop_result.results | length == 3}
    - set_fact: {seen: "{{ item }}"}
      loop: [1, 2]
      register:
        last: _task.result.item
        each: _task.loop_result.results | map(attribute='item')
        whole: _task.polymorphic_result.results | length
    - debug: {msg: "{{ [last, each, whole] }}"}`);
  const whole = await runEngine(directory);
  const expected = [
    [1, 0, 0],
    [2, 1, 1],
    [3, 2, 2],
    [2, [1, 2], 2],
  ];
  expect(whole.said('a')).toEqual(expected);
  for (const cut of whole.cuts.slice(0, -1)) {
    expect((await runEngine(directory, { from: whole.log.slice(0, cut) })).said('a'), `cut at ${cut}`).toEqual(
      expected,
    );
  }
});

test('an expression that fails is a warning, and leaves no earlier value standing', async () => {
  const run = await runEngine(
    play(`
    - set_fact: {size: 1}
    - {command: "true", when: false, register: {size: _task.result.rc, passed: _task.result is skipped}}
    - debug: {msg: "{{ [size | default('unset'), passed] }}"}`),
  );
  expect(run.said('a')).toEqual([['unset', true]]);
  expect(run.of('run.diagnostic')[0].diagnostic.message).toContain('"size" is not registered');
});

test('what a no_log task makes of its result is a secret', async () => {
  const run = await runEngine(
    play(
      `\n    - {command: echo aHVudGVyMi1odW50ZXIy, no_log: true, register: {token: _task.result.stdout | b64decode}}`,
    ),
  );
  expect(run.secrets).toContain('hunter2-hunter2');
});

test.each(['{_task: x}', '{a: "{{ b }}"}', '{a: [1]}', '{"a b": c}'])(
  'register: %s is refused before the run',
  async (mapping) => {
    const run = await runEngine(play(`\n    - {debug: {}, register: ${mapping}}`));
    expect([run.code, run.lines]).toEqual([4, []]);
  },
);

test('results have the fields of the version in force', async () => {
  const directory = play(`
    - {command: "true", loop: [1], changed_when: false, register: all}
    - debug: {msg: "{{ ['skipped' in all, 'invocation' in all.results[0], 'changed_when_result' in all.results[0]] }}"}`);
  expect((await runEngine(directory, under('2.20.3'))).said('a')).toEqual([[true, true, false]]);
  expect((await runEngine(directory, under('2.21.0'))).said('a')).toEqual([[false, false, true]]);
});

test('from 2.21 a missing tasks_from can be rescued, unless rescuable is false', async () => {
  const including = (options: string) =>
    play(
      `
    - block: [{include_role: {name: app, tasks_from: absent${options}}}]
      rescue: [{debug: {msg: rescued}}]`,
      { 'roles/app/tasks/main.yml': '- debug:' },
    );
  expect((await runEngine(including(''), under('2.21.0'))).said('a')).toEqual(['rescued']);
  for (const [options, version] of [
    [', rescuable: false', '2.21.0'],
    ['', '2.20.3'],
  ]) {
    const run = await runEngine(including(options), under(version));
    expect([run.code > 0, run.said('a')]).toEqual([true, []]);
  }
});

test.each([
  ['2.20.3', [['top', '00.%f', false]], 'failed'],
  ['2.21.0', [['vars', '00.500000', true]], 'ok'],
])('under %s, loops, first_found and strftime follow that version', async (version, said, last) => {
  const tasks = `
    - {include_vars: "{{ lookup('first_found', 'found.yml') }}"}
    - {debug: {msg: x, verbosity: 1}, loop: [1], loop_control: {break_when: item == 1}, register: broken}
    - debug: {msg: "{{ [folder, '%S.%f' | strftime(0.5, utc=true), broken.results[0].break_when_result | d(false)] }}"}
    - {name: Ignored, fail: {}, loop: [1, 2], ignore_errors: "{{ item == 1 }}"}
    - {name: Last, set_fact: {reached: true}}`;
  const files = { 'found.yml': 'folder: top', 'files/found.yml': 'folder: files', 'vars/found.yml': 'folder: vars' };
  const run = await runEngine(play(tasks, files), under(version));
  expect(run.said('a')).toEqual(said);
  expect(run.lines.at(-1)).toBe(last === 'ok' ? 'Last: a ok' : 'Ignored: a failed');
});

test.each([
  ['2.21.0', 'failed'],
  ['2.22.0', 'ok'],
])('under %s, a missing template that failed_when excuses ends %s', async (version, status) => {
  const run = await runEngine(
    play(' [{name: T, template: {src: absent, dest: x}, failed_when: false}]'),
    under(version),
  );
  expect(run.lines).toEqual([`T: a ${status}`]);
});

test.each([
  ['2.20.3', ['-', '-', '-', true, true], 'ok'],
  ['2.22.0', [false, false, 'No items in the list', false, true], 'failed'],
])('under %s, results and an empty delegate_to follow that version', async (version, said, status) => {
  const tasks = `
    - {ping: {}, when: false, register: skipped}
    - {ping: {}, loop: [], register: empty}
    - {ping: {}, loop: [1], register: lean}
    - {ping: {}, loop: [1], register: full, vars: {ansible_inject_invocation: true}}
    - debug:
        msg: >-
          {{ [skipped.failed, lean.failed, empty.skip_reason] | map('default', '-') | list
          + ['invocation' in lean.results[0], 'invocation' in full.results[0]] }}
    - {name: Last, ping: {}, delegate_to: ""}`;
  const run = await runEngine(play(tasks), under(version));
  expect(run.said('a')).toEqual([said]);
  expect(run.lines.at(-1)).toBe(`Last: a ${status}`);
});

test.each([
  ['2.20.3', 'Ignored: a failed'],
  ['2.21.0', 'Last: a ok'],
])('under %s, with ignore_errors true only for an item that went well, the end is "%s"', async (version, last) => {
  const tasks = `
    - {name: Ignored, assert: {that: item == 1}, loop: [1, 2], ignore_errors: "{{ item == 1 }}"}
    - {name: Last, set_fact: {reached: true}}`;
  expect((await runEngine(play(tasks), under(version))).lines.at(-1)).toBe(last);
});

test('under 2.21, ignore_errors of a skipped item excuses nothing', async () => {
  const tasks = `
    - {name: Failed, fail: {}, loop: [1, 2], when: item == 2, ignore_errors: "{{ item == 1 }}"}
    - {name: Last, set_fact: {reached: true}}`;
  expect((await runEngine(play(tasks), under('2.21.0'))).lines.at(-1)).toBe('Failed: a failed');
});

test.each([
  ['2.20.3', [true, true, '-', false]],
  ['2.21.0', [false, true, 'one', true]],
])('under %s, a faulty label or condition leaves what that version does', async (version, said) => {
  const tasks = `
    - {ping: {}, loop: [1], loop_control: {label: "{{ nowhere }}"}, register: labelled, ignore_errors: true}
    - {command: echo one, loop: [1, 2], loop_control: {break_when: nowhere}, register: broken, ignore_errors: true}
    - {command: "false", changed_when: nowhere, register: judged, ignore_errors: true}
    - debug:
        msg: >-
          {{ [labelled is failed, broken is failed, broken.results[-1].stdout | default('-'),
          'changed_when_suppressed_exception' in judged] }}`;
  expect((await runEngine(play(tasks), under(version))).said('a').at(-1)).toEqual(said);
});

test.each([
  ['2.20.3', 'lost'],
  ['2.21.0', 'kept'],
])('under %s, the result of a task with a faulty until is %s', async (version, said) => {
  const tasks = `
    - {name: T, debug: {msg: x}, failed_when: false, until: absent.ready, register: result, ignore_errors: true}
    - debug: {msg: "{{ [result.failed, 'kept' if result.attempts is defined else 'lost'] }}"}`;
  expect((await runEngine(play(tasks), under(version))).said('a').at(-1)).toEqual([true, said]);
});
