// Inputs of saved launches, the role launcher, promoting, and launching again.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { HOSTS, playbook, request, traced } from '../server/playbooks.ts';
import { lacks } from '../support/programs.ts';
import { startReceiver } from '../support/receiver.ts';
import { CLI, eventually, startServer } from '../support/server.ts';
import { addPerson, caller, createRepository, messagesOf, withStoreAt } from '../support/team.ts';

const SECRET = 'zqxv-typed-in';
const YEARLY = { cron: `0 0 1 ${((new Date().getMonth() + 6) % 12) + 1} *`, timeZone: 'UTC' };
const INPUTS = [
  { name: 'version', type: 'choice', choices: ['1.9', '1.10'], required: true },
  { name: 'count', type: 'number', default: 1 },
  { name: 'drain', type: 'boolean', default: false },
  { name: 'why', type: 'text', default: 'none' },
  { name: 'where', type: 'hosts', limits: true },
  { name: 'pin', type: 'secret' },
];
const deploy = (edition) =>
  playbook([
    `debug: {msg: "${edition} {{ inventory_hostname }} {{ version }} {{ count + 1 }} {{ drain is true }} {{ why }} {{ pin | default('') }} {{ pin | default('') | length }}"}`,
  ]);
const inline = encrypt('abcdefgh', { label: 'default', password: 'right' }).trim().replaceAll('\n', '\n  ');

let server, owner, ann, bob, lou;
const at = (name, project = 'default') => `/projects/${project}/launches/${name}`;
const refusal = async (who, ...args) => who.request(...args).then(({ status, body }) => `${status} ${body.error}`);
const listed = async (who = owner) => (await who.ok('GET', '/projects/default/launches')).launches;
const find = async (name) => (await listed()).find((launch) => launch.name === name);

beforeAll(async () => {
  server = await startServer({
    files: {
      hosts: HOSTS,
      'deploy.yml': deploy('one'),
      'group_vars/db.yml': `word: !vault |\n  ${inline}\nphrase: "{{ word }}!"\n`,
      'vaulted.yml': playbook([traced('changed'), 'include_tasks: inner.yml']),
      'locked/hosts': encrypt(HOSTS, { label: 'default', password: 'right' }),
      'vars/open.yml': 'key: none\n',
      'vars/locked.yml': encrypt('key: abcdefgh\n', { label: 'default', password: 'right' }),
      'staged.yml': playbook(['debug: {var: key}'], '  vars_files: ["vars/{{ stage }}.yml"]\n'),
      'inner.yml': '- {debug: {msg: "{{ phrase | length }}"}, tags: [inside]}\n',
    },
  });
  owner = caller(server);
  [ann, bob, lou] = await Promise.all([
    addPerson(server, 'ann', { default: 'operator' }),
    addPerson(server, 'bob', { default: 'operator' }),
    addPerson(server, 'lou', { default: 'launcher' }),
  ]);
  await ann.ok('PUT', at('deploy'), request('deploy.yml', { limit: 'web', inputs: INPUTS }));
});
afterAll(() => server?.stop());

