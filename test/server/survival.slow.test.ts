import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { runnerPid } from '../../server/store/runner-identity.ts';
import { findRun } from '../../server/store/runs.ts';
import { openStore } from '../../server/store/store.ts';
import { CLI, eventually, startServer, writeFiles } from '../support/server.ts';
import { FILES, playbook, readTrace, request } from './playbooks.ts';

const EACH_ONCE = ['after db1', 'after web1', 'after web2', 'before db1', 'before web1', 'before web2'];
const VAULT = { label: 'default', password: 'open sesame' };

let server;
let store;
beforeAll(async () => {
  server = await startServer({
    args: ['--max-runs', '1'],
    files: {
      ...FILES,
      'blocked.yml': playbook(['shell: until test -e {{ playbook_dir }}/go-{{ trace }}; do sleep 0.05; done']),
      'secret.yml': encrypt('word: kept-in-the-vault\n', VAULT),
      'vault.yml': playbook(
        ['set_fact: {copy: "{{ word }}"}', 'pause:', 'debug: {var: copy}'],
        '  vars_files: [secret.yml]\n',
      ),
    },
  });
  store = await openStore({ folder: server.data });
});
afterAll(async () => {
  await store?.close();
  await server?.stop();
});

const launch = (name, trace) => server.launch(request(name, { extraVars: { trace } }));
const signalRunner = async (id, signal) => process.kill(runnerPid((await findRun(store.db, id)).runner), signal);
const playhead = (args, options) =>
  spawnSync(process.execPath, [CLI, ...args], { env: server.env, cwd: server.project, encoding: 'utf8', ...options });

async function answer(id) {
  const { openGates } = await server.get(`/runs/${id}`);
  await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action: 'continue' });
}

async function interruptAtGate(id) {
  await server.waitFor(id, 'waiting');
  await signalRunner(id, 'SIGKILL');
  await server.waitFor(id, 'interrupted');
  return id;
}

describe('when the server dies', () => {
  it('a run goes on, and the queue is taken up in order', async () => {
    const waiting = await launch('gate.yml', 'restart');
    await server.waitFor(waiting, 'waiting');
    const working = await launch('blocked.yml', 'restart');
    await server.waitFor(working, 'running');
    const [queued, dropped] = [await launch('hello.yml'), await launch('hello.yml')];
    const withPassword = await server.launch(request('hello.yml', { becomePassword: 'not-kept' }));
    await server.post(`/runs/${dropped}/cancel`);
    await server.restart();

    const statuses = [waiting, working, queued, dropped, withPassword].map((id) => server.get(`/runs/${id}`));
    const expected = ['waiting', 'running', 'queued', 'cancelled', 'interrupted'];
    expect((await Promise.all(statuses)).map((run) => run.status)).toEqual(expected);
    writeFiles(server.project, { 'go-restart': '' });
    await answer(waiting);
    for (const id of [waiting, working, queued]) await server.waitFor(id, 'succeeded');
    expect(readTrace(server, 'restart')).toEqual(EACH_ONCE);
    await server.post(`/runs/${withPassword}/cancel`);
    await server.waitFor(withPassword, 'cancelled');
  });
});

