import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCli } from '../support/cli.ts';
import { INITDB, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { eventually, startServer } from '../support/server.ts';
import { addPerson, caller } from '../support/team.ts';
import { startWorker } from '../support/worker.ts';

const note = (step) => ({ shell: `echo {{ who }} ${step} >> {{ log }}` });
const pause = { pause: { prompt: 'drained' }, when: 'stop | default(false)' };
const play = (...tasks) => JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]);
const FILES = {
  plain: 'plain1 ansible_connection=local\n',
  production: 'web1 ansible_connection=local\n',
  edge: 'edge1 ansible_connection=local\n',
  databases: 'db1 ansible_connection=local\n',
  'deploy.yml': play(note('begins'), pause, note('ends')),
  'patch.yml': play(note('begins'), pause, note('ends')),
  'twice.yml': play(note('begins'), pause, note('goes on'), { pause: { prompt: 'again' } }, note('ends')),
  later: 'later1 ansible_connection=local\n',
  'cross.yml': play(
    pause,
    { add_host: { name: '{{ far }}', ansible_connection: 'local' } },
    { ...note('reaches'), delegate_to: '{{ far }}' },
  ),
  'reach.yml': play(
    { add_host: { name: 'web1', ansible_connection: 'local' } },
    { ...note('reaches'), delegate_to: 'web1' },
  ),
};

