import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { HOSTS, playbook, request } from '../server/playbooks.ts';
import { writeProject } from '../support/project.ts';
import { startServer } from '../support/server.ts';
import { expectWholeLog } from './trace.ts';

const MOUNT = ['--map-root-user', '--mount', 'sh', '-c', 'mount -t tmpfs -o size=8m disk "$0" && echo && exec cat'];
const canMount = spawnSync('unshare', [...MOUNT, '/mnt'], { input: '' }).status === 0;
if (!canMount) process.stderr.write('\nSKIPPED: the test on a full disk, which needs a mount namespace\n\n');

const note = (word) => `shell: echo ${word} >> {{ playbook_dir }}/trace`;

it.skipIf(!canMount)('on a full disk a run stops before its next step, stays readable, and resumes', async () => {
  const folder = writeProject({});
  const holder = spawn('unshare', [...MOUNT, folder], { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(holder.stdout, 'data');
  const disk = `/proc/${holder.pid}/root${folder}`;
  const server = await startServer({
    data: join(folder, 'data'),
    wrapper: ['nsenter', '--target', `${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    files: {
      hosts: HOSTS,
      'site.yml': playbook([note('one'), `shell: cat /dev/zero > ${folder}/filler; true`, note('two')]),
    },
  });
  onTestFinished(async () => (await server.stop(), void holder.stdin.end()));
  const trace = () => readFileSync(join(server.project, 'trace'), 'utf8');

  const id = await server.launch(request('site.yml', { limit: 'web1' }));
  await server.waitFor(id, 'interrupted');
  expect(trace()).toBe('one\n');
  expect((await server.request('GET', `/runs/${id}/log`)).text).toContain('changed: [web1]');
  expect((await server.request('GET', `/runs/${id}/export`)).status).toBe(200);

  rmSync(join(disk, 'filler'));
  await server.post(`/runs/${id}/resume`);
  const { openGates } = await server.waitFor(id, 'waiting');
  await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action: 'continue' });
  await server.waitFor(id, 'succeeded');
  expect(trace()).toBe('one\ntwo\n');
  expectWholeLog(await server.events(id));
});
