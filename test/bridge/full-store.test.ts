import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ANSIBLE_PYTHON } from '../support/ansible.ts';
import { CLI } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { WITH_ANSIBLE } from './project.ts';

test.skipIf(lacks('Ansible', ANSIBLE_PYTHON))('a store that fills up after a bridged task gives a plain error', () => {
  const cwd = writeProject({
    'site.yml': `- hosts: localhost
  gather_facts: false
  tasks:
    - quiet:
    - debug: {msg: "{{ 'x' * 900000 }}"}
    - command: "true"
`,
    'library/quiet.py': 'from ansible.module_utils.basic import AnsibleModule\nAnsibleModule({}).exit_json()\n',
  });
  // A limit on the size of files stands in for the end of the disk.
  const command = ['-c', 'ulimit -f 1500; exec "$@"', 'sh', process.execPath, CLI, 'run', 'site.yml'];
  const env = { ...process.env, ...WITH_ANSIBLE, PLAYHEAD_DATA: join(cwd, '.data') };
  const { status, stdout, stderr } = spawnSync('sh', command, { cwd, env, encoding: 'utf8', maxBuffer: 1e8 });
  expect(stdout).toContain('ok: [localhost]');
  expect([status, stderr]).toEqual([1, expect.stringContaining('could not be recorded')]);
  expect(stderr).not.toMatch(/^ +at /m);
});
