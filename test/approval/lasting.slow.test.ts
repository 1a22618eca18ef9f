// How long an approval lasts, and what it means in other projects and in git.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { eventually, writeFiles } from '../support/server.ts';
import { createRepository, killRunner } from '../support/team.ts';
import { play, RARELY, startProtected, touch } from './protected.ts';

const NIGHTLY = '/projects/default/launches/nightly';
const FILES = {
  'site.yml': play('all', touch()),
  'flaky.yml': play('all', '{pause: {}}', '{command: "test -e {{ playbook_dir }}/../{{ mark }}"}'),
  'roles/web/templates/site.j2': 'one\n',
};

let team, server, owner, ann, bob;
beforeAll(async () => {
  team = await startProtected(FILES);
  ({ server, owner, ann, bob } = team);
});
afterAll(() => server?.stop());

const gatesOf = async (id) =>
  (await server.events(id)).flatMap(({ type, gate }) => (type === 'gate.opened' ? gate.kind : []));
const cancel = (id) => server.post(`/runs/${id}/cancel`).then(() => server.waitFor(id));

test.each([
  ['a subfolder', 'tools', ['../site.yml', '-i', 'other']],
  ['the folder above', '..', ['project/site.yml', '-i', 'project/tools/other']],
])('a host with a local connection is protected from a terminal in %s', async (_where, folder, args) => {
  writeFiles(server.project, { 'tools/other': 'prod1 ansible_connection=local\nfree ansible_connection=local\n' });
  const env = { PLAYHEAD_DATA: server.data, PLAYHEAD_ANSIBLE_PYTHON: 'none' };
  const run = (host) => runCli(join(server.project, folder), ['run', ...args, '-l', host, '-e', 'mark=aside'], { env });
  expect((await run('free')).code).toBe(0);
  const held = run('prod1');
  const { id } = await eventually(async () => (await server.get('/runs?status=waiting')).runs[0]);
  expect((await team.pass(id, 'abort')).approval.environments).toEqual([{ project: 'default', name: 'production' }]);
  expect((await held).code).toBe(99);
  expect(team.touched('aside')).not.toContain('prod1');
});

test('an encrypted inventory takes a stored Vault password, and then protects its hosts', async () => {
  writeFiles(server.project, {
    'hosts-locked': '[web]\nlocked ansible_connection=local\n',
    '../opener': 'open sesame',
  });
  await team.cli(['vault', 'encrypt', '--vault-password-file', '../opener', 'hosts-locked']);
  const [environment, credential] = ['environments/locked', 'credentials/vault'].map(
    (path) => `/projects/default/${path}`,
  );
  const refused = await owner.request('PUT', environment, { inventory: ['hosts-locked'] });
  expect(refused).toMatchObject({ status: 400, body: { help: expect.stringContaining('as a credential') } });
  await owner.ok('PUT', credential, { kind: 'vaultPassword', secret: 'open sesame' });
  await owner.ok('PUT', environment, { inventory: ['hosts-locked'] });
  const id = await team.launch('site.yml', 'locked', { inventory: ['hosts-locked'], credentials: ['vault'] });
  expect((await team.pass(id)).approval.environments).toEqual([{ project: 'default', name: 'locked' }]);
  await server.waitFor(id, 'succeeded');
  for (const path of [environment, credential]) await owner.ok('DELETE', path);
});

test('a check run needs no approval', async () => {
  const id = await team.launch('site.yml', 'checked', { check: true, secondPerson: true });
  await server.waitFor(id, 'succeeded');
  expect(await gatesOf(id)).toEqual([]);
});

test('Resume keeps the approval, and so does Continue until files or settings differ', async () => {
  const first = await team.launch('flaky.yml', 'mended');
  await team.pass(first);
  await team.gateOf(first);
  await killRunner(server, first);
  await ann.ok('POST', `/runs/${first}/resume`);
  await server.waitFor(first, 'waiting');
  await team.pass(first);
  await server.waitFor(first, 'failed');
  expect(await gatesOf(first)).toEqual(['approval', 'pause']);

  const next = async (id, body) => (await ann.ok('POST', `/runs/${id}/continue`, body)).id;
  const second = await next(first);
  await server.waitFor(second, 'failed');
  expect([await gatesOf(second), await team.log(second)]).toEqual([
    [],
    expect.stringContaining(`Approved by bob, for run ${first}`),
  ]);

  writeFiles(server.project, { 'roles/web/templates/site.j2': 'two\n' });
  const third = await next(second);
  expect((await team.pass(third)).prompt).toMatch(/that it continues was approved: roles\/web\/templates\/site\.j2\.$/);
  await server.waitFor(third, 'failed');

  writeFileSync(team.markPath('other'), '');
  const fourth = await next(third, { extraVars: { mark: 'other' } });
  expect(await team.pass(fourth)).toMatchObject({ kind: 'approval', prompt: expect.not.stringContaining('Changed') });
  await server.waitFor(fourth, 'succeeded');
});

