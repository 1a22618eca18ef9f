import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { sshArguments } from '../../server/transport/ssh/arguments.ts';
import { Router } from '../../server/transport/ssh/route.ts';
import { sshSettingsOf } from '../../server/transport/ssh/settings.ts';
import { lacks } from '../support/programs.ts';

const folder = mkdtempSync(join(tmpdir(), 'playhead-ssh-config-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const route = (host, args) => new Router(folder).route(host, args);

mkdirSync(join(folder, 'clés ssh'));
write('clés ssh/10.conf', 'Host included\n  HostName=10.0.0.7\n  User "from-include"\n');
write('clés ssh/20.conf', 'Port 2020\n');
const CONFIG = `# comment
Host included late
  Include "${folder}/clés ssh/*.conf"

Host web? !web9
\tHostName %h.Example.org # trailing comment
  USER = www
  IdentityFile "/keys/with space"
Match host *.example.org !user nobody
  Port 2200
Match originalhost db,cache user dba
  HostKeyAlias database
Match final host 10.0.0.7
  HostKeyAlias seven
Host *
  User fallback
  IdentityFile /keys/common
`;

describe.skipIf(lacks('ssh'))('the same answer as ssh -G', () => {
  const config = write('config', CONFIG);
  test.each([
    ['web1', []],
    ['web9', []],
    ['web1', ['-o', 'User=nobody', '-oUser=second', '-i', config]],
    ['db', ['-l', 'dba', '-p2222', '-4C']],
    ['dba@cache', []],
    ['included', []],
    ['late', ['-o', 'HostName other']],
  ])('%s %j', (host, more) => {
    const args = ['-F', config, ...more];
    const lines = execFileSync('ssh', ['-GT', ...args, host], { encoding: 'utf8' }).split('\n');
    const values = (name) =>
      lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
    const found = route(host, args);
    expect(found).toMatchObject({
      host: values('hostname')[0],
      user: values('user')[0],
      port: Number(values('port')[0]),
      identityFiles: values('identityfile'),
      foreign: undefined,
    });
    expect(found.options.text('hostkeyalias')).toBe(values('hostkeyalias')[0]);
  });
});

test('a file with a BOM and CRLF reads like a clean one', () => {
  const config = write('windows', `\ufeffHost web1\r\n  Port 2200 \r\n  ProxyCommand nc %h %p`);
  expect(route('web1', ['-F', config])).toMatchObject({ port: 2200, proxyCommand: 'nc web1 2200' });
});

test('a chain of jump hosts is walked from its end', () => {
  expect(route('app', ['-F', 'none', '-J', 'a@outer:2201,[::1]:2202']).jump).toMatchObject({
    host: '::1',
    port: 2202,
    jump: { host: 'outer', user: 'a', port: 2201, jump: undefined },
  });
});

test.each([
  ['CertificateFile /keys/cert', 'certificatefile'],
  ['Match exec true\nPort 2', 'match exec'],
  ['PreferredAuthentications gssapi-with-mic', 'preferredauthentications'],
  ['LocalForward 1 localhost:2', 'localforward'],
])("%s is left to the system's ssh", (text, named) => {
  expect(route('web1', ['-F', write('foreign', text)]).foreign).toContain(named);
});

test('mistakes are named', () => {
  const position = { file: join(folder, 'bad'), line: 2 };
  expect(() => route('web1', ['-F', write('bad', 'Host a\nUser\n')])).toThrow(
    expect.objectContaining({ position: expect.objectContaining(position) }),
  );
  expect(() => route('web1', ['-F', write('loop', `Include ${folder}/loop`)])).toThrow('16 deep');
  expect(() => route('web1', ['-F', write('ring', 'ProxyJump gate')])).toThrow('more than 10 hosts');
  expect(() => route('web1', ['-F', 'absent'])).toThrow('does not exist');
  expect(() => route('a;b', ['-F', 'none'])).toThrow('cannot be the address');
  expect(() => route('web1', ['-o'])).toThrow('needs a value');
});

test('variables beat keywords, which beat the command line, which beats ansible.cfg and extra arguments', () => {
  const userWith = (variables, keywords, defaults) => {
    const all = { ansible_ssh_extra_args: '-F none -o User=extra', ...variables };
    const request = { name: 'web1', variable: (name) => all[name], keywords };
    const settings = sshSettingsOf(request, { settings: { remoteUser: 'cfg', timeout: 10 }, defaults });
    return route(settings.address, sshArguments(settings)).user;
  };
  const [keywords, defaults] = [{ remoteUser: 'keyword' }, { user: 'flag' }];
  expect([
    userWith({ ansible_user: 'plain', ansible_ssh_user: 'specific' }, keywords, defaults),
    userWith({ ansible_user: 'CORP\\pat' }, keywords, defaults),
    userWith({}, keywords, defaults),
    userWith({}, {}, defaults),
    userWith({}, {}, {}),
  ]).toEqual(['specific', 'CORP\\pat', 'keyword', 'flag', 'cfg']);
});
