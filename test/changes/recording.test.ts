import { once } from 'node:events';
import { appendFileSync, chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { MASK, Masker } from '../../server/masking/masker.ts';
import { maskedPatch } from '../../server/recording/changes/patch.ts';
import { toValue } from '../../server/values/convert.ts';
import { preview } from '../../server/vars/readings.ts';
import { LIMITS } from '../../shared/limits.ts';
import { bySubject } from '../../web/changes/subjects.ts';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';
import { eventually, startServer, writeFiles } from '../support/server.ts';

/** Stands in all that must be kept from viewers. `sealed` is what an admin may have kept. */
const HIDDEN = /zqxv/;

const SITE = `
- hosts: web
  gather_facts: false
  vars: {here: "{{ out }}/{{ inventory_hostname }}"}
  tasks:
    - name: Config
      template: {src: app.j2, dest: "{{ here }}.conf", mode: "0644"}
      register: written
    - assert: {that: "written.diff == []"}
    - name: Pool
      lineinfile: {path: "{{ out }}/pool", line: "{{ inventory_hostname }} v{{ version }}"}
      delegate_to: lb
    - command: "true"
- hosts: web1
  gather_facts: false
  tasks:
    - copy: {content: "zqxv-sealed {{ version }}", dest: "{{ out }}/mode", mode: "0640"}
    - copy: {content: "zqxv-sealed {{ version }}", dest: "{{ out }}/closed/open/file", mode: "0644"}
    - lineinfile: {line: "zqxv-sealed {{ version }}", path: "{{ out }}/link"}
    - copy: {content: "zqxv-sealed {{ version }}", dest: "{{ out }}/door/file2", mode: "0644"}
    - copy: {content: "open {{ version }}", dest: "{{ out }}/was-closed", mode: "0644"}
    - lineinfile: {line: "key zqxv-no-log", regexp: ^key, path: "{{ out }}/mixed", create: true, mode: "0644"}
      no_log: true
    - lineinfile: {line: "key {{ version }}", regexp: ^key, path: "{{ out }}/mixed"}
    - copy: {content: "{{ 'zq' }}xv-no-diff {{ version }}", dest: "{{ out }}/no-diff", mode: "0644"}
      diff: false
    - file: {path: "{{ out }}/tree", state: absent}
    - copy: {src: app.j2, dest: "{{ out }}/tree/", mode: "0644"}
`.replaceAll('"zqxv-sealed', `"{{ 'zq' }}xv-sealed`);

let server;
let out;
let viewer;
const runs = {};

async function run(version, more) {
  const extraVars = { out, version, db_password: `zqxv-password-${version}` };
  return server.waitFor(
    await server.launch({ playbook: 'site.yml', inventory: ['hosts'], extraVars, ...more }),
    'succeeded',
  );
}

const asViewer = async (path) => (await server.request('GET', path, undefined, viewer)).body;
const blame = async (host, name) => (await server.get(`/changes?host=${host}&subject=${out}/${name}`)).changes;
const of = (changes, name) => changes.filter(({ subject }) => subject === `${out}/${name}`);

beforeAll(async () => {
  server = await startServer({
    files: {
      hosts:
        'lb\nalias playhead_host_id=one\n[web]\nweb1 playhead_host_id=one\nweb2\nweb3\n[all:vars]\nansible_connection=local\n',
      'site.yml': SITE,
      'alias.yml': `[{hosts: alias, gather_facts: false, tasks: [{template: {src: app.j2, dest: "{{ out }}/web1.conf"}}]}]`,
      'app.j2': 'listen 80\nversion {{ version }}\nlogin {{ db_password }}\n',
    },
  });
  out = join(server.root, 'out');
  mkdirSync(join(out, 'closed/open'), { recursive: true });
  writeFiles(out, { pool: 'zqxv-of-the-host\n', 'closed/target': '', 'was-closed': 'zqxv-sealed before' });
  for (const [name, mode] of Object.entries({
    '..': 0o755,
    '.': 0o755,
    closed: 0o750,
    pool: 0o644,
    'was-closed': 0o600,
  }))
    chmodSync(join(out, name), mode);
  symlinkSync(join(out, 'closed/target'), join(out, 'link'));
  symlinkSync(join(out, 'closed/open'), join(out, 'door'));
  await server.post('/accounts', { name: 'vera', password: 'a long enough password' });
  await server.request('PUT', '/projects/default/members/vera', { role: 'viewer' });
  const signedIn = await server.request('POST', '/session', { name: 'vera', password: 'a long enough password' });
  viewer = { authorization: '', cookie: signedIn.headers.get('set-cookie').split(';')[0] };

  runs.first = await run(1);
  appendFileSync(join(out, 'web2.conf'), 'debug on\n');
  await server.request('PUT', '/projects/default/change-settings', { keepPrivateDiffs: true });
  runs.second = await run(2);
});
afterAll(() => server.stop());

it('records a masked diff without --diff, and marks what was edited by hand', async () => {
  const { changes, untold } = await asViewer(`/runs/${runs.second.id}/changes`);
  expect(of(changes, 'web2.conf')).toMatchObject([{ task: 'Config', hosts: ['web2'], among: 3, outside: true }]);
  expect(of(changes, 'web2.conf')[0].diff).toBe(
    `@@ -1,4 +1,3 @@\n listen 80\n-version 1\n-login ${MASK} (old)\n-debug on\n+version 2\n+login ${MASK}\n`,
  );
  // Neither hosts that edit one file side by side nor a removed folder pass for an edit by hand.
  expect(changes.filter(({ outside }) => outside)).toHaveLength(1);
  expect(untold).toMatchObject([{ action: 'command', hosts: ['web1', 'web2', 'web3'] }]);
  expect((await server.request('GET', `/runs/${runs.second.id}/log`)).text).not.toContain('version 2');
});

it('leaves out the text of private and hidden files, or seals it for admins', async () => {
  const withheld = ({ changes }) =>
    changes.flatMap(({ subject, withheld: why }) => (why ? [`${subject.slice(out.length + 1)} ${why}`] : []));
  const first = await server.get(`/runs/${runs.first.id}/changes`);
  expect(withheld(first)).toEqual([
    ...['mode', 'closed/open/file', 'closed/target', 'door/file2', 'was-closed'].map((name) => `${name} private`),
    ...['mixed no-log', 'mixed concealed', 'no-diff no-diff'],
  ]);
  const second = `/runs/${runs.second.id}`;
  expect(of((await server.get(`${second}/changes`)).changes, 'mode')).toMatchObject([
    { sealed: true, diff: expect.stringContaining('+zqxv-sealed 2') },
  ]);
  const stored = readdirSync(server.data).filter((name) => name.startsWith('playhead.db'));
  const seen = [
    JSON.stringify([first, await asViewer(`${second}/changes`), await asViewer('/changes?host=web1')]),
    gunzipSync((await server.request('GET', `${second}/export`)).bytes).toString(),
    (await runCli(server.project, ['blame', 'web1', '--diff'], { env: server.env })).stdout,
    ...stored.map((name) => readFileSync(join(server.data, name), 'latin1')),
  ];
  expect(seen[2]).toContain('+version 2');
  expect(seen.flatMap((text) => text.match(new RegExp(`.{0,40}${HIDDEN.source}.{0,20}`, 'g')) ?? [])).toEqual([]);
});

it('blames by identity, and keeps a delegated step in the history of both hosts', async () => {
  expect(await blame('web2', 'web2.conf')).toMatchObject([
    { run: runs.second.id, by: 'admin', outside: false },
    { run: null, outside: true, noticedBy: runs.second.id },
    { run: runs.first.id, action: 'created', outside: false },
  ]);
  expect(await blame('lb', 'pool')).toHaveLength(6);
  expect(await blame('web3', 'pool')).toMatchObject([
    { host: 'web3', on: 'lb', diff: expect.stringContaining('+web3 v2') },
    { host: 'web3', on: 'lb' },
  ]);
  const page = await server.get(`/changes?host=lb&limit=4`);
  expect((await server.get(`/changes?host=lb&limit=4&cursor=${page.next}`)).changes).toHaveLength(2);

  await server.request('DELETE', '/projects/default/members/vera');
  expect(await asViewer('/changes?host=web2')).toEqual({ changes: [] });
});

it('tells of drift, and of an edit that a check run comes upon', async () => {
  const args = ['run', 'alias.yml', '-i', 'hosts', '-e', `out=${out} version=2 db_password=zqxv-password-2`];
  const cli = (...more) => runCli(server.project, [...args, ...more], { env: server.env });
  const hook = createServer(
    (request, response) => void json(request).then((body) => (told.push(body), response.end())),
  );
  const told = [];
  await once(hook.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hook.close());
  const url = `http://127.0.0.1:${hook.address().port}`;
  await server.post('/receivers', { name: 'drift', kind: 'webhook', url, occasions: ['run.drifted'] });
  appendFileSync(join(out, 'web1.conf'), 'debug on\n');
  expect(await cli('--check', '--fail-on-drift')).toMatchObject({ code: 6, stderr: expect.stringContaining('alias') });
  const [checked] = (await server.get('/runs')).runs;
  expect(checked).toMatchObject({ status: 'succeeded', drift: 1 });
  expect(await eventually(() => told[0])).toMatchObject({ type: 'run.drifted', run: { id: checked.id, drift: 1 } });
  expect(runs.second.drift).toBeUndefined();
  expect(await blame('web1', 'web1.conf')).toMatchObject([
    { outside: true, noticedBy: checked.id, host: 'alias' },
    { run: runs.second.id },
    { run: runs.first.id },
  ]);
  expect((await cli('--fail-on-drift')).code).toBe(2);
});

it('goes into an export, and with its run', async () => {
  const path = `/runs/${runs.second.id}`;
  const { id } = await server.post('/imports', (await server.request('GET', `${path}/export`)).bytes);
  await server.request('DELETE', path);
  expect(of((await server.get(`/runs/${id}/changes`)).changes, 'web2.conf')).toMatchObject([{ outside: true }]);
  expect(await blame('web2', 'web2.conf')).toMatchObject([{ run: runs.first.id }]);
});

it('takes no change by way of a link for an edit by hand', async () => {
  const site = `
- hosts: web1
  gather_facts: false
  tasks:
    - copy: {content: "a {{ version }}\\n", dest: "{{ out }}/release/conf"}
    - lineinfile: {line: "b {{ version }}", path: "{{ out }}/current/conf"}
    - lineinfile: {line: "c {{ version }}", path: "{{ out }}/current/conf"}`;
  writeFiles(server.project, { 'linked.yml': site });
  mkdirSync(join(out, 'release'));
  symlinkSync('release', join(out, 'current'));
  const marked = async (version) => {
    const { changes } = await server.get(`/runs/${(await run(version, { playbook: 'linked.yml' })).id}/changes`);
    return changes.flatMap(({ subject, outside }) => (outside ? subject.slice(out.length + 1) : []));
  };
  expect([await marked(1), await marked(2)]).toEqual([[], []]);
  appendFileSync(join(out, 'release/conf'), 'by hand\n');
  expect(await marked(3)).toContain('release/conf');
});

it('groups hosts by their edit, also where that is masked or left out', async () => {
  const site = `
- hosts: web
  gather_facts: false
  vars: {db_password: "zqxv-{{ 'odd' if inventory_hostname == 'web3' else 'usual' }}-one"}
  tasks:
    - {shell: "echo {{ inventory_hostname }} | tee open >own && chmod 644 open && chmod 600 own", args: {chdir: "{{ out }}"}}
    - {lineinfile: {path: "{{ out }}/open", line: "password = {{ db_password }}"}, name: Masked}
    - {lineinfile: {path: "{{ out }}/own", line: same}, name: Private}
  serial: 1`;
  writeFiles(server.project, { 'grouped.yml': site });
  const { id } = await run(1, { playbook: 'grouped.yml', extraVars: { out } });
  const { changes } = await server.get(`/runs/${id}/changes`);
  expect(changes.map(({ task, hosts }) => `${task} ${hosts}`)).toEqual([
    'Masked web1,web2',
    'Private web1,web2,web3',
    'Masked web3',
  ]);
  expect(bySubject(changes)[0].variants.map(({ unseen }) => unseen)).toEqual([false, true]);
});

it.runIf(process.platform === 'linux')(
  'lists what a failed step may have done, but no file that it left alone',
  async () => {
    const site = `
- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - {copy: {content: new, dest: "{{ out }}/refused", validate: "false %s"}, name: Refused}
    - sysctl: {name: no.such.key, value: 1, sysctl_file: "{{ out }}/sysctl.conf"}
      environment: {PATH: "{{ out }}/bin:{{ lookup('env', 'PATH') }}"}
      name: Reloaded`;
    writeFiles(server.project, { 'failing.yml': site });
    writeFiles(out, { 'bin/sysctl': '#!/bin/sh\nexit 1\n', 'sysctl.conf': '' });
    chmodSync(join(out, 'bin/sysctl'), 0o755);
    const { changes } = await server.get(`/runs/${(await run(1, { playbook: 'failing.yml' })).id}/changes`);
    expect(readFileSync(join(out, 'sysctl.conf'), 'utf8')).toBe('no.such.key=1\n');
    expect(changes.map(({ task, kind, partial }) => [task, kind, partial])).toEqual([
      ['Reloaded', 'path', true],
      ['Reloaded', 'setting', true],
    ]);
  },
);

it('bounds a diff, also of texts that have nothing in common', () => {
  const text = (word) => `same\n${Array.from({ length: 5000 }, (_, line) => `${word} ${line}\n`).join('')}same\n`;
  const { diff, cut } = maskedPatch(new Masker(), text('old'), text('new'), 3);
  expect([cut, diff.length <= LIMITS.diffCharacters + 1]).toEqual([true, true]);
  expect(diff).toMatch(/^@@ -2,5000 \+2,5000 @@\n-old 0\n/);
});

it('picks out the host that is unlike the others', () => {
  const change = (subject, among, ...hosts) => ({ task: subject, kind: 'path', subject, among, hosts });
  const subjects = bySubject([change('a', 3, 'x'), change('a', 3, 'y', 'z'), change('b', 3, 'x'), change('c', 2, 'x')]);
  expect(subjects.map(({ variants }) => variants.map(({ hosts, odd }) => `${hosts} ${odd}`))).toEqual([
    ['y,z false', 'x true'],
    ['x true'],
    ['x false'],
  ]);
});

it('logs no checksum by which a password in a diff could be tried out, and shreds nothing for its register', async () => {
  const site = `
- hosts: localhost
  gather_facts: false
  vars: {db_password: zqxv-weak}
  tasks:
    - copy: {content: "login {{ db_password }}", dest: secret}
      register: written
    - assert: {that: written.checksum | length == 40}
    - copy: {content: open, dest: open}
    - {command: "ls -d /", register: found_password}
    - {command: "true", when: found_password.rc == 0}
    - command: ls -d /usr/bin`;
  const { code, stdout } = await runCli(writeProject({ 'site.yml': site }), ['run', 'site.yml', '-v']);
  expect([code, stdout.match(/"checksum"/g).length]).toEqual([0, 1]);
  expect(stdout).toContain('"cmd": ["ls", "-d", "/usr/bin"]');
});

it("keeps the file that a registered diff holds out of a later task's variables", () => {
  const result = { changed: false, diff: [{ before: 'password = old-one', after: 'password = old-one' }] };
  expect(preview(toValue({ results: [result] }))).toMatch(/^{"results": \[{"changed": False, "diff": [^[]*}\]}$/);
  expect(preview(toValue({ diff: ['a'] }))).toBe('{"diff": ["a"]}');
});