describe('inputs', () => {
  it('are refused where they are declared wrongly', async () => {
    for (const [input, reason] of [
      [{ name: 'ansible_host', type: 'text' }, /cannot be set/],
      [{ name: 'a-b', type: 'text' }, /letters, digits/],
      [{ name: 'version', type: 'text' }, /is there twice/],
      [{ name: 'fixed', type: 'text' }, /also one of the extra variables/],
      [{ name: 'a', type: 'choice' }, /needs its choices/],
      [{ name: 'a', type: 'number', default: 'many' }, /wrong default/],
      [{ name: 'a', type: 'hosts', limits: true }, /second that limits/],
    ]) {
      const body = request('deploy.yml', { extraVars: { fixed: 1 }, inputs: [...INPUTS, input] });
      expect(await refusal(ann, 'PUT', at('bad'), body)).toMatch(reason);
    }
    expect(await refusal(ann, 'PUT', `${at('deploy')}/schedule`, YEARLY)).toMatch(/required input version/);
  });

  it('are refused outside their type or choices, and start nothing', async () => {
    for (const [inputs, reason] of [
      [{ version: '' }, 'version is required'],
      [{ count: '' }, 'count is empty: leave it out to take its default'],
      [{ where: '' }, 'where is empty: leave it out to run on all hosts'],
      [{ where: [] }, 'where is empty'],
      [{ version: 1.1 }, 'version takes one of 1.9, 1.10, not 1.1'],
      [{ count: '0x10' }, 'count takes a number'],
      [{ count: '12345678901234567890' }, 'would lose digits'],
      [{ drain: 'maybe' }, 'drain takes true or false'],
      [{ why: ['a'] }, 'why takes text'],
      [{ pin: '********' }, 'only stands for a secret'],
      [{ constructor: 'x' }, 'has no input constructor'],
      [{ where: 'web1,db1' }, 'where takes hosts out of web1, web2, not "db1"'],
    ]) {
      const body = { inputs: { version: '1.9', ...inputs } };
      expect(await refusal(lou, 'POST', `${at('deploy')}/runs`, body)).toContain(reason);
    }
    expect(await refusal(lou, 'POST', `${at('deploy')}/runs`, { ref: 'v1' })).toMatch(/^400 .* is a folder/);
    expect((await server.get('/runs')).runs).toEqual([]);
  });

  it('become data, and a secret one is masked, not stored, and asked for again', async () => {
    const inputs = { version: '1.10', count: '2', drain: 'true', why: '{{ 6 * 7 }}', where: 'web2', pin: SECRET };
    const { id } = await lou.ok('POST', `${at('deploy')}/runs`, { inputs, note: `Try ${SECRET}` });
    expect(await server.waitFor(id, 'succeeded')).toMatchObject({
      launch: { limit: 'web2', savedLaunch: 'deploy', note: 'Try ********', extraVars: { pin: '********' } },
      secretValues: ['pin'],
    });
    expect(await messagesOf(server, id)).toEqual(['one web2 1.10 3 True {{ 6 * 7 }} ******** 13']);
    const stored = readdirSync(server.data).filter((name) => /\.(db|sqlite)/.test(name));
    expect(stored).not.toEqual([]);
    expect(stored.filter((name) => readFileSync(join(server.data, name)).includes(SECRET))).toEqual([]);

    expect(await refusal(ann, 'POST', `/runs/${id}/relaunch`, {})).toMatch(/^422 .*give pin again/);
    const again = await ann.ok('POST', `/runs/${id}/relaunch`, { secretValues: { pin: '4711' }, note: 'Anew' });
    expect((await server.waitFor(again.id, 'succeeded')).launch.note).toBe('Anew');
    expect(await messagesOf(server, again.id)).toEqual(['one web2 1.10 3 True {{ 6 * 7 }} ******** 4']);

    // A launcher watches what they started, and nothing else.
    expect((await lou.ok('GET', '/runs')).runs.map((run) => run.id)).toEqual([id]);
    const socket = await lou.connect();
    for (const [run, status] of [
      [id, 200],
      [again.id, 404],
    ]) {
      for (const part of ['', '/events', '/log', '/hosts']) {
        expect((await lou.request('GET', `/runs/${run}${part}`)).status).toBe(status);
      }
      expect((await socket.emitWithAck('subscribe', { run, after: 0 })).ok).toBe(status === 200);
    }
    socket.close();
    for (const action of ['relaunch', 'cancel', 'continue']) {
      expect((await lou.request('POST', `/runs/${id}/${action}`)).status).toBe(403);
    }
  });
});

