// Credentials, saved launches and schedules.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { FILES, HOSTS, playbook, request } from '../server/playbooks.ts';
import { INITDB, query, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { eventually, startServer, writeFiles } from '../support/server.ts';
import { makeKey, startSshd } from '../support/sshd.ts';
import { addPerson, caller, createRepository, killRunner, messagesOf, withStoreAt } from '../support/team.ts';
import { startWorker } from '../support/worker.ts';

const VAULT_PASSWORD = 'opens-the-vault';
const CREDENTIALS = '/projects/default/credentials';
const LAUNCHES = '/projects/default/launches';
const YEARLY = { cron: '0 0 1 1 *', timeZone: 'UTC' };
const VAULTED = {
  'vaulted.yml': playbook(['pause: {}', 'include_vars: secret.yml', 'debug: {msg: "{{ word | length }}"}']),
  'secret.yml': encrypt(Buffer.from('word: abcdefgh\n'), { label: 'default', password: VAULT_PASSWORD }),
};

let server, owner;
beforeAll(async () => {
  server = await startServer({
    files: { ...FILES, ...VAULTED, 'length.yml': playbook(['debug: {msg: "{{ db_password | length }}"}']) },
  });
  owner = caller(server);
  await owner.ok('PUT', `${CREDENTIALS}/vault`, { kind: 'vaultPassword', secret: VAULT_PASSWORD });
});
afterAll(() => server?.stop());

const errorOf = async (...args) => (await owner.request(...args)).body.error;

describe('a credential', () => {
  it('is used again by a resume, and is neither shown nor stored in the clear', async () => {
    const id = await server.launch(request('vaulted.yml', { credentials: ['vault'], limit: 'web1' }));
    const { openGates, needs } = await server.waitFor(id, 'waiting');
    expect(needs).toEqual([]);
    await killRunner(server, id);
    await server.post(`/runs/${id}/resume`);
    await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action: 'continue' });
    await server.waitFor(id, 'succeeded');
    expect((await server.request('GET', `/runs/${id}/log`)).text).toMatch(/"msg": "?8/);
    const shown = JSON.stringify([
      await server.get(CREDENTIALS),
      await server.get('/audit'),
      await server.get(`/runs/${id}`),
    ]);
    const stored = Buffer.concat(readdirSync(server.data).map((name) => readFileSync(join(server.data, name))));
    expect([shown.includes(VAULT_PASSWORD), stored.includes(VAULT_PASSWORD)]).toEqual([false, false]);
  });

  it.skipIf(lacks('sshd'))(
    'signs in over SSH as a key with a passphrase, which is checked when it is saved',
    async () => {
      const sshd = await startSshd();
      try {
        const file = join(server.root, 'key');
        const publicKey = makeKey(file, '-N', 'the passphrase');
        writeFiles('/', { [sshd.authorizedKeys]: `${publicKey}\n` });
        const hosts = readFileSync(sshd.inventory, 'utf8').replace(/ansible_(ssh_)?private_key_file=\S+/g, '');
        writeFiles(server.project, { 'ssh/hosts': hosts, 'ping.yml': playbook(['ping:']) });
        const key = { kind: 'sshKey', secret: readFileSync(file, 'utf8').replaceAll('\n', '\r\n') };
        expect(await errorOf('PUT', `${CREDENTIALS}/key`, key)).toMatch(/cannot be read: .*passphrase/);
        expect(await errorOf('PUT', `${CREDENTIALS}/key`, { ...key, secret: publicKey })).toMatch(/public key/);
        await owner.ok('PUT', `${CREDENTIALS}/key`, { ...key, passphrase: 'the passphrase' });
        const statusWith = async (credentials) =>
          (await server.waitFor(await server.launch({ playbook: 'ping.yml', inventory: ['ssh/hosts'], credentials })))
            .status;
        expect(await Promise.all([statusWith([]), statusWith(['key'])])).toEqual(['failed', 'succeeded']);
      } finally {
        await sshd.stop();
      }
    },
  );

  it('belongs to one project, and a run takes one of a kind', async () => {
    await server.post('/projects', { name: 'other', source: { folder: server.project } });
    expect(await errorOf('POST', '/runs', request('hello.yml', { project: 'other', credentials: ['vault'] }))).toMatch(
      /other has no credential "vault"/,
    );
    await owner.ok('PUT', `${CREDENTIALS}/sudo`, { kind: 'becomePassword', secret: 'for-becoming' });
    expect(
      await errorOf('POST', '/runs', request('hello.yml', { credentials: ['sudo'], becomePassword: 'typed' })),
    ).toMatch(/takes one become password/);
  });
});