test('a Continue that restarts its play asks anew, and says so', async () => {
  const first = await team.launch('flaky.yml', 'restarted');
  await team.pass(first);
  await team.pass(first);
  await server.waitFor(first, 'failed');
  const { id } = await ann.ok('POST', `/runs/${first}/continue`, { restartPlay: true });
  const { request } = await bob.ok('GET', `/runs/${id}/gates/${(await team.gateOf(id)).id}`);
  expect(request.continues).toEqual({ run: first, restartPlay: true, repeats: 0, alsoHosts: [] });
  await cancel(id);
});

test('an approval for hosts that join later names all that their play addresses there', async () => {
  writeFiles(server.project, {
    dbs: '[db]\ndb[1:3] ansible_connection=local\n',
    'added.yml':
      play(
        'localhost',
        '{add_host: {name: "{{ item }}", groups: new, ansible_connection: local}, loop: [db1, other, db3]}',
      ) + play('new', touch()),
  });
  await owner.ok('PUT', '/projects/default/environments/dbs', { inventory: ['dbs'] });
  const id = await team.launch('added.yml', 'joined', { inventory: 'staging' });
  expect((await team.pass(id)).approval).toMatchObject({ occasion: 'joined', hosts: ['db1', 'db3'] });
  expect(await server.waitFor(id, 'succeeded')).toMatchObject({ environments: ['dbs'] });
});

test('a saved launch is approved ahead for its schedule alone, until its settings, files or schedule change', async () => {
  const save = (mark) => ann.ok('PUT', NIGHTLY, { playbook: 'site.yml', inventory: 'production', extraVars: { mark } });
  const standing = () => bob.ok('GET', `${NIGHTLY}/approval`);
  const asks = async (id) => (await team.gateOf(id).finally(() => cancel(id))).kind;
  await save('nightly');
  await ann.ok('PUT', `${NIGHTLY}/schedule`, RARELY);
  expect((await ann.request('PUT', `${NIGHTLY}/approval`, {})).status).toBe(403);
  const { seen, environments, hosts } = await standing();
  expect([environments, hosts]).toEqual([[{ project: 'default', name: 'production' }], ['prod1']]);
  await bob.ok('PUT', `${NIGHTLY}/approval`, { seen });

  writeFiles(server.project, { 'last-night.log': 'no part of the project' });
  await server.waitFor(await team.fire('nightly'), 'succeeded');
  expect(team.touched('nightly')).toEqual(['prod1']);
  expect(await asks((await ann.ok('POST', `${NIGHTLY}/runs`)).id)).toBe('approval');

  await ann.ok('PUT', `${NIGHTLY}/schedule`, { ...RARELY, timeZone: 'Europe/Berlin' });
  expect((await standing()).approved.lapsed).toBe('Its schedule has changed since.');
  expect(await asks(await team.fire('nightly'))).toBe('approval');
  await ann.ok('PUT', `${NIGHTLY}/schedule`, RARELY);
  expect((await standing()).approved.lapsed).toBeUndefined();

  await save('otherwise');
  expect((await standing()).approved.lapsed).toBe('Its settings have changed since.');
  expect(await asks(await team.fire('nightly'))).toBe('approval');
  expect((await bob.request('PUT', `${NIGHTLY}/approval`, { seen })).status).toBe(409);

  await bob.ok('PUT', `${NIGHTLY}/approval`, {});
  writeFiles(server.project, { 'roles/web/templates/site.j2': 'three\n' });
  expect((await standing()).approved.lapsed).toBe('Changed since: roles/web/templates/site.j2.');
  expect(await asks(await team.fire('nightly'))).toBe('approval');
});

