import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { startServer } from '../support/server.ts';
import { HOSTS, playbook, request } from './playbooks.ts';

const SECRETS = {
  vaultPassword: 'canary-vault-password',
  becomePassword: 'canary-become',
  vaulted: 'canary-"vaulted"/value',
  typed: 'canary-typed',
  variable: 'canary-variable',
  inventory: 'canary-inventory',
  file: 'canary-file',
  token: 'canary-admin-token',
};

const TASKS = [
  'debug: {msg: "{{ word }} {{ word | b64encode }} {{ word | urlencode }} {{ word | to_json }} {{ db_password }}"}',
  '{name: "Named {{ word }}", debug: {var: item}, loop: ["{{ word }}"]}',
  'copy: {content: "{{ word }}", dest: "{{ playbook_dir }}/out-{{ inventory_hostname }}"}',
  'shell: head -c 9 out-{{ inventory_hostname }}; sleep 0.4; tail -c +10 out-{{ inventory_hostname }}; env',
  `{set_fact: {key: "{{ lookup('file', 'key.txt') }}"}, no_log: true}`,
  '{pause: {prompt: Password, echo: false}, register: typed}',
  'debug: {var: typed}',
  'pause:',
];

it('stores and serves no secret, while the run is live or afterwards', async () => {
  const { vaultPassword, becomePassword } = SECRETS;
  const server = await startServer({
    env: { PLAYHEAD_ADMIN_TOKEN: SECRETS.token },
    files: {
      hosts: `${HOSTS}ansible_ssh_pass=${SECRETS.inventory}\nsite=here\n`,
      'key.txt': SECRETS.file,
      'secret.yml': encrypt(`word: '${SECRETS.vaulted}'\n`, { label: 'default', password: vaultPassword }),
      'site.yml': playbook(['debug: {var: site}', ...TASKS], '  vars_files: [secret.yml]\n'),
    },
  });
  onTestFinished(() => server.stop());
  const extraVars = { db_password: SECRETS.variable };
  const id = await server.launch(request('site.yml', { vaultPassword, becomePassword, extraVars, diff: true }));

  async function leaks() {
    const seen = { output: server.output };
    const { paths } = await server.get(`/runs/${id}/sources`);
    const sources = paths.map((path) => `/source?path=${encodeURIComponent(path)}`);
    for (const path of ['', '/events', '/snapshot', '/outcomes', '/log?verbosity=3', '/junit', ...sources]) {
      seen[path] = (await server.request('GET', `/runs/${id}${path}`)).text;
    }
    seen.export = gunzipSync((await server.request('GET', `/runs/${id}/export`)).bytes).toString();
    expect(seen.export).toContain('ansible_ssh_pass=********');
    expect(seen.export).toContain('Named ********');
    for (const name of readdirSync(server.data)) seen[name] = readFileSync(join(server.data, name), 'latin1');
    const base64 = Buffer.from('canary').toString('base64');
    return Object.entries(seen).flatMap(([where, text]) =>
      [...text.matchAll(new RegExp(`.{0,40}(?:canary|aulted|${base64}).{0,20}`, 'g'))].map(([found]) => `${where}: ${found}`),
    );
  }

  const [hidden] = (await server.waitFor(id, 'waiting')).openGates;
  await server.post(`/runs/${id}/gates/${hidden.id}`, { action: 'continue', input: SECRETS.typed });
  const [last] = (await server.waitFor(id, 'waiting')).openGates;
  expect(await leaks()).toEqual([]);
  await server.post(`/runs/${id}/gates/${last.id}`, { action: 'continue' });
  expect(await server.waitFor(id)).toMatchObject({ status: 'succeeded', relaunchable: false });
  expect(await leaks()).toEqual([]);
});
