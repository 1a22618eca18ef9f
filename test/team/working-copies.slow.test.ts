import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { repositoryFolder } from '../../server/checkout/checkout.ts';
import { tidyCheckouts } from '../../server/checkout/tidy.ts';
import { LIMITS } from '../../shared/limits.ts';
import { lacks } from '../support/programs.ts';
import { startServer } from '../support/server.ts';
import { addPerson, caller, createRepository, killRunner, withStoreAt } from '../support/team.ts';

const play = (...tasks) => JSON.stringify([{ hosts: 'localhost', gather_facts: false, tasks }]);
const note = (text) => ({ shell: `echo ${text} >> {{ out }}` });
const PASSWORD = "{{ lookup('password', 'credentials/db chars=ascii_letters') }}";

describe.skipIf(lacks('git'))('runs of a project in git', () => {
  let server, repository;
  const add = (name) => server.post('/projects', { name, source: { repository: repository.address, branch: 'main' } });
  const launch = (project, playbook, out, vars = {}) =>
    server.launch({ project, playbook, concurrent: true, extraVars: { out: join(server.root, out), ...vars } });
  const run = async (...args) => server.waitFor(await launch(...args), 'succeeded');
  const noted = (out) => readFileSync(join(server.root, out), 'utf8').trim().split('\n');

  beforeAll(async () => {
    server = await startServer();
    repository = createRepository(server.root, 'site');
    const part = createRepository(server.root, 'part');
    part.commit({ 'of-part': 'part\n' });
    repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', part.address, 'part');
    repository.commit({
      'app.conf': 'db=@ENV@\n',
      'old.conf': '',
      'edit.yml': play(
        { replace: { path: '{{ playbook_dir }}/app.conf', regexp: '@ENV@', replace: '{{ env }}' } },
        { shell: 'mkdir backups; head -c {{ size | default(3) }} /dev/zero > backups/router; rm old.conf' },
        { pause: {}, when: 'wait is defined' },
        note(`$(cat app.conf part/of-part; ls backups old.conf) ${PASSWORD}`),
      ),
      'move.yml': play({ shell: 'mv part {{ out }}; ln -s {{ out }} part' }),
      'password.yml': play(
        { file: { path: '{{ playbook_dir }}/credentials/db', state: 'absent' }, when: 'renew is defined' },
        note(PASSWORD),
      ),
    });
    await Promise.all(['staging', 'production'].map(add));
  });
  afterAll(() => server?.stop());

  it('start from the commit, keep what they wrote, and share passwords within a project alone', async () => {
    const [first] = await Promise.all([1, 2].map(() => run('staging', 'edit.yml', 'staging', { env: 'staging' })));
    repository.commit({ README: 'More' });
    await run('production', 'edit.yml', 'production', { env: 'production' });
    await run('staging', 'password.yml', 'staging');
    const password = noted('staging')[2];
    expect(noted('staging')).toEqual([...Array(2).fill(`db=staging part backups: router ${password}`), password]);
    expect(noted('production')[0]).toMatch(/^db=production part backups: router [a-zA-Z]{20}$/);
    expect(noted('production')[0]).not.toContain(password);

    expect((await server.get(`/runs/${first.id}/written`)).files).toEqual([
      { path: 'app.conf', bytes: 11, stored: true },
      { path: 'backups/router', bytes: 3, stored: true },
    ]);
    expect((await server.request('GET', `/runs/${first.id}/written/file?path=app.conf`)).text).toBe('db=staging\n');
    for (const name of ['playhead.db', 'playhead.db-wal']) {
      expect(readFileSync(join(server.data, name)).includes(password)).toBe(false);
    }

    await withStoreAt(server.data, async (store) => {
      await store.db.updateTable('runs').set({ updated_at: 0 }).where('id', '=', first.id).execute();
      await tidyCheckouts(store);
    });
    const left = readdirSync(first.directory, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(left.map(({ name }) => name).sort()).toEqual(['app.conf', 'router']);
    await caller(server).ok('DELETE', `/runs/${first.id}`);
    expect(existsSync(dirname(first.directory))).toBe(false);
  });

  it('have the commit’s time on their files, and are not tidied through a link', async () => {
    const { id } = await run('staging', 'move.yml', 'moved');
    await withStoreAt(server.data, async (store) => {
      await store.db.updateTable('runs').set({ updated_at: 0 }).where('id', '=', id).execute();
      await tidyCheckouts(store);
    });
    expect(readdirSync(join(server.root, 'moved')).sort()).toEqual(['.git', 'of-part']);
    expect(statSync(join(server.root, 'moved/of-part')).mtimeMs / 1000).toBe(
      Number(repository.git('log', '-1', '--format=%ct')),
    );
  });

  it('get a new password once a playbook deletes its file', async () => {
    for (const vars of [{}, { renew: true }, {}]) await run('production', 'password.yml', 'renewed', vars);
    const [old, renewed, later] = noted('renewed');
    expect([renewed === old, later]).toEqual([false, renewed]);
  });

  it('resume with what they wrote where their working copy is not, or say where it is', async () => {
    const sizes = [3, LIMITS.keptWrittenBytes + 1];
    const [small, large] = await Promise.all(
      sizes.map(async (size) => {
        const id = await launch('staging', 'edit.yml', 'resumed', { env: 'resumed', wait: true, size });
        const { directory, openGates } = await server.waitFor(id, 'waiting');
        await killRunner(server, id);
        rmSync(dirname(directory), { recursive: true });
        await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action: 'continue' });
        await server.post(`/runs/${id}/resume`);
        return id;
      }),
    );
    await server.waitFor(small, 'succeeded');
    await server.waitFor(large, 'interrupted');
    expect(noted('resumed')).toEqual([expect.stringMatching(/^db=resumed part backups: router \w+$/)]);
    expect((await server.events(large)).at(-1).reason).toContain(
      'backups/router, which is only in its working copy on',
    );
    await server.post(`/runs/${large}/cancel`);
  });

  it('adopt the passwords of the checkout that a project of the release before last ran in', async () => {
    await add('old');
    const runs = [];
    for (const password of ['older', 'newest']) {
      const commit = repository.commit({ README: password });
      const folder = join(server.data, 'checkouts', repositoryFolder(repository.address), commit, 'credentials');
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, 'db'), `${password}\n`, { mode: 0o600 });
      runs.push({ id: password, project: 'old', git_commit: commit, created_at: Date.now() + runs.length });
    }
    await withStoreAt(server.data, async ({ db }) => {
      const ended = await db.selectFrom('runs').selectAll().where('status', '=', 'succeeded').executeTakeFirst();
      await db
        .insertInto('runs')
        .values(runs.map((columns) => ({ ...ended, ...columns })))
        .execute();
      await db.updateTable('projects').set({ created_at: null }).where('name', '=', 'old').execute();
    });
    await run('old', 'password.yml', 'adopted');
    expect(noted('adopted')).toEqual(['newest']);
  });

  it('leave nothing to a later project of the same name', async () => {
    const { id } = await run('production', 'password.yml', 'namesake');
    await caller(server).ok('DELETE', '/projects/production');
    await add('production');
    const stranger = await addPerson(server, 'stranger', { production: 'admin' });
    expect((await stranger.ok('GET', '/runs')).runs).toEqual([]);
    expect((await stranger.request('GET', `/runs/${id}/export`)).status).toBe(404);
    expect(JSON.stringify(await stranger.ok('GET', '/audit'))).not.toMatch(/launched|deleted/);
    expect((await server.get(`/runs/${id}`)).project).toMatch(/^production \(deleted \w+\)$/);
    await run('production', 'password.yml', 'namesake');
    expect(new Set(noted('namesake')).size).toBe(2);
  });
});
