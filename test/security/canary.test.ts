import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { io } from 'socket.io-client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { runCli } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { startServer, writeFiles } from '../support/server.ts';
import { startSshd } from '../support/sshd.ts';
import { caller } from '../support/team.ts';

/**
 * The word in every secret: as it is, reversed, and at the start of base64. The short secrets are little else.
 * No other test may use it, since this one looks for it in all processes of the machine.
 */
const CANARY = /[ -~]{0,60}(?:zqkv|ZQKV|vkqz|enFrdi)[ -~]{0,30}/g;
const PASSWORDS = { vaultPassword: 'zqkv-vault', becomePassword: 'zqkv-become', connectionPassword: 'zqkv-ssh' };

const vault = (text) => encrypt(text, { label: 'default', password: PASSWORDS.vaultPassword });
const inline = (text) => `!vault ${JSON.stringify(vault(text))}`;

const CREDENTIALS = {
  api: { kind: 'variables', secrets: { SHOP_ID: 'zqkv-variable', SHOP_DSN: 'db://app:zqkv-in-url@db/app' } },
  account: {
    kind: 'file',
    variable: 'SHOP_ACCOUNT',
    secret: JSON.stringify({ token: 'zqkv-in-file', blob: 'zqkv1234567890abcdefghij\nzqkv0987654321abcdefghij\n' }),
  },
};

const FILES = {
  'vault.yml': vault(`word: 'zqkv-"vaulted"/value'\nshort: zqkv1\nkey_lines: "zqkv-line-1\\nzqkv-line-2\\n"\n`),
  'inline.yml': [
    `inline: ${inline('zqkv-inline')}`,
    `phrase: ${inline('zqkv words that YAML folds '.repeat(5).trim())}`,
    `inline_short: ${inline('zqkv2')}`,
    `holder: {pin: ${inline('zqkv3')}}`,
    `never_read: ${inline('zqkv-never-read')}`,
  ].join('\n'),
  'plain.yml': 'site: here\nusers:\n  - name: ada\n    password: zqkv-user\nansible_ssh_pass: zqkv-written\n',
  'later.yml': vault('later: zqkv-later'),
  'deep.yml': '- include_vars: {file: deep-vars.yml, name: deep}\n',
  'deep-vars.yml': vault('long: zqkv-deep\npin: zqkv6'),
  'app.env': vault('PORT=80\nDB_PASSWORD=zqkv-env-file\n'),
  'host_vars/host0.yml': [
    'port: 443',
    'tls_private_key: |\n  zqkv-block-1\n  zqkv7',
    'smtp_password:\n  zqkv-next-line',
    'apiKey: zqkv8',
    `shop: "{{ lookup('env', 'SHOP_ID') }}"`,
    'database: {url: "postgres://app:zqkv-url@db/app", password: zqkv9}',
    `generated_password: "{{ 'zq' ~ 'kv-made' }}"`,
  ].join('\n'),
  'imported.yml': '- command: true --login zqkv-imported\n',
  'hidden.yml': '- command: true --login zqkv-inherited\n',
  'roles/hidden/tasks/main.yml': '- command: true --login zqkv-role\n',
  'roles/spec/meta/argument_specs.yml':
    'argument_specs: {main: {options: {login: {no_log: true}, code: {no_log: true}}}}',
  'roles/spec/tasks/main.yml': '- command: true {{ login }} {{ code }}\n',
  'included.yml': 'included: zqkv-included\n',
  'inner.yml': '- debug: {msg: inner}\n  when: item is string\n',
  'key.txt': 'zqkv-lookup',
  'vaulted.txt': vault('zqkv-copied\n'),
  'vaulted.j2': vault('{{ site }} zqkv-template\n'),
  'plain.j2': 'password = {{ word }}\n',
};

function filesBelow(folder) {
  // Without /dev/shm, a live run's own credentials are here.
  const names = readdirSync(folder, { recursive: true }).filter((name) => !name.startsWith('playhead-credentials-'));
  const paths = names.map((name) => join(folder, name));
  return Object.fromEntries(
    paths.filter((path) => statSync(path).isFile()).map((path) => [path, readFileSync(path, 'latin1')]),
  );
}

function leaksIn(places) {
  const found = Object.entries(places).flatMap(([place, text]) =>
    (text.match(CANARY) ?? []).map((hit) => [hit, place]),
  );
  return [...new Map(found)].map(([hit, place]) => `${place}: ${hit}`);
}

