import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { userInfo } from 'node:os';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { ansibleVersion } from '../../server/config/versions.ts';
import { fileModuleTests } from '../support/file-behaviour.ts';
import { testHosts } from '../support/hosts.ts';
import { runModule } from '../support/modules.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { startProxy } from '../support/proxy.ts';
import { startSshd } from '../support/sshd.ts';

const hosts = testHosts();
afterAll(() => hosts.close());

describe('the file modules', () => {
  fileModuleTests((request) => hosts.open({ ansible_connection: 'local' }, request));
});

test.skipIf(lacks('busybox') || lacks('python3') || process.platform !== 'linux')(
  "a replaced file keeps its access list with busybox's cp",
  async () => {
    const directory = writeProject({
      'bin/cp': '#!/bin/sh\nexec busybox cp "$@"',
      f: 'old',
      'to/a': 'old',
      'from/a': 'new',
      'from/b': 'new',
    });
    chmodSync(`${directory}/bin/cp`, 0o755);
    const python = (code) =>
      execFileSync('python3', ['-c', `import os; name = 'system.posix_acl_access'\nfor path in 'f', 'to/a': ${code}`], {
        cwd: directory,
        encoding: 'utf8',
      });
    // The kernel's form of u::rw,u:1234:r,g::-,m::r,o::-
    const list = '0200000001000600ffffffff02000400d204000004000000ffffffff10000400ffffffff20000000ffffffff';
    python(`os.setxattr(path, name, bytes.fromhex('${list}'))`);
    const host = hosts.open(
      { ansible_connection: 'local' },
      { environment: { PATH: `${directory}/bin:${process.env.PATH}` } },
    );
    await runModule(host, 'copy', { content: 'new', dest: `${directory}/f` });
    await runModule(host, 'copy', { src: `${directory}/from/`, dest: `${directory}/to` });
    expect(python('print(open(path).read(), os.getxattr(path, name).hex())')).toBe(`new ${list}\n`.repeat(2));
  },
);

test('slurp gives text without armor, and stat tells the disk usage from 2.21', async () => {
  const directory = writeProject({ f: 'žluť\n' });
  const [host, path] = [hosts.open({ ansible_connection: 'local' }), `${directory}/f`];
  expect(await runModule(host, 'slurp', { path, armor: false })).toMatchObject({
    content: 'žluť\n',
    encoding: 'utf-8',
  });
  const { stat } = await runModule(host, 'stat', { path }, { settings: { ansible: ansibleVersion('2.21') } });
  expect(stat.disk_usage_bytes).toBe(statSync(path).blocks * 512);
});

test.skipIf(lacks('curl'))('the host downloads an archive and keys', async ({ onTestFinished }) => {
  const directory = writeProject({ 'app/file': 'text', 'out/other': '' });
  const bodies = {
    '/app.tgz': execFileSync('tar', ['-cz', '-C', directory, 'app']),
    '/keys': 'ssh-ed25519 AAAA ann\n',
  };
  const server = createServer(({ url }, response) => response.writeHead(bodies[url] ? 200 : 404).end(bodies[url]));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = hosts.open({ ansible_connection: 'local' }, { environment: { no_proxy: '127.0.0.1' } });
  const [site, dest] = [`http://127.0.0.1:${server.address().port}`, `${directory}/out`];
  await runModule(host, 'unarchive', { src: `${site}/app.tgz`, dest, remote_src: true });
  await expect(runModule(host, 'unarchive', { src: `${site}/gone.tgz`, dest, remote_src: true })).rejects.toThrow(
    '404',
  );
  await runModule(host, 'authorized_key', { user: userInfo().username, key: `${site}/keys`, path: `${dest}/keys` });
  expect(readdirSync(dest).sort()).toEqual(['app', 'keys', 'other']);
  expect(readFileSync(`${dest}/app/file`, 'utf8') + readFileSync(`${dest}/keys`, 'utf8')).toBe(
    `text${bodies['/keys']}`,
  );
});

test.skipIf(lacks('curl')).for(['unarchive', 'get_url'])(
  'a download of %s that is cancelled leaves nothing',
  async (module, { onTestFinished }) => {
    const dest = writeProject({});
    const cancel = new AbortController();
    const server = createServer((_request, response) => {
      response.writeHead(200, { 'content-length': 100 }).write('part', () => cancel.abort(new Error('cancelled')));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const request = { environment: { no_proxy: '127.0.0.1' }, signal: cancel.signal };
    const url = `http://127.0.0.1:${server.address().port}/app.tgz`;
    const args = module === 'unarchive' ? { src: url, dest, remote_src: true } : { url, dest, tmp_dest: dest };
    const host = hosts.open({ ansible_connection: 'local' }, request);
    await expect(runModule(host, module, args)).rejects.toThrow('cancelled');
    await expect.poll(() => readdirSync(dest)).toEqual([]);
  },
);

describe.skipIf(lacks('sshd'))('a copy that is interrupted', () => {
  test.for(['a dropped connection', 'Cancel'])(
    'by %s leaves the old file and nothing else',
    async (cause, { onTestFinished }) => {
      const sshd = await startSshd();
      const proxy = await startProxy({ port: sshd.port, delay: 20 });
      onTestFinished(() => proxy.stop().then(sshd.stop));
      const directory = writeProject({ big: '', 'out/file': 'old' });
      truncateSync(`${directory}/big`, 100_000_000);
      const cancel = new AbortController();
      const host = hosts.open({ ...sshd.hosts[0].variables, ansible_port: proxy.port }, { signal: cancel.signal });
      const copying = runModule(host, 'copy', { src: 'big', dest: `${directory}/out/file` }, { directory });
      const failure = expect(copying).rejects.toThrow();
      await vi.waitFor(() => {
        const partial = statSync(`${directory}/out/${readdirSync(`${directory}/out`).find((name) => name !== 'file')}`);
        expect([partial.size > 0, partial.mode & 0o777]).toEqual([true, 0o600]);
      }, 60_000);
      if (cause === 'Cancel') cancel.abort(new Error('cancelled'));
      else proxy.cut();
      await failure;
      await vi.waitFor(() => expect(readdirSync(`${directory}/out`)).toEqual(['file']), 30_000);
      expect(readFileSync(`${directory}/out/file`, 'utf8')).toBe('old');
    },
  );
});
