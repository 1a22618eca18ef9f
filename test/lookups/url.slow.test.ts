import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import type { Value } from '../../server/values/model.ts';
import { lacks } from '../support/programs.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

vi.mock('../../server/config/built-program.ts', () => ({
  builtProgram: (name) => join(import.meta.dirname, '../../dist', name),
}));

describe.skipIf(lacks('openssl'))('the url lookup', () => {
  const at = { folder: '', pem: '', socket: '', first: '', second: '', secure: '' };

  function get(url: string, options = '', variables = ''): Value {
    return realTemplar().evaluate(`query('url', '${url}', ${options})`, scopeOf(variables));
  }

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'playhead-url-'));
    const [pem, socket] = [join(folder, 'server.pem'), join(folder, 'socket')];
    const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout -';
    writeFileSync(pem, execFileSync('openssl', request.split(' '), { stdio: 'pipe' }));
    const worker = new Worker(join(import.meta.dirname, 'web-servers.js'), { workerData: { pem, socket } });
    const [ports] = (await once(worker, 'message')) as [number[]];
    const [first, second, secure] = ports.map((port, index) => `http${index === 2 ? 's' : ''}://127.0.0.1:${port}`);
    Object.assign(at, { folder, pem, socket, first, second, secure });
    return async () => {
      await worker.terminate();
      rmSync(folder, { recursive: true });
    };
  });

  beforeEach(() => {
    for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) vi.stubEnv(name, '');
    vi.stubEnv('NETRC', join(at.folder, 'netrc'));
    return vi.unstubAllEnvs;
  });

  test('gives lines, or the whole text', () => {
    expect(get(`${at.first}/lines`)).toEqual(['a', 'b']);
    expect(get('http://127.0.0.1/lines', `split_lines=false, unix_socket='${at.socket}'`)).toEqual(['a\r\nb\n']);
  });

  test('fails on an error status and on silence', () => {
    expect(() => get(`${at.first}/absent`)).toThrow('HTTP status 404');
    expect(() => get(`${at.first}/silent`, 'timeout=0.1')).toThrow('timed out');
  });

  test('takes options from variables', () => {
    expect(get(`${at.first}/header?user-agent`, '', 'ansible_lookup_url_agent: mine')).toEqual(['mine']);
  });

  test('follows redirects unless told not to, without the headers that must stay', () => {
    const url = `${at.first}/to?/header?x-token`;
    expect(get(url, "headers={'X-Token': 1}")).toEqual(['1']);
    expect(get(url, "headers={'X-Token': 1}, unredirected_headers=['x-token']")).toEqual(['absent']);
    expect(() => get(url, "follow_redirects='none'")).toThrow('HTTP status 302');
  });

  test('logs in when asked, and never on another server', () => {
    expect(get(`${at.first}/private`, "username='ann', password='pw'")).toEqual(['in']);
    const forced = "username='ann', password='pw', force_basic_auth=true";
    expect(get(`${at.first}/to?${at.second}/header?authorization`, forced)).toEqual(['absent']);
  });

  test('keeps its own headers for signing in, and cookies, to the server that they are for', () => {
    const own = "headers={'Authorization': 'Bearer t'}";
    expect(get(`${at.first}/to?/header?authorization`, own)).toEqual(['Bearer t']);
    expect(get(`${at.first}/to?${at.second}/header?authorization`, own)).toEqual(['absent']);
    expect(get(`${at.first}/to?/header?cookie`)).toEqual(['visit=1']);
    expect(get(`${at.first}/to?${at.second}/header?cookie`)).toEqual(['absent']);
    const staying = "username='ann', password='pw', force_basic_auth=true, unredirected_headers=['Authorization']";
    expect(get(`${at.first}/to?/header?authorization`, staying)).toEqual(['absent']);
  });

  test('unpacks what the server has compressed', () => {
    expect(get(`${at.first}/packed`)).toEqual(['a']);
  });

  test('finds a login in netrc', () => {
    vi.stubEnv('NETRC', join(at.folder, 'logins'));
    writeFileSync(
      join(at.folder, 'logins'),
      'machine other login x password y\nmachine 127.0.0.1\n login ann\n password pw\n',
    );
    expect(get(`${at.first}/header?authorization`)).toEqual([`Basic ${btoa('ann:pw')}`]);
  });

  test('checks certificates', () => {
    expect(() => get(`${at.secure}/lines`)).toThrow('self-signed certificate');
    expect(get(`${at.secure}/lines`, `ca_path='${at.pem}'`)).toEqual(['a', 'b']);
    expect(get(`${at.secure}/lines`, 'validate_certs=false')).toEqual(['a', 'b']);
  });

  test('goes through the proxy of the environment', () => {
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, at.second);
    expect(get(`${at.first}/lines`)).toEqual([`proxied ${at.first}/lines`]);
    expect(get(`${at.secure}/lines`, `ca_path='${at.pem}'`)).toEqual(['a', 'b']);
    vi.stubEnv('no_proxy', 'example.test, 127.0.0.1');
    expect(get(`${at.first}/lines`)).toEqual(['a', 'b']);
  });
});
