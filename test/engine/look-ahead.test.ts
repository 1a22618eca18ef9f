import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { project, runEngine } from './harness.ts';

// Answers grow old by this clock, and the counts must not depend on how busy the machine is.
beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

async function runTasks(tasks, files = {}, launch = {}) {
  const playbook = `- hosts: a\n  gather_facts: false\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
  const directory = project(playbook, files);
  const run = await runEngine(directory, { launch: { verbosity: 3, ...launch } });
  return {
    ...run,
    read: (name) => readFileSync(`${directory}/${name}`, 'utf8'),
    statuses: run.of('host.item').map(({ status }) => status),
    scripts: run.of('connection.traced').filter(({ text }) => text.startsWith('A script')).length,
  };
}

const GONE = '{file: {path: "gone-{{ item }}", state: absent}, loop: "{{ range(23) | list }}"';

test('a loop that changes nothing asks for ever more items at once, also in a check run', async () => {
  for (const check of [false, true]) {
    const { statuses, scripts } = await runTasks([`${GONE}}`], {}, { check });
    expect(statuses).toEqual(Array(23).fill('ok'));
    expect(scripts).toBe(3);
  }
});

test('items that leave one file as it is share one look', async () => {
  const task = '{lineinfile: {path: list, line: "{{ item }}"}, loop: [a, b, c, d, d, a]}';
  const { statuses, scripts, read } = await runTasks([task], { list: 'a\nb\nc\n' });
  expect(statuses).toEqual(['ok', 'ok', 'ok', 'changed', 'ok', 'ok']);
  expect(read('list')).toBe('a\nb\nc\nd\n');
  expect(scripts).toBe(3);
});

test.each(['retries: 1, until: true', 'timeout: 600', 'loop_control: {pause: 0}', 'loop_control: {break_when: false}'])(
  'with %s each item looks for itself',
  async (keywords) => {
    expect((await runTasks([`${GONE}, ${keywords}}`])).scripts).toBe(23);
  },
);

test('a lookup runs once, in its own turn, and the item sees what it did', async () => {
  const path = "{{ lookup('pipe', 'echo x >>calls; touch made; echo made') if item == 3 else 'made' }}";
  const task = `{file: {path: "${path}", state: absent}, loop: [1, 2, 3, 4]}`;
  const { statuses, read } = await runTasks([task]);
  expect(statuses).toEqual(['ok', 'ok', 'changed', 'ok']);
  expect(read('calls')).toBe('x\n');
});

test('an answer serves no item with another environment', async () => {
  const task = '{file: {path: $NAME, state: absent}, environment: {NAME: "{{ item }}"}, loop: [a, a, there, a]}';
  expect((await runTasks([task], { there: '' })).statuses).toEqual(['ok', 'ok', 'changed', 'ok']);
});

test.each([
  ['host', `delegate_to: "{{ 'b' if item == 2 else 'a' }}"`],
  ['user', `become_user: "{{ 'b' if item == 2 else 'a' }}"`],
])('the question of an item for another %s does not go along', async (_what, keyword) => {
  // All are one shell here, so an answer that had been fetched would serve.
  const { scripts } = await runTasks([`{file: {path: "gone-{{ item }}", state: absent}, loop: [0, 1, 2], ${keyword}}`]);
  expect(scripts).toBe(3);
});

test('an item that cannot be rendered or has bad arguments fails alone, in its turn', async () => {
  const loop = '[{p: a}, {p: b}, {}, {p: c}, {p: d}, {p: e, s: wrong}, {p: f}]';
  const task = `{file: {path: "{{ item.p }}", state: "{{ item.s | default('absent') }}"}, loop: ${loop}}`;
  expect((await runTasks([task])).statuses).toEqual(['ok', 'ok', 'failed', 'ok', 'ok', 'failed', 'ok']);
});

test('a loop does what its items do as tasks of their own', async () => {
  const item = fc.record({
    path: fc.constantFrom('d', 'd/e', 'd/e/f', 'plain', 'plain/below', 'x', 'y', 'z'),
    state: fc.constantFrom('absent', 'absent', 'absent', 'directory', 'file'),
  });
  const items = fc.array(item, { minLength: 8, maxLength: 16 });
  const files = { plain: '', 'd/e/f': '' };
  await fc.assert(
    fc.asyncProperty(items, async (loop) => {
      const whole = `{file: {path: "{{ item.path }}", state: "{{ item.state }}"}, loop: ${JSON.stringify(loop)}}`;
      const apart = loop.map((args) => JSON.stringify({ file: args, ignore_errors: true }));
      const [looped, unrolled] = await Promise.all([runTasks([whole], files), runTasks(apart, files)]);
      const told = (events) => events.map(({ status, message }) => [status, message]);
      expect(told(looped.of('host.item'))).toEqual(told(unrolled.of('host.finished')));
    }),
    { seed: 19, numRuns: 8 },
  );
});
