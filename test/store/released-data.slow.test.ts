// What release 4b94b44 stored must open and resume ever after. The fixture is never made again.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { applyEvent, createRunState, snapshot } from '../../shared/run-state/index.ts';
import { FROZEN_KEY, thaw } from '../support/frozen.ts';
import { INITDB, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { eventually, startServer } from '../support/server.ts';
import { caller, signIn } from '../support/team.ts';
import { startWorker } from '../support/worker.ts';

/** Where each run was killed, and the gates that it must ask at, as kind and hosts, from then on. */
const STORIES = {
  loop: [],
  retry: [],
  'loop-retry': [],
  'block-retry': [],
  'in-flight': ['unknown-outcome 2001:db8::1'],
  'item-in-flight': ['unknown-outcome 2001:db8::1', 'unknown-outcome web1'],
  'handler-in-flight': ['unknown-outcome 2001:db8::1', 'unknown-outcome web1'],
  'held-failure': ['failure 2001:db8::1'],
  hold: ['hold'],
  'vars-prompt': ['vars-prompt'],
  pause: ['pause 2001:db8::1'],
  git: ['pause web1'],
};
const ANSWERS = { failure: { action: 'retry' }, 'vars-prompt': { action: 'continue', values: { release: '7' } } };

describe.each(['SQLite', 'PostgreSQL'])('what 4b94b44 stored in %s', (kind) => {
  if (kind === 'PostgreSQL' && lacks('PostgreSQL', INITDB)) return void it.skip('needs PostgreSQL');
  let root, postgres, server, worker, facts;

  beforeAll(async () => {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'playhead-frozen-')));
    postgres = kind === 'PostgreSQL' ? await startPostgres() : undefined;
    const url = (await postgres?.createDatabase())?.url;
    facts = await thaw(root, url);
    const env = url ? { PLAYHEAD_DATABASE_URL: url, PLAYHEAD_KEY: FROZEN_KEY } : {};
    server = await startServer({ project: join(root, 'project'), data: join(root, 'data'), env });
    if (url) worker = await startWorker('worker1', server.env);
  });

  afterAll(async () => {
    await server?.stop();
    await worker?.kill();
    await postgres?.stop();
    rmSync(root, { recursive: true, force: true });
  });

  const logOf = async (id) => (await server.request('GET', `/runs/${id}/log`)).text;

  it('has every run, with all its events', async () => {
    for (const [id, count] of Object.entries(facts.events)) {
      const events = await server.events(id);
      expect(events.map(({ seq }) => seq)).toEqual(Array.from({ length: count }, (_, at) => at + 1));
      await server.get(`/runs/${id}/snapshot`);
      const halfway = createRunState();
      for (const event of events.slice(0, count >> 1)) applyEvent(halfway, event);
      expect((await server.get(`/runs/${id}/snapshot?at=${halfway.seq}`)).state).toEqual(snapshot(halfway));
    }
    expect((await server.get(`/runs/${facts.finished.cancelled}`)).status).toBe('cancelled');
  });

  it('has their hosts in the fleet, as the runs themselves show them', async () => {
    const { hosts, runs } = await server.get('/hosts?playbook=failing.yml&project=default');
    const shown = (await server.get(`/runs/${hosts[0].lastRun}/hosts`)).hosts;
    expect(hosts.map(({ name, lastEnding }) => `${name} ${lastEnding}`)).toEqual(
      shown.map(({ name, ending }) => `${name} ${ending}`).sort(),
    );
    expect(runs[hosts[0].lastRun].playbook).toBe('failing.yml');
    const [git] = (await server.get('/hosts?project=shop')).hosts;
    expect(git).toMatchObject({ name: 'web1', lastSuccess: facts.stories.git.whole, lastEnding: 'stopped' });
    expect((await server.get(`/hosts/web1/runs?id=${git.id}`)).runs).toHaveLength(2);
  });

  it('shows a finished run and its export alike', async () => {
    const exported = readFileSync(new URL('../fixtures/stored/export-3.playhead', import.meta.url));
    for (const id of [facts.finished.failed, (await server.post('/imports', exported)).id]) {
      expect(await server.get(`/runs/${id}`)).toMatchObject({ status: 'failed', exitCode: 2, hosts: 2 });
      expect(await logOf(id)).toMatch(/\+port = 8080.*Grüße, 2001:db8::1.*Out of order.*PLAY RECAP/s);
      const { position } = (await server.events(id)).find(({ type }) => type === 'task.started');
      const { text } = await server.get(`/runs/${id}/source?path=${encodeURIComponent(position.file)}`);
      expect(text).toBe(readFileSync(join(root, 'project/failing.yml'), 'utf8'));
    }
  });

  it('keeps people, roles, credentials, saved launches and the audit', async () => {
    expect((await server.get('/audit?limit=200')).entries.length).toBeGreaterThanOrEqual(facts.audit);
    const byToken = caller(server, { authorization: `Bearer ${facts.token}` });
    for (const operator of [byToken, caller(server, { authorization: '', cookie: facts.cookie })]) {
      const { projects } = await operator.ok('GET', '/projects');
      expect(projects.map(({ name, role }) => `${name} ${role}`)).toEqual(['default operator', 'shop admin']);
    }
    const viewer = await signIn(server, 'viewer1');
    expect((await viewer.request('GET', `/runs/${facts.finished.failed}`)).status).toBe(200);
    expect((await viewer.request('GET', `/runs/${facts.stories.git.whole}`)).status).toBe(404);
    expect((await byToken.ok('GET', '/audit?project=shop')).entries.map(({ run }) => run)).toContain(
      facts.stories.git.whole,
    );
    expect((await server.get('/projects/shop/credentials')).credentials).toMatchObject([
      { name: 'vault', kind: 'vaultPassword', unreadable: false },
    ]);
    expect((await server.get('/projects/default/launches')).launches[0]).toMatchObject({
      name: 'Nightly',
      savedBy: 'operator1',
      secretVariables: ['db_password'],
      schedule: { cron: '0 0 0 29 2 *', timeZone: 'Europe/Berlin' },
    });
    const { id } = await byToken.ok('POST', '/projects/default/launches/Nightly/runs', {});
    expect(await server.waitFor(id)).toMatchObject({ status: 'succeeded', hosts: 1 });
  });

  it("gives a later namesake nothing of a deleted project's", async () => {
    await server.post('/projects', { name: 'gone', source: { folder: join(root, 'project') } });
    expect((await server.get('/runs?project=gone')).runs).toEqual([]);
    expect((await server.get(`/runs/${facts.finished.ofDeletedProject}`)).project).toMatch(/^gone \(deleted \w+\)$/);
  });

  /** Answers every gate, and gives the ended run with what was asked. */
  async function resume(id) {
    const asked = [];
    await server.post(`/runs/${id}/resume`);
    const run = await eventually(async () => {
      const now = await server.get(`/runs/${id}`);
      for (const gate of now.status === 'waiting' ? now.openGates : []) {
        const answer = ANSWERS[gate.kind] ?? { action: 'continue' };
        const { status, body } = await server.request('POST', `/runs/${id}/gates/${gate.id}`, answer);
        if (status !== 200) continue;
        asked.push(...(body.hosts.length > 0 ? body.hosts.map((host) => `${gate.kind} ${host}`) : [gate.kind]));
      }
      return !['queued', 'running', 'waiting'].includes(now.status) && now;
    }, `run ${id} to end`);
    return { ...run, asked: asked.sort() };
  }

  /** By host, each row's name and how it ended. */
  async function resultsOf(id) {
    const [names, results] = [new Map(), {}];
    for (const event of await server.events(id)) {
      if (event.type === 'task.started') names.set(event.task, event.name);
      if (event.type === 'host.finished') (results[event.host] ??= []).push(`${names.get(event.task)} ${event.status}`);
    }
    return results;
  }

  // Each story was also run without a kill, and must come to the same.
  async function expectResumed(story) {
    const { interrupted, whole, status, counts, wholeTraces } = facts.stories[story];
    const run = await resume(interrupted);
    const folder = join(root, 'traces', story);
    const traces = readdirSync(folder).map((host) => [host, readFileSync(join(folder, host), 'utf8')]);
    expect(Object.fromEntries(traces)).toEqual(wholeTraces);
    expect(run).toMatchObject({ status, counts, asked: STORIES[story] ?? [] });
    expect(await resultsOf(interrupted)).toEqual(await resultsOf(whole));
  }

  it('adopts the password in the checkout for new runs', async () => {
    mkdirSync(join(server.root, 'traces/git'), { recursive: true });
    const id = await server.launch({
      project: 'shop',
      playbook: 'site.yml',
      inventory: ['hosts'],
      extraVars: { root: server.root },
    });
    await server.waitFor(id, 'waiting');
    expect(readFileSync(join(server.root, 'traces/git/web1'), 'utf8')).toBe(facts.stories.git.traces.web1);
    await server.post(`/runs/${id}/cancel`);
  });

  it.concurrent.each(Object.keys(STORIES))('resumes "%s" with no step run twice or lost', expectResumed);

  it.concurrent('tells 2001:db8::1 from 2001:db8::1:1, whose old keys were alike', () => expectResumed('twins'));
});