describe.skipIf(lacks('sshd') || lacks('ps'))('secrets planted by every route', () => {
  it('reach nothing that is stored, served, listed or left behind', async () => {
    const temporary = writeProject({});
    const sshd = await startSshd({ config: [`SetEnv HOME=${temporary} TMPDIR=${temporary}`] });
    const server = await startServer({
      files: FILES,
      env: { PLAYHEAD_ADMIN_TOKEN: 'zqkv-token', TMPDIR: temporary, CLOUD_LOGIN: 'zqkv-cloud' },
    });
    const socket = io(server.url, { transports: ['websocket'], auth: { token: server.token } });
    onTestFinished(async () => (socket.close(), await server.stop(), await sshd.stop()));
    const [{ scratch }] = sshd.hosts;
    writeFiles(scratch, {
      'old.conf': 'zqkv-never-read zqkv-later zqkv-deep zqkv-env-file zqkv-next-line',
      'reply.json': '{"data": ["zqkv-json"]}',
      'app.fact': '{"said": "zqkv-inline", "db_password": "zqkv-local-fact"}',
      generated: 'zqkv-generated',
      unregistered: 'zqkv-output',
    });
    writeFiles(scratch, { 'rotated.conf': 'password = zqkv-former\ntoken = zqkv-unknown\n' });
    writeFiles(scratch, { 'kept.conf': 'port = 80\npassword = zqkv-kept\n' });
    cpSync(new URL('canaries', import.meta.url), server.project, { recursive: true });
    sshd.writeInventory(join(server.project, 'hosts'));

    for (const [name, credential] of Object.entries(CREDENTIALS)) {
      await caller(server).ok('PUT', `/projects/default/credentials/${name}`, credential);
    }
    const credentials = Object.keys(CREDENTIALS);
    const launch = {
      playbook: 'site.yml',
      inventory: ['hosts'],
      extraVars: { db_password: 'zqkv-extra', release: '1.3.0', dsn: 'db://app:zqkv-in-dsn@db', same: 'zqkv-extra' },
      credentials,
    };
    const id = await server.launch({ ...launch, ...PASSWORDS, diff: true, verbosity: 3 });
    let traffic = '';
    socket.onAny((...message) => (traffic += `${JSON.stringify(message)}\n`)).on('events', (_, done) => done());
    socket.emit('watch', {}).emit('subscribe', { run: id, after: 0 });

    async function leaks() {
      const run = `/runs/${id}`;
      const seen = { traffic, log: server.output, ...filesBelow(server.data), ...filesBelow(temporary) };
      const sources = (await server.get(`${run}/sources`)).paths.map(
        (path) => `/source?path=${encodeURIComponent(path)}`,
      );
      const bodies = (await server.events(id)).flatMap(({ seq, body }) => (body ? [`/bodies/${seq}`] : []));
      const views = [
        '',
        '/events',
        '/snapshot',
        '/outcomes',
        '/changes',
        `/comparison?before=${id}`,
        '/log?verbosity=3',
        '/junit',
        ...['e', '*', ':'].map((q) => `/search?q=${q}&limit=1000`),
        ...bodies.map((path) => path.replace('bodies', 'texts')),
        ...sources,
        ...bodies,
      ];
      for (const path of [
        '/runs',
        '/gates',
        '/audit',
        '/projects/default/credentials',
        '/hosts',
        '/hosts.csv',
        '/hosts/host0',
        '/hosts/host0/runs',
        '/changes?host=host0&limit=200',
        ...views.map((view) => run + view),
      ]) {
        const { status, text } = await server.request('GET', path);
        expect([path, status]).toEqual([path, 200]);
        seen[path] = text;
      }
      // Nor does a search tell whether a guess is right.
      for (const q of ['zqkv', 'qkv-', 'vkqz', 'enFrdi']) {
        expect([q, (await server.get(`${run}/search?q=${q}`)).matches]).toEqual([q, []]);
      }
      // Whether a search finds anything must not tell of a secret either.
      const found = async (search) => [
        (await server.get(`/runs?search=${search}`)).runs.length,
        (await server.get(`/hosts?search=${search}`)).total,
      ];
      expect(await found('zqkv')).toEqual([0, 0]);
      expect((await found('1.3.0'))[0]).toBe(1);
      seen.blame = (await runCli(server.project, ['blame', 'host0', '--diff'], { env: server.env })).stdout;
      const inventory = { inventory: ['hosts'], host: 'host0', credentials };
      seen.host = JSON.stringify(await server.post('/project/host', inventory));
      const inPlay = { ...inventory, playbook: 'site.yml', vaultPassword: PASSWORDS.vaultPassword };
      seen.inPlay = JSON.stringify(await server.post('/project/host', inPlay));
      const exported = gunzipSync((await server.request('GET', `${run}/export`)).bytes).toString();
      return leaksIn({ exported, ...seen });
    }
    async function answer(prompt, given) {
      const { openGates } = await server.waitFor(id, (run) => run.openGates[0]?.prompt === prompt);
      if (given) await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action: 'continue', ...given });
    }

    await answer('');
    expect.soft(await leaks()).toEqual([]);
    await answer('', { values: { asked: 'zqkv-asked', asked_short: 'zqkv5' } });
    await answer('Password', { input: 'zqkv-typed' });
    await answer('Last');
    expect.soft(await leaks()).toEqual([]);
    await answer('Last', {});
    await server.waitFor(id, 'failed');
    expect(await leaks()).toEqual([]);

    // The search was not blind: the run got to its end, and the secrets got to the host.
    const { message } = (await server.events(id)).findLast(({ type }) => type === 'host.finished');
    expect(message).toBe('Failed with ******** ******** ********');
    expect(traffic).toContain('Named ********');
    expect((await server.get(`/runs/${id}/search?q=failed+with+*`)).matches).toMatchObject([{ line: message }]);
    const [{ facts }] = (await server.get('/hosts')).hosts;
    expect([facts['local.app.said'], facts['local.app.db_password']]).toEqual(['********', undefined]);
    const rotated = await server.get(`/changes?host=host0&subject=${join(scratch, 'rotated.conf')}`);
    expect(rotated.changes[0].diff).toContain('-password = ******** (old)');
    const onHost = filesBelow(scratch);
    expect(onHost[join(scratch, 'processes')]).toContain('runner.js');
    const holders = Object.keys(onHost).filter((path) => onHost[path].match(CANARY));
    const intended = [
      'app.fact',
      'content',
      'copied',
      'env',
      'generated',
      'hidden',
      'kept.conf',
      'old.conf',
      'rendered',
      'reply.json',
      'rotated.conf',
      'unregistered',
    ];
    expect(holders.sort()).toEqual(intended.map((name) => join(scratch, name)));
  });
});

