import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';

it.each([
  ['a template takes out of its dict', '2.20', "taken.pop('api_token')"],
  ['stands beside an undefined value in hostvars', '2.16', 'hostvars.localhost.partly.api_token'],
])('a computed secret is not stored that %s', async (_, version, expression) => {
  const directory = writeProject({
    'group_vars/all.yml': `
taken: {api_token: "{{ 'canary' ~ '-taken-99' }}"}
partly: {api_token: "{{ 'canary' ~ '-partly-99' }}", owner: "{{ absent }}"}`,
    'site.yml': `- {hosts: localhost, gather_facts: false, tasks: [debug: {msg: "said {{ ${expression} }}"}]}`,
  });
  const env = { PLAYHEAD_ANSIBLE_VERSION: version };
  const { code, stdout, stderr } = await runCli(directory, ['run', 'site.yml'], { env });
  expect(code, stdout + stderr).toBe(0);
  const stored = readFileSync(join(directory, '.data', 'playhead.db'), 'latin1');
  expect(stored).toContain('said ********');
  expect(stored).not.toMatch(/canary-\w/);
});