describe('a saved launch', () => {
  const path = `${LAUNCHES}/${encodeURIComponent('Nächtlich 1')}`;
  const saved = async (name) => (await server.get(LAUNCHES)).launches.find((launch) => launch.name === name);

  /** Makes a schedule due, and gives its firing. */
  async function fire(name, lateMs = 0) {
    const due = { next_at: Date.now() - lateMs, fired_at: null };
    await withStoreAt(server.data, ({ db }) =>
      db.updateTable('saved_launches').set(due).where('name', '=', name).execute(),
    );
    return eventually(async () => (await saved(name)).fired);
  }

  it('runs with a secret variable that it does not show, and keeps its credentials from deletion', async () => {
    await owner.ok(
      'PUT',
      path,
      request('length.yml', { limit: 'web1', credentials: ['vault'], extraVars: { db_password: 'eleven-long' } }),
    );
    const { settings, secretVariables } = await saved('Nächtlich 1');
    expect([settings.extraVars, secretVariables]).toEqual([{ db_password: '********' }, ['db_password']]);
    expect(await errorOf('PUT', path, settings)).toMatch(/in the place of a secret/);
    const { id } = await server.waitFor((await server.post(`${path}/runs`)).id, 'succeeded');
    expect((await server.request('GET', `/runs/${id}/log`)).text).toMatch(/"msg": "?11/);
    expect(await errorOf('DELETE', `${CREDENTIALS}/vault`)).toMatch(/"Nächtlich 1" uses/);
    expect(await errorOf('PUT', `${LAUNCHES}/x`, request('none.yml'))).toMatch(/has no playbook/);
  });

  it('takes a schedule in its time zone, and explains a bad one', async () => {
    const { nextAt } = await owner.ok('PUT', `${path}/schedule`, { cron: '30 2 1 1 *', timeZone: 'Asia/Tokyo' });
    expect(new Date(nextAt).toISOString()).toMatch(/-12-31T17:30:00/);
    for (const [change, reason] of [
      [{ cron: '61 * * * *' }, /minute: 61/],
      [{ cron: '* * *' }, /five/],
      [{ cron: '0 0 30 2 *' }, /no time that is still to come/],
      [{ timeZone: 'Mars/Olympus' }, /not a time zone/],
    ]) {
      expect(await errorOf('PUT', `${path}/schedule`, { ...YEARLY, ...change })).toMatch(reason);
    }
    await owner.ok('DELETE', `${path}/schedule`);
    expect((await saved('Nächtlich 1')).schedule).toBeUndefined();
  });

  it('is not started by its schedule long after its time, on top of its last run, or for someone who has left', async () => {
    const author = await addPerson(server, 'author', { default: 'operator' });
    await author.ok('PUT', `${LAUNCHES}/gated`, request('gate.yml', { secondPerson: true }));
    await author.ok('PUT', `${LAUNCHES}/gated/schedule`, {
      ...YEARLY,
      cron: `0 0 1 ${((new Date().getMonth() + 6) % 12) + 1} *`,
    });
    expect((await fire('gated', 86_400_000)).problem).toMatch(/No server was running/);
    const { run } = await fire('gated');
    expect(await server.waitFor(run, 'waiting')).toMatchObject({ by: 'schedule: gated', barred: 'author' });
    expect((await fire('gated')).problem).toBe(`Its last run, ${run}, is still waiting.`);
    await owner.ok('PUT', '/projects/default/members/author', { role: 'viewer' });
    expect((await fire('gated')).problem).toMatch(/author, who saved it, may no longer launch/);
    await owner.ok('DELETE', '/accounts/author');
    await addPerson(server, 'author', { default: 'operator' });
    expect((await fire('gated')).problem).toMatch(/author \(deleted\), who saved it, may no longer launch/);
    expect((await server.get('/runs?playbook=gate.yml')).runs).toHaveLength(1);
    await server.post(`/runs/${run}/cancel`, { force: true });
  });
});

it('names a lost key, and works again once the credential is entered again', async () => {
  await server.kill('SIGTERM');
  rmSync(join(server.data, 'seal.key'));
  await server.start();
  const launch = request('hello.yml', { credentials: ['vault'] });
  expect(await errorOf('POST', '/runs', launch)).toMatch(/"vault" was encrypted with another key/);
  expect((await server.get(CREDENTIALS)).credentials.every(({ unreadable }) => unreadable)).toBe(true);
  await owner.ok('PUT', `${CREDENTIALS}/vault`, { kind: 'vaultPassword', secret: VAULT_PASSWORD });
  await server.waitFor(await server.launch(launch), 'succeeded');
});

describe.skipIf(lacks('initdb', INITDB ?? false) || lacks('git'))('two servers and a worker on PostgreSQL', () => {
  let postgres, url, servers, one, two, data, worker;
  beforeAll(async () => {
    postgres = await startPostgres();
    const database = await postgres.createDatabase();
    url = database.url;
    data = join(server.root, 'worker');
    [one, two, worker] = await Promise.all([
      startServer({ env: database.env }),
      startServer({ env: database.env }),
      startWorker('far', { ...process.env, ...database.env, PLAYHEAD_DATA: data }),
    ]);
    servers = [one, two];
  });
  afterAll(async () => {
    await Promise.all([worker?.kill(), one?.stop(), two?.stop()]);
    await postgres?.stop();
  });

  it('fire a schedule once, and the worker fetches the commit and the credential itself', async () => {
    const repository = createRepository(one.root, 'site');
    const site = playbook(['include_vars: secret.yml', 'debug: {msg: "{{ word | length }} {{ playbook_dir }}"}']);
    const commit = repository.commit({ ...VAULTED, hosts: HOSTS, 'site.yml': site });
    await one.post('/projects', { name: 'site', source: { repository: repository.address, branch: 'main' } });
    const person = await addPerson(two, 'person', { site: 'admin' });
    await person.ok('PUT', '/projects/site/credentials/vault', { kind: 'vaultPassword', secret: VAULT_PASSWORD });
    const names = ['a', 'b'];
    for (const name of names) {
      await person.ok(
        'PUT',
        `/projects/site/launches/${name}`,
        request('site.yml', { limit: 'web1', credentials: ['vault'] }),
      );
      await person.ok('PUT', `/projects/site/launches/${name}/schedule`, YEARLY);
    }
    // While the rows are locked, both servers read them as due and wait to claim them.
    const due = `update saved_launches set next_at = ${Date.now() + 500}`;
    await query(
      url,
      `begin; ${due}; commit; begin; select 1 from saved_launches for update; select pg_sleep(2.5); commit`,
    );
    await eventually(async () =>
      (await person.ok('GET', '/projects/site/launches')).launches.every(({ fired }) => fired?.run),
    );
    const { runs } = await person.ok('GET', '/runs');
    for (const { id } of runs) expect((await one.waitFor(id, 'succeeded')).commit).toBe(commit);
    expect((await messagesOf(two, runs[0].id))[0]).toContain(`8 ${data}/working-copies/`);
    expect((await person.ok('GET', '/runs')).runs.map(({ by }) => by).sort()).toEqual(
      names.map((name) => `schedule: ${name}`),
    );
    expect((await person.ok('GET', '/audit?search=as saved by person')).entries).toHaveLength(2);
    expect(servers.map(({ output }) => /error/i.test(output))).toEqual([false, false]);
  });
});
