import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';

const TOOLS = 'cat mktemp rm grep gzip wc stat sha1sum sha256sum md5sum chmod mv readlink setsid env'.split(' ');
const servers = [];
let near;

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  servers.push(server);
  return `http://127.0.0.1:${server.address().port}`;
}

beforeAll(async () => {
  const echo = async (request, response) => {
    const { method, headers } = request;
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ method, headers, body: await text(request) }));
  };
  const far = await listen(echo);
  near = await listen((request, response) => {
    const routes = {
      '/away': () => response.writeHead(302, { location: far }).end(),
      '/local-file': () => response.writeHead(302, { location: 'file:///etc/hostname' }).end(),
      '/packed': () => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('unpacked')),
      '/cut': () => response.writeHead(200, { 'content-length': 100 }).write('part', () => response.destroy()),
      '/silent': () => {},
      '/named': () =>
        response
          .writeHead(200, { 'content-disposition': 'attachment; filename="../escaped"', changed: 'yes' })
          .end('x'),
      '/sums': () =>
        response.end(
          `${'0'.repeat(64)}  other\n2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881 *named\n`,
        ),
    };
    (routes[request.url] ?? (() => echo(request, response)))();
  });
});
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

describe.each(['curl', 'python3'])('requests from a host that has only %s', (client) => {
  const program = findProgram(client, ['/usr/bin']);

  test.skipIf(lacks(client, program))('send what was asked, and leave nothing half done', async () => {
    const directory = writeProject({
      'playbook.yml': `
- hosts: localhost
  gather_facts: false
  environment: {PATH: "{{ playbook_dir }}/bin", no_proxy: 127.0.0.1, TMPDIR: "{{ playbook_dir }}/tmp"}
  tasks:
    - uri: {url: "${near}/echo", method: POST, body_format: json, body: {a: é}, headers: {X-Odd: 'a "b" \\c'}}
      register: posted
    - {uri: {url: "${near}/away", user: ann, password: sesame, force_basic_auth: true}, register: away}
    - {uri: {url: "${near}/packed", return_content: true}, register: packed}
    - {uri: {url: "${near}/named"}, register: named}
    - {uri: {url: "${near}/local-file"}, register: local, ignore_errors: true}
    - {uri: {url: "${near}/silent", timeout: 1}, register: silent, ignore_errors: true}
    - {uri: {url: "${near}/echo", headers: {X-Bad: "a\\r\\nX-More: b"}}, register: split, ignore_errors: true}
    - {get_url: {url: "${near}/cut", dest: out/cut}, register: cut, ignore_errors: true}
    - get_url: {url: "${near}/named", dest: out, checksum: "sha256:${near}/sums"}
    - assert:
        that:
          - posted.json.body | from_json == {'a':'é'} and posted.json.headers['x-odd'] | length == 8
          - away.redirected and 'authorization' not in away.json.headers
          - packed.content == 'unpacked' and named is not changed
          - local is failed and split is failed and cut is failed and silent.status == -1
`,
    });
    for (const folder of ['bin', 'out', 'tmp']) mkdirSync(join(directory, folder));
    for (const tool of TOOLS) if (findProgram(tool)) symlinkSync(findProgram(tool), join(directory, 'bin', tool));
    symlinkSync(program, join(directory, 'bin', client));
    const { code, stdout } = await runCli(directory, ['run', 'playbook.yml']);
    expect(code, stdout).toBe(0);
    expect(readdirSync(join(directory, 'out'))).toEqual(['escaped']);
    expect(readFileSync(join(directory, 'out/escaped'), 'utf8')).toBe('x');
    expect(existsSync(join(directory, 'escaped'))).toBe(false);
    expect(readdirSync(join(directory, 'tmp'))).toEqual([]);
  });
});
