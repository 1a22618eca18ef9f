import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, runEngine } from './harness.ts';

const play = (tasks) => project(`- hosts: a\n  gather_facts: false\n  tasks:\n${tasks}`);

test('the run waits for a job that nobody asks about', async () => {
  const directory = play(`    - {file: {path: "{{ playbook_dir }}/made", state: touch}, async: 60, poll: 0}\n`);
  const run = await runEngine(directory);
  expect(run.code).toBe(0);
  expect(existsSync(join(directory, 'made'))).toBe(true);
});

test('Cancel ends a job that the run is waiting for, and the recap is kept', async () => {
  const run = await runEngine(play('    - {wait_for: {timeout: 600}, async: 900, poll: 0}\n'), {
    onEvent(event, people) {
      if (event.type === 'host.finished') setImmediate(() => people.command({ type: 'cancel', by: 'tester' }));
    },
  });
  expect(run.of('run.finished')).toMatchObject([{ status: 'cancelled', body: { recap: { a: { changed: 1 } } } }]);
});

test('a job fails at its time limit', async () => {
  const run = await runEngine(
    play(`    - {wait_for: {timeout: 600}, async: 0.05, poll: 0, register: job}
    - {async_status: {jid: "{{ job.ansible_job_id }}"}, register: seen, until: seen is finished, retries: 200, delay: 0.05}
`),
  );
  expect(run.of('host.finished').at(-1)).toMatchObject({ status: 'failed', message: 'Timeout exceeded' });
});
