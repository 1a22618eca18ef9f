import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';

const TOOLS = 'cat dd mkdir mktemp rm grep gzip wc stat sha1sum sha256sum md5sum chmod mv readlink setsid env'.split(
  ' ',
);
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
      '/endless': () => {
        const timer = setInterval(() => response.write('more'), 20);
        response.on('close', () => clearInterval(timer));
      },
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
    - uri: {url: "${near}/endless"}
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
          - silent.msg is search('timed out')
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

test.skipIf(lacks('curl') || lacks('openssl'))(
  'over TLS curl speaks HTTP/1.1, trusts what the task names, and names a bad certificate',
  async ({ onTestFinished }) => {
    const directory = writeProject({
      'playbook.yml': `
- hosts: localhost
  gather_facts: false
  environment: {no_proxy: 127.0.0.1}
  tasks:
    - {uri: {url: "{{ site }}"}, register: unknown, ignore_errors: true}
    - {uri: {url: "{{ site }}", ca_path: cert.pem, status_code: 404}, register: named}
    - uri: {url: "{{ site }}", status_code: 404}
      environment: {SSL_CERT_FILE: cert.pem, SSL_CERT_DIR: .}
    - assert:
        that:
          - unknown.msg is search('CERTIFICATE_VERIFY_FAILED')
          - named.msg is search('Not Found') and named.body == '1.1'
`,
    });
    const certify =
      'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=shop -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', certify.split(' '), { cwd: directory, stdio: 'ignore' });
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(directory, name)));
    const server = createSecureServer({ key, cert, allowHTTP1: true }, (request, response) => {
      response.writeHead(404).end(request.httpVersion);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const site = `site=https://127.0.0.1:${server.address().port}`;
    const { code, stdout } = await runCli(directory, ['run', 'playbook.yml', '-e', site]);
    expect(code, stdout).toBe(0);
  },
);