describe('when the runner dies', () => {
  it('the run is interrupted, refuses a changed source, keeps its gate, and resumes once', async () => {
    const id = await interruptAtGate(await launch('gate.yml', 'resume'));
    writeFiles(server.project, { 'gate.yml': `${FILES['gate.yml']}# edited\n` });
    const refused = await server.request('POST', `/runs/${id}/resume`);
    expect([refused.status, refused.body.error]).toEqual([409, expect.stringContaining('gate.yml')]);
    writeFiles(server.project, { 'gate.yml': FILES['gate.yml'] });

    await answer(id);
    const replies = await Promise.all([1, 2].map(() => server.request('POST', `/runs/${id}/resume`)));
    expect(replies.map((reply) => reply.status).sort()).toEqual([200, 409]);
    expect((await server.waitFor(id, 'succeeded')).counts).toMatchObject({ changed: 6, ok: 6 });
    expect(readTrace(server, 'resume')).toEqual(EACH_ONCE);
    const story = (await server.events(id)).map((event) => event.type).filter((type) => /^(run|gate)/.test(type));
    expect(story.join(' ')).toBe(
      'run.started gate.opened run.interrupted run.resumed gate.answered gate.closed run.finished',
    );
  });

  it('a resume asks for the Vault password again, and still masks what it decrypted', async () => {
    const id = await interruptAtGate(await server.launch(request('vault.yml', { vaultPassword: VAULT.password })));
    for (const secrets of [{}, { vaultPassword: 'mistyped' }]) {
      const { status, body } = await server.request('POST', `/runs/${id}/resume`, secrets);
      expect([status, body.needs]).toEqual([422, ['vaultPassword']]);
    }
    await answer(id);
    const resumed = playhead(['resume', id], { input: `${VAULT.password}\n` });
    expect([resumed.status, resumed.stdout]).toEqual([0, expect.stringContaining('kept-in-the-vault')]);
    expect((await server.request('GET', `/runs/${id}/log`)).text).toContain('"copy": "********"');
  });

  it('Cancel ends a runner that does not answer', async () => {
    const id = await launch('gate.yml', 'frozen');
    await server.waitFor(id, 'waiting');
    await signalRunner(id, 'SIGSTOP');
    await server.post(`/runs/${id}/cancel`);
    expect(await server.waitFor(id)).toMatchObject({ status: 'cancelled', openGates: [] });
    // It can be continued.
    expect(await store.db.selectFrom('journal').select('run').where('run', '=', id).execute()).not.toEqual([]);
  });
});

describe('a terminal run', () => {
  it('shows in the dashboard, is answered there, and can be backed up while it waits', async () => {
    const args = [CLI, 'run', '-i', 'hosts', 'gate.yml', '-e', 'trace=terminal', '--gates=wait'];
    const exit = once(spawn(process.execPath, args, { env: server.env, cwd: server.project, stdio: 'ignore' }), 'exit');
    const { run: id } = await eventually(async () => (await server.get('/gates')).gates[0]);
    const folder = join(server.root, 'backup');
    expect(playhead(['backup', folder]).status).toBe(0);
    expect(playhead(['backup', folder]).stderr).toContain('is not empty');
    await answer(id);
    expect((await exit)[0]).toBe(0);
    expect(await server.get(`/runs/${id}`)).toMatchObject({ status: 'succeeded', origin: 'terminal' });

    const copy = await openStore({ folder });
    expect(await findRun(copy.db, id)).toMatchObject({ status: 'waiting' });
    await copy.close();
  });

  it('warns and runs where the data folder cannot be written', () => {
    const env = { ...server.env, PLAYHEAD_DATA: join(server.project, 'hosts', 'data') };
    const { status, stderr } = playhead(['run', '-i', 'hosts', 'gate.yml', '-e', 'trace=unrecorded'], { env });
    expect([status, stderr]).toEqual([0, expect.stringContaining('This run is not recorded')]);
    expect(readTrace(server, 'unrecorded')).toEqual(EACH_ONCE);
  });

  it('stops before its next step when the store cannot grow, and can be resumed', async () => {
    const tasks = [`debug: {msg: "{{ 'x' * 900000 }}"}`, 'shell: echo ran >> {{ playbook_dir }}/after-full'];
    writeFiles(server.project, { 'full.yml': playbook(tasks) });
    const env = { ...server.env, PLAYHEAD_DATA: join(server.root, 'small') };
    // A limit on the size of files stands in for the end of the disk.
    const command = ['-c', 'ulimit -f 1500; exec "$@"', 'sh', process.execPath, CLI, 'run', '-i', 'hosts', 'full.yml'];
    const stopped = spawnSync('sh', command, { env, cwd: server.project, encoding: 'utf8', maxBuffer: 1e8 });
    expect([stopped.status, stopped.stderr]).toEqual([1, expect.stringContaining('could not be recorded')]);
    expect(existsSync(join(server.project, 'after-full'))).toBe(false);

    const [id] = playhead(['resume'], { env }).stdout.split(' ');
    expect(playhead(['resume', id], { env, maxBuffer: 1e8 }).status).toBe(0);
    expect(readFileSync(join(server.project, 'after-full'), 'utf8')).toBe('ran\nran\nran\n');
  });
});