describe('a saved launch', () => {
  const guarded = request('deploy.yml', { secondPerson: true, extraVars: { version: '1' } });
  const open = { ...guarded, secondPerson: undefined };

  it('that names its launchers is closed to the others', async () => {
    await ann.ok('PUT', at('named'), { ...open, launchers: [] });
    expect((await listed(lou)).map(({ name }) => name)).toEqual(['deploy']);
    expect(await refusal(lou, 'POST', `${at('named')}/runs`)).toMatch(/^403 .*lou is not one of them/);
    expect(await refusal(ann, 'PUT', at('named'), { ...open, launchers: ['nobody'] })).toMatch(/nobody has no role/);
    await ann.ok('PUT', at('named'), { ...open, launchers: ['lou'] });
    expect((await listed(lou)).map(({ name }) => name)).toEqual(['deploy', 'named']);
  });

  it('loses its second person only by an admin, and never by a stale form', async () => {
    const { revision } = await ann.ok('PUT', at('guarded'), open);
    await bob.ok('PUT', at('guarded'), guarded);
    const stale = { ...open, replaces: { name: 'guarded', revision } };
    expect(await refusal(owner, 'PUT', at('guarded'), stale)).toMatch(/^409 bob has changed/);
    expect(await refusal(ann, 'POST', `${at('guarded')}/runs`, { revision })).toMatch(/^409 bob has changed/);
    expect(await refusal(ann, 'PUT', at('guarded'), open)).toMatch(/^403 .*only an admin/);
    expect(await refusal(ann, 'DELETE', at('guarded'))).toMatch(/^403 /);
    expect(await refusal(ann, 'PUT', at('guarded'), { ...open, replaces: null })).toMatch(/^409 .*already/);
    const named = { name: 'named', revision: (await find('named')).revision };
    expect(await refusal(ann, 'PUT', at('guarded'), { ...open, replaces: named })).toMatch(/^409 .*already/);
    await owner.ok('PUT', at('guarded'), open);
    expect((await server.get('/audit')).entries.map(({ action }) => action).join()).toMatch(/no longer to be approved/);
  });

  it('keeps its schedule, its secrets and all who chose its settings through a rename', async () => {
    const body = { ...guarded, inputs: [{ name: 'pin', type: 'secret', default: SECRET }] };
    await ann.ok('PUT', at('old'), { ...body, limit: 'web1' });
    const { revision } = await bob.ok('PUT', at('old'), body);
    await owner.ok('PUT', `${at('old')}/schedule`, YEARLY);
    expect(await find('old')).toMatchObject({ savedBy: 'bob', revision, secretVariables: ['pin'] });
    await bob.ok('PUT', at('new'), { ...body, replaces: { name: 'old', revision } });
    expect(await find('old')).toBeUndefined();
    expect(await find('new')).toMatchObject({ chosenBy: ['ann', 'bob'], schedule: { ...YEARLY, by: 'admin' } });
    expect(JSON.stringify(await listed())).not.toContain(SECRET);

    await fire('new');
    const { run } = await eventually(async () => (await find('new')).fired);
    const { openGates } = await server.waitFor(run, 'waiting');
    for (const person of [ann, bob, owner]) {
      const answer = await person.request('POST', `/runs/${run}/gates/${openGates[0].id}`, { action: 'continue' });
      expect(answer.status).toBe(403);
    }
  });

  it('notifies when its schedule starts no run', async () => {
    const receiver = await startReceiver();
    await server.post('/receivers', { name: 'r', kind: 'webhook', url: receiver.url, occasions: ['schedule.missed'] });
    await fire('new');
    expect((await eventually(() => receiver.requests[0])).body).toMatchObject({
      type: 'schedule.missed',
      link: expect.stringMatching(/\/p\/default\/saved$/),
      schedule: { name: 'new', problem: expect.stringContaining('is still waiting') },
    });
  });

  function fire(name) {
    return withStoreAt(server.data, ({ db }) =>
      db.updateTable('saved_launches').set({ next_at: Date.now() }).where('name', '=', name).execute(),
    );
  }
});

it('finds a missing or wrong Vault password for an inline value before a host is changed', async () => {
  const launch = request('vaulted.yml', { limit: 'db' });
  await ann.ok('PUT', at('vaulted'), launch);
  const preview = (more) => server.post('/project/preview', { ...launch, ...more });
  const [form, wrong, right, elsewhere] = await Promise.all([
    lou.ok('POST', `${at('vaulted')}/form`),
    refusal(lou, 'POST', `${at('vaulted')}/runs`, { vaultPassword: 'wrong' }),
    preview({ vaultPassword: 'right' }),
    preview({ vaultPassword: 'wrong', limit: 'web' }),
  ]);
  expect(form.vault).toEqual({ message: expect.stringMatching(/no vault password was given/), certain: true });
  await server.waitFor((await lou.ok('POST', `${at('vaulted')}/runs`, {})).id, 'failed');
  expect(wrong).toMatch(/^422 .*none of the vault passwords fits/);
  expect(existsSync(join(server.project, 'trace-'))).toBe(false);
  expect([right.diagnostics, right.tags, elsewhere.diagnostics]).toEqual([[], ['inside'], []]);
});

it('fails a run whose inventory is locked, and its form asks for the password', async () => {
  const launch = request('deploy.yml', { inventory: ['locked/hosts'] });
  const { diagnostics } = await server.post('/project/preview', launch);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([{ rule: 'vault', fatal: true }]);
  expect(await refusal(ann, 'POST', '/runs', { ...launch, vaultPassword: 'wrong' })).toMatch(
    /^422 The run has no hosts/,
  );
  await server.waitFor((await ann.ok('POST', '/runs', launch)).id, 'failed');
});

