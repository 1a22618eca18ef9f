import { expect, test } from 'vitest';
import { project, runEngine } from './harness.ts';

test('--start-at-task starts at the first match that would run, also in the middle of a block', async () => {
  const directory = project(`- hosts: a
  gather_facts: false
  tasks:
    - block: [{name: Before, debug: {}}]
      rescue: [{name: Start in rescue, debug: {}}]
    - {name: Start by tag, debug: {}, tags: never}
    - block: [{name: Between, debug: {}}, {name: Start, debug: {}}, {name: After, debug: {}}]
`);
  const run = await runEngine(directory, { launch: { startAtTask: 'Start*' } });
  expect(run.lines).toEqual(['Start: a ok', 'After: a ok']);
});