describe('a terminal run', () => {
  const MANY = Array.from({ length: 201 }, (_, index) => `zqkv-many-${index}`);
  const project = (tasks, files = {}) =>
    writeProject({
      'vault.yml': vault('word: zqkv-word\npin: zqkv1\nuser: app\ncount: 1\nwanted: true\nproduct: grafana'),
      'extra.json': '{"deploy_token": "zqkv-extra-file"}',
      password: PASSWORDS.vaultPassword,
      'site.yml': JSON.stringify([{ hosts: 'localhost', gather_facts: false, ignore_errors: true, tasks }], null, 1),
      ...files,
    });
  const ARGS = 'run site.yml -v -e @vault.yml -e @extra.json -e db_password=zqkv-extra --vault-password-file password';

  it.each(['recorded', 'unrecorded'])('masks its output and its JUnit file, and no more, %s', async (kind) => {
    const directory = project([
      { name: 'Named {{ word }} {{ pin }}', fail: { msg: '{{ word }} {{ db_password }} {{ deploy_token }}' } },
      { command: 'false {{ item }} {{ user }} {{ count }} {{ wanted }}', loop: ['-p{{ pin }}'] },
      { name: 'Install grafana', command: 'echo happy app 1 True' },
    ]);
    const env = kind === 'recorded' ? {} : { PLAYHEAD_DATA: join(directory, 'password', 'data') };
    const { stdout, stderr } = await runCli(directory, `${ARGS} --junit out.xml`.split(' '), { env });
    const junit = readFileSync(join(directory, 'out.xml'), 'utf8');
    expect(leaksIn({ junit, stdout, stderr })).toEqual([]);
    expect(junit).toContain('Named ******** ********');
    expect(stdout).toContain('"cmd": ["false", "-p********", "********", "1", "True"]');
    expect(stdout).toContain('TASK [Install grafana]');
    expect(stdout).toContain('"stdout": "happy app 1 True"');
  });

  it.each([
    ['2.20', 'zqkv-word zqkv1 zqkv-own'],
    ['2.22', '$REDACTED$ $REDACTED$ $REDACTED$'],
  ])('prints what debug is told to as ansible-core %s does', async (version, printed) => {
    const directory = project([
      { debug: { msg: "{{ word }} {{ pin }} {{ 'zqkv-own' | register_secret }}" } },
      { debug: { msg: "{{ ('a ' ~ word ~ pin) | mask_secrets('#') }}" } },
      { debug: { msg: "{{ ' ' | register_secret }}" } },
    ]);
    const { stdout } = await runCli(directory, ARGS.split(' '), { env: { PLAYHEAD_ANSIBLE_VERSION: version } });
    expect(stdout).toContain(`"msg": "${printed}"`);
    expect(stdout).toContain('"msg": "a ##"');
    expect(stdout).toContain('A secret must be text that is not blank');
  });

  it('knows any number of inline Vault values from the start', async () => {
    // One salt spares the test the derivation of 201 keys.
    const secret = { label: 'default', password: PASSWORDS.vaultPassword };
    const values = MANY.map((text) => `- !vault ${JSON.stringify(encrypt(text, secret, Buffer.alloc(32)))}`);
    const directory = project([{ command: 'cat listed' }], {
      'vault.yml': `many:\n${values.join('\n')}`,
      listed: MANY.join(' '),
    });
    const { stdout } = await runCli(directory, ARGS.split(' '));
    expect(stdout).toContain(`"stdout": "${MANY.map(() => '********').join(' ')}"`);
  });
});
