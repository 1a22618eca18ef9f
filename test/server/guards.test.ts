import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { io } from 'socket.io-client';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CONTRACTS } from '../../shared/api/routes.ts';
import { LIMITS } from '../../shared/limits.ts';
import { CLI, startServer, writeFiles } from '../support/server.ts';
import { FILES, HOSTS, request } from './playbooks.ts';

let server;
beforeAll(async () => {
  server = await startServer({ files: { ...FILES, 'linked/hosts': HOSTS }, env: { PLAYHEAD_ADMIN_TOKEN: '' } });
  writeFiles(server.root, { 'outside/site.yml': FILES['hello.yml'], 'outside/hosts': HOSTS });
  symlinkSync('../outside', join(server.project, 'door'));
  symlinkSync('../../outside/hosts', join(server.project, 'linked/more'));
});
afterAll(() => server?.stop());

async function signIn(path = '/') {
  const response = await fetch(`${server.url}${path}?token=${server.token}`, { redirect: 'manual' });
  return { response, cookie: response.headers.get('set-cookie').split(';')[0] };
}

function connects(options) {
  const socket = io(server.url, { transports: ['websocket'], reconnection: false, forceNew: true, ...options });
  return new Promise((resolve) => {
    socket.on('connect', () => resolve(true)).on('connect_error', () => resolve(false));
  }).finally(() => socket.close());
}

describe('signing in', () => {
  it('is needed for every route but the health check and signing in itself', async () => {
    for (const key of Object.keys(CONTRACTS)) {
      if (['POST /session', 'DELETE /session', 'GET /sign-in', 'POST /sign-in'].includes(key)) continue;
      const [method, path] = key.split(' ');
      for (const authorization of ['', 'Bearer wrong']) {
        expect([key, (await server.request(method, path, undefined, { authorization })).status]).toEqual([key, 401]);
      }
    }
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  });

  it('by the printed link sets a cookie, drops the token, and lasts through a restart', async () => {
    expect(server.output).toContain(`http://127.0.0.1:${server.port}/?token=${server.token}`);
    const { response, cookie } = await signIn();
    expect(response.headers.get('location')).toBe('/');
    expect(response.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    expect(cookie).not.toContain(server.token);
    await server.restart();
    const session = await server.request('GET', '/session', undefined, { authorization: '', cookie });
    expect(session.body).toMatchObject({ name: 'admin', role: 'admin' });
    const wrong = await fetch(`${server.url}/?token=wrong`, { redirect: 'manual' });
    expect(wrong.headers.get('set-cookie')).toBeNull();
    expect((await signIn('//other.invalid/')).response.headers.get('location')).toBe('/other.invalid/');
  });

  it('by the printed link is audited, and ends by signing out', async () => {
    const [{ cookie }, other] = [await signIn(), await signIn()];
    const status = async (method, cookie) =>
      (await server.request(method, '/session', undefined, { authorization: '', cookie })).status;
    expect([await status('DELETE', cookie), await status('GET', cookie), await status('GET', other.cookie)]).toEqual([
      200, 401, 200,
    ]);
    const { entries } = await server.get('/audit?limit=2');
    expect(entries.map(({ action }) => action)).toEqual(['signed out', "signed in with the server's token"]);
  });

  it('does not serve a page of another origin', async () => {
    const { cookie } = await signIn();
    const cancel = (headers) =>
      server.request('POST', '/runs/none/cancel', {}, { authorization: '', cookie, ...headers });
    expect((await cancel({ origin: server.url })).status).toBe(404);
    for (const origin of ['http://other.invalid', 'http://127.0.0.1:1', 'null']) {
      expect((await cancel({ origin })).status).toBe(403);
      expect(await connects({ extraHeaders: { cookie, origin } })).toBe(false);
    }
    expect(await connects({ extraHeaders: { cookie, origin: server.url } })).toBe(true);
    expect(await connects({ auth: { token: 'wrong' } })).toBe(false);
    expect(await connects({})).toBe(false);
  });
});

describe('a launch', () => {
  it.each([
    [{ playbook: '../outside/site.yml' }, /outside the project/],
    [{ playbook: 'door/site.yml' }, /outside the project/],
    [{ playbook: 'missing.yml' }, /has no playbook missing.yml/],
    [{ playbook: 'linked' }, /is not a file/],
    [{ playbook: 'hello.yml\0' }, /NUL/],
    [{ inventory: ['door'] }, /outside the project/],
    [{ inventory: ['linked'] }, /link linked\/more is outside/],
    [{ inventory: ['web9,'] }, /has no inventory/],
    [{ limit: [] }, /names no host/],
    [{ limit: ' , ' }, /names no host/],
    [{ limit: '@hosts' }, /cannot name a file/],
    [{ limit: 'web1, @hosts' }, /cannot name a file/],
    [{ extraVars: { ansible_host: 'x' } }, /ansible_host cannot be set/],
    [{ extraVars: 'a=1' }, /extraVars/],
    [{ sshCommonArgs: '-v' }, /sshCommonArgs/],
    [{ extraVars: { deep: JSON.parse('['.repeat(300) + ']'.repeat(300)) } }, /nested deeper/],
  ])('is refused, case %#', async (change, reason) => {
    for (const path of ['/runs', '/project/preview']) {
      const { status, body } = await server.request('POST', path, request('hello.yml', change));
      expect([status, body.error]).toEqual([400, expect.stringMatching(reason)]);
    }
    expect((await server.get('/runs')).runs).toEqual([]);
  });

  it('names the size limit', async () => {
    const { status, body } = await server.request('POST', '/runs', { limit: 'x'.repeat(LIMITS.requestBytes) });
    expect([status, body.error]).toEqual([413, expect.stringContaining(`${LIMITS.requestBytes}`)]);
  });
});

describe('playhead serve', () => {
  it('keeps its data private', () => {
    expect(statSync(server.data).mode & 0o777).toBe(0o700);
    const modes = readdirSync(server.data).map((name) => statSync(join(server.data, name)).mode & 0o777);
    expect(new Set(modes)).toEqual(new Set([0o600]));
    expect(readFileSync(join(server.data, 'token'), 'utf8').trim()).toBe(server.token);
  });

  it('names a port that is in use', () => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'serve', '--port', server.port], { env: server.env });
    expect([status, `${stderr}`]).toEqual([
      1,
      expect.stringContaining(`Port ${server.port} on 127.0.0.1 is already in use`),
    ]);
  });

  it('takes the last project, from where npm was called', () => {
    const env = { ...server.env, npm_lifecycle_event: 'start', INIT_CWD: server.root };
    const { stderr } = spawnSync(process.execPath, [CLI, 'serve', '--project', 'examples', '--project', 'mine'], {
      env,
    });
    expect(`${stderr}`).toContain(`${server.root}/mine is not a folder`);
  });
});

it('refuses a NUL in a path, which PostgreSQL would fail on', async () => {
  const { status, body } = await server.request('GET', '/hosts/web%00/runs');
  expect([status, body.error]).toEqual([400, 'The request is not valid. host: It holds a NUL character.']);
});
