import { expect, test } from 'vitest';
import { project, runEngine } from '../engine/harness.ts';

test.each([
  ['on_failed', 1],
  ['never', 0],
])('debugger: %s gets %i warnings, however many tasks inherit it', async (value, count) => {
  const run = await runEngine(
    project(`- {hosts: a, gather_facts: false, debugger: ${value}, tasks: [debug: {}, debug: {}]}`),
  );
  expect(run.of('run.diagnostic').filter(({ diagnostic }) => diagnostic.rule === 'ignored-debugger')).toHaveLength(
    count,
  );
});