describe.skipIf(lacks('git'))("a repository's environment", () => {
  const LIVE = [{ project: 'shop', name: 'live' }];
  const protect = (branches) => owner.ok('PUT', '/projects/shop/environments/live', { inventory: ['hosts'], branches });
  const launch = (ref) => owner.request('POST', '/projects/shop/launches/deploy/runs', { ref });
  const continueAt = (id, ref) => owner.request('POST', `/runs/${id}/continue`, { ref });
  const environmentsOf = async (id) => (await team.gateOf(id)).approval.environments;
  const refOf = async (id) => (await owner.ok('GET', `/runs/${id}/gates/${(await team.gateOf(id)).id}`)).request.ref;
  let old;

  beforeAll(async () => {
    const repository = createRepository(server.root, 'shop');
    const hosts = '[web]\nshop1 ansible_connection=local playhead_host_id=shop-1\n';
    old = repository.commit({ hosts, 'site.yml': play('all', '{command: "true"}') });
    repository.commit({ 'README.md': 'Newer' });
    repository.git('checkout', '-b', 'hotfix');
    writeFiles(`${server.root}/shop-work`, { hosts: hosts.replace('shop1', 'renamed') });
    repository.git('commit', '-am', 'Rename the host');
    repository.git('push', repository.address, 'hotfix');
    await server.post('/projects', { name: 'shop', source: { repository: repository.address, branch: 'main' } });
    await owner.ok('PUT', '/projects/shop/launches/deploy', { playbook: 'site.yml', inventory: 'hosts' });
    await owner.ok('PUT', '/projects/shop/members/ann', { role: 'approver' });
  });

  test('is as on its branch, and takes only commits of that', async () => {
    await protect();
    const refused = { status: 403, body: { error: expect.stringContaining('only commits of main') } };
    expect(await launch('hotfix')).toMatchObject(refused);
    const { id } = (await launch(old)).body;
    expect(await environmentsOf(id)).toEqual(LIVE);
    await cancel(id);
    expect(await continueAt(id, 'hotfix')).toMatchObject(refused);
  });

  test('takes a listed branch, if that is still listed when the run is approved', async () => {
    await protect(['hotfix']);
    const { id } = (await launch('hotfix')).body;
    expect(await environmentsOf(id)).toEqual(LIVE);
    await protect();
    await team.answer(ann, id, await team.gateOf(id));
    await server.waitFor(id, 'failed');
    expect(await team.log(id)).toContain('only commits of main');
  });

  test('is not asked to approve a continued run under the name of an earlier commit', async () => {
    await protect(['hotfix']);
    const { id } = (await launch('hotfix')).body;
    expect(await refOf(id)).toBe('hotfix');
    await cancel(id);
    const onMain = (await continueAt(id)).body.id;
    expect(await refOf(onMain)).toBeUndefined();
    await cancel(onMain);
  });

  test('binds other projects', async () => {
    await protect();
    writeFiles(server.project, { borrowed: '[web]\nmine ansible_connection=local playhead_host_id=shop-1\n' });
    const foreign = await team.launch('site.yml', 'foreign', { inventory: 'borrowed' });
    expect(await environmentsOf(foreign)).toEqual(LIVE);
    expect((await team.answer(bob, foreign, { id: 'g1' })).body.error).toMatch(/an approver of the project shop/);
    await owner.ok('PUT', '/projects/shop/members/bob', { role: 'approver' });
    await team.pass(foreign);
    await server.waitFor(foreign, 'succeeded');
  });
});

test.each([
  ['added', undefined],
  ['made stricter', { approval: false }],
])('an environment that is %s while a run is going holds its next step', async (name, before) => {
  const path = '/projects/default/environments/staging';
  const put = (rules) => owner.ok('PUT', path, { inventory: ['staging'], ...rules });
  const mark = `mid-run-${name.length}`;
  writeFiles(server.project, { 'twice.yml': play('all', touch(), '{pause: {}}', touch(), '{pause: {}}', touch()) });
  if (before) await put(before);
  const id = await team.launch('twice.yml', mark, { inventory: ['staging'] });
  await team.gateOf(id);
  await put({});
  const next = (kind) => server.waitFor(id, ({ openGates }) => openGates[0]?.kind === kind);
  await team.pass(id);
  const [gate] = (await next('approval')).openGates;
  expect([gate.approval.occasion, team.touched(mark)]).toEqual(['protected', ['stage1']]);
  expect((await team.answer(ann, id, gate)).status).toBe(403);
  await team.pass(id);
  await next('pause');
  // Saving it again asks nobody anew.
  await put({});
  await team.pass(id);
  await server.waitFor(id, 'succeeded');
  expect(await gatesOf(id)).toEqual(['pause', 'approval', 'pause']);
  await owner.ok('DELETE', path);
});