describe.skipIf(lacks('PostgreSQL', INITDB))('locks across two servers and two workers', () => {
  let cluster, one, two;
  const workers = {};
  const addWorker = async (name) => {
    workers[name] = await startWorker(name, one.env, ['--labels', name, '--max-runs', '2']);
  };
  beforeAll(async () => {
    cluster = await startPostgres();
    const { env } = await cluster.createDatabase();
    one = await startServer({ files: FILES, env });
    two = await startServer({ project: one.project, env });
    await Promise.all(['east', 'west'].map(addWorker));
    await caller(one).ok('PUT', '/projects/default/environments/production', {
      inventory: ['production'],
      approval: false,
    });
    await caller(one).ok('PUT', '/projects/default/environments/databases', { inventory: ['databases'] });
  });
  afterAll(async () => {
    await Promise.all(Object.values(workers).map((worker) => worker.kill()));
    await two?.stop();
    await one?.stop();
    await cluster.stop();
  });

  const request = (workerLabel, log, who, { stop, ...more } = {}) => ({
    playbook: 'deploy.yml',
    inventory: ['plain'],
    workerLabel,
    extraVars: { log, who, stop },
    ...more,
  });
  const noted = (log) => readFileSync(join(one.project, log), 'utf8').trim().split('\n');
  const gateOf = async (id, test) => (await one.waitFor(id, (run) => run.openGates.some(test))).openGates.find(test);
  const ofKind = (id, wanted) => gateOf(id, ({ kind }) => kind === wanted);
  const behind = (id, holder) => gateOf(id, ({ lock }) => lock?.run === holder);
  const pass = async (id, kind, person = caller(two)) =>
    person.ok('POST', `/runs/${id}/gates/${(await ofKind(id, kind)).id}`, { action: 'continue' });
  const statusOf = async (id) => (await two.waitFor(id)).status;

  it('let a burst of launches through one at a time, and a request sent to both servers start one run', async () => {
    const body = request('east', 'burst', 'keyed');
    const sent = [one, two].map((server) => server.request('POST', '/runs', body, { 'idempotency-key': 'k' }));
    const others = [
      one.launch(request('west', 'burst', 'a')),
      two.launch(request('east', 'burst', 'b')),
      two.launch(request('west', 'burst', 'c')),
    ];
    const [first, again] = await Promise.all(sent);
    expect(again.body).toEqual(first.body);
    for (const id of [first.body.id, ...(await Promise.all(others))]) expect(await statusOf(id)).toBe('succeeded');
    expect(noted('burst').join('\n')).toMatch(/^(?:(\w+) begins\n\1 ends\n?){4}$/);
  });

  it('are freed by a holder whose worker is killed, and taken again when it is resumed', async () => {
    const holder = await one.launch(request('east', 'killed', 'holder', { stop: true }));
    const next = await two.launch(request('west', 'killed', 'next', { stop: true }));
    await Promise.all([ofKind(holder, 'pause'), behind(next, holder)]);
    await workers.east.kill();
    await ofKind(next, 'pause');
    await addWorker('east');
    await one.post(`/runs/${holder}/resume`);
    await behind(holder, next);
    await pass(next, 'pause');
    await pass(holder, 'pause');
    expect(await statusOf(holder)).toBe('succeeded');
    expect(noted('killed')).toEqual(['holder begins', 'next begins', 'next ends', 'holder ends']);
  });

  it('of an environment hold for other playbooks, terminals and hosts that join later', async () => {
    const otto = await addPerson(one, 'otto', { default: 'operator' });
    const production = { inventory: ['production'], concurrent: true };
    const holder = await one.launch(request('east', 'shared', 'holder', { ...production, stop: true }));
    await ofKind(holder, 'pause');

    const patch = await two.launch(request('west', 'shared', 'patch', { ...production, playbook: 'patch.yml' }));
    const gate = await behind(patch, holder);
    expect(gate.lock.environment).toEqual({ project: 'default', name: 'production' });
    expect((await otto.request('POST', `/runs/${patch}/gates/${gate.id}`, { action: 'continue' })).status).toBe(403);
    await pass(patch, 'lock');
    expect(await statusOf(patch)).toBe('succeeded');

    const free = await two.launch(request('west', 'shared', 'free', { playbook: 'reach.yml', concurrent: true }));
    await behind(free, holder);
    // It has the lock of its playbook, so it goes before those who have yet to get any.
    const holding = await two.launch(request('west', 'shared', 'holding', { playbook: 'reach.yml' }));
    await behind(holding, holder);

    const args = ['run', 'patch.yml', '-i', 'production', '-e', 'log=shared who=terminal'];
    const terminal = startCli(one.project, args, { env: one.env });
    await eventually(async () =>
      (await one.get('/runs')).runs.some((run) => run.origin === 'terminal' && run.waitsFor),
    );
    await pass(holder, 'pause');
    const { code, stdout, stderr } = await terminal.done;
    expect([code, stdout.includes(holder), stderr.includes(`Waits for run ${holder}`)]).toEqual([0, false, true]);
    expect(noted('shared').join(', ')).toBe(
      'holder begins, patch begins, patch ends, holder ends, holding reaches, free reaches, terminal begins, terminal ends',
    );
  });

  it('of an environment that is added under two runs make one wait for the other', async () => {
    const launch = (who, playbook) =>
      one.launch(request('west', 'added', who, { inventory: ['later'], playbook, stop: true }));
    const [second, first] = [await launch('second', 'deploy.yml'), await launch('first', 'twice.yml')];
    await Promise.all([first, second].map((id) => ofKind(id, 'pause')));
    await caller(one).ok('PUT', '/projects/default/environments/later', { inventory: ['later'], approval: false });
    await pass(first, 'pause');
    const again = await gateOf(first, ({ prompt }) => prompt === 'again');
    await pass(second, 'pause');
    const { openGates } = await one.waitFor(second, ({ waitsFor, finishedAt }) => waitsFor || finishedAt);
    expect(openGates).toMatchObject([{ lock: { run: first, environment: { name: 'later' } } }]);
    await two.post(`/runs/${first}/gates/${again.id}`, { action: 'continue' });
    expect(await statusOf(second)).toBe('succeeded');
    expect(noted('added').slice(2)).toEqual(['first goes on', 'first ends', 'second ends']);
  });

  it('fail the step of a run that would wait for one which waits for it', async () => {
    await caller(one).ok('PUT', '/projects/default/environments/edge', { inventory: ['edge'], approval: false });
    const launch = (who, far) =>
      one.launch({
        playbook: 'cross.yml',
        inventory: [who],
        workerLabel: 'west',
        extraVars: { log: 'cross', who, far, stop: true },
      });
    const [edge, production] = [await launch('edge', 'web1'), await launch('production', 'edge1')];
    await ofKind(production, 'pause');
    await pass(edge, 'pause');
    await behind(edge, production);
    await pass(production, 'pause');
    expect([await statusOf(production), await statusOf(edge)]).toEqual(['failed', 'succeeded']);
    expect((await two.request('GET', `/runs/${production}/log`)).text).toContain(`edge, which run ${edge}`);
    expect(noted('cross')).toEqual(['edge reaches']);
  });

  it('of two environments are overridden one by one', async () => {
    await caller(one).ok('PUT', '/projects/default/environments/edge', { inventory: ['edge'], approval: false });
    const launch = (who, inventory, stop) =>
      one.launch(request('west', 'both', who, { inventory, stop, concurrent: true }));
    const holders = [await launch('edge', ['edge'], true), await launch('production', ['production'], true)];
    await Promise.all(holders.map((id) => ofKind(id, 'pause')));
    const both = await launch('both', ['edge', 'production']);
    for (const holder of holders) {
      await two.post(`/runs/${both}/gates/${(await behind(both, holder)).id}`, { action: 'continue' });
    }
    expect(await statusOf(both)).toBe('succeeded');
    for (const id of holders) await one.post(`/runs/${id}/cancel`);
    await Promise.all(holders.map(statusOf));
  });

  it('tell a continued run what the run that it waited for has changed', async () => {
    const stopped = await one.launch(request('east', 'since', 'stopped', { stop: true }));
    await ofKind(stopped, 'pause');
    await one.post(`/runs/${stopped}/cancel`);
    await statusOf(stopped);
    const other = await two.launch(request('west', 'since', 'other', { step: true }));
    await ofKind(other, 'step');
    const { id } = await one.post(`/runs/${stopped}/continue`);
    await behind(id, other);
    await two.post(`/runs/${other}/gates/${(await ofKind(other, 'step')).id}`, { action: 'finish' });
    expect((await ofKind(id, 'changed-since')).prompt).toContain(`Run ${other} has changed plain1`);
    await one.post(`/runs/${id}/cancel`);
  });

  it('are taken after approval, in the order of the approvals', async () => {
    const ann = await addPerson(one, 'ann', { default: 'approver' });
    const launch = (who, stop) => one.launch(request('west', 'approved', who, { inventory: ['databases'], stop }));
    const [last, middle, first] = [await launch('last'), await launch('middle'), await launch('first', true)];
    await Promise.all([last, middle].map((id) => ofKind(id, 'approval')));
    await pass(first, 'approval', ann);
    await ofKind(first, 'pause');
    for (const id of [middle, last]) {
      await pass(id, 'approval', ann);
      await behind(id, first);
    }
    await pass(first, 'pause', ann);
    expect(await statusOf(last)).toBe('succeeded');
    expect(noted('approved').filter((line) => line.endsWith('ends'))).toEqual([
      'first ends',
      'middle ends',
      'last ends',
    ]);
  });
});