it('asks for the Vault password of a file that an input chooses', async () => {
  const inputs = [{ name: 'stage', type: 'choice', choices: ['open', 'locked'], required: true }];
  await ann.ok('PUT', at('staged'), request('staged.yml', { limit: 'web', inputs }));
  const [open, locked] = await Promise.all(
    ['open', 'locked'].map((stage) => lou.ok('POST', `${at('staged')}/form`, { inputs: { stage } })),
  );
  expect([open.vault, locked.vault?.message]).toEqual([undefined, expect.stringMatching(/no vault password/)]);
});

it("asks again for a login password that a terminal's -e gave", async () => {
  const args = ['run', '-i', 'hosts', '-l', 'web1', 'deploy.yml', '-e', 'version=1.10 why= drain='];
  const secret = [
    '-e',
    '{"count": 1, "pin": "{{ ansible_become_password }}"}',
    '-e',
    `ansible_become_password=${SECRET}`,
  ];
  await promisify(execFile)(process.execPath, [CLI, ...args, ...secret], { cwd: server.project, env: server.env });
  const [{ id }] = (await server.get('/runs?limit=1')).runs;
  const again = await ann.ok('POST', `/runs/${id}/relaunch`, { secretValues: { ansible_become_password: 'sesame' } });
  await server.waitFor(again.id, 'succeeded');
  expect(await messagesOf(server, again.id)).toEqual(['one web1 1.10 2 False  ******** 6']);
  expect(await refusal(ann, 'POST', `${at('deploy')}/runs`, { promotes: id })).toMatch(/^409 .*of no saved launch/);
});

it.skipIf(lacks('git'))(
  'takes a ref, promotes a run with its commit and inputs, and runs it again at another',
  async () => {
    const repository = createRepository(server.root, 'shop');
    const first = repository.commit({ hosts: HOSTS, 'deploy.yml': deploy('one') }, 'v1');
    const second = repository.commit({ 'deploy.yml': deploy('two') });
    await server.post('/projects', { name: 'shop', source: { repository: repository.address, branch: 'main' } });
    const inputs = INPUTS.filter(({ type }) => type !== 'hosts');
    await owner.ok('PUT', at('staging', 'shop'), request('deploy.yml', { limit: 'web1', inputs }));
    await owner.ok('PUT', at('live', 'shop'), request('deploy.yml', { limit: 'db1', inputs }));
    await owner.ok('PUT', at('other', 'shop'), request('deploy.yml'));
    const [staging, live, other] = ['staging', 'live', 'other'].map((name) => `${at(name, 'shop')}/runs`);
    const ran = async (path, body) => {
      const { id, commit } = await server.waitFor((await server.post(path, body)).id, 'succeeded');
      return { id, commit, said: (await messagesOf(server, id))[0] };
    };

    expect(await refusal(owner, 'POST', staging, { ref: 'v9' })).toMatch(/^400 .*has no branch, tag or commit v9/);
    expect(await refusal(owner, 'POST', staging, { commit: first })).toMatch(/^409 The branch has moved/);
    const { id } = await ran(staging, {
      ref: 'refs/tags/v1',
      inputs: { version: '1.10', count: 4, why: '', pin: SECRET },
    });
    expect(await refusal(owner, 'POST', other, { promotes: id })).toMatch(/has no input version/);
    expect(await refusal(owner, 'POST', live, { promotes: id, inputs: { version: '1.9' } })).toMatch(
      /cannot be changed/,
    );
    expect(await refusal(owner, 'POST', live, { promotes: id })).toMatch(/^422 .*input pin/);
    const ownPin = inputs.map((input) => (input.name === 'pin' ? { ...input, default: 'its-own' } : input));
    await owner.ok('PUT', at('live', 'shop'), request('deploy.yml', { limit: 'db1', inputs: ownPin }));
    expect(await ran(live, { promotes: id })).toMatchObject({
      commit: first,
      said: 'one db1 1.10 5 False  ******** 7',
    });
    expect(await ran(`/runs/${id}/relaunch`, { ref: 'main', secretValues: { pin: SECRET } })).toMatchObject({
      commit: second,
      said: 'two web1 1.10 5 False  ******** 13',
    });
  },
);
