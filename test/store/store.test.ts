import { execFile } from 'node:child_process';
import { cpSync, createReadStream, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { importRun } from '../../server/history/archive/import.ts';
import { createRun } from '../../server/launching/new-run.ts';
import { keyText } from '../../server/engine/journal/entries.ts';
import { Recorder } from '../../server/recording/recorder.ts';
import { textLog } from '../../server/history/reports.ts';
import { ownIdentity } from '../../server/store/runner-identity.ts';
import { superviseRuns } from '../../server/supervision/supervise.ts';
import { answerGate, readOpenGates } from '../../server/store/gates.ts';
import { takeLease } from '../../server/store/leases.ts';
import { dropJournal, handOverJournal, readJournal } from '../../server/store/journals.ts';
import { requestCancel, requeueRun } from '../../server/store/lifecycle.ts';
import { readBodies, readEventLines } from '../../server/store/log.ts';
import { applyRetention, eraseRun } from '../../server/store/retention.ts';
import { findRun, lockRun } from '../../server/store/runs.ts';
import { listRuns } from '../../server/store/search.ts';
import { readSources, shareSources } from '../../server/store/sources.ts';
import { openStore } from '../../server/store/store.ts';
import { CLI } from '../support/cli.ts';
import { INITDB, query, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { eventually } from '../support/server.ts';

const FIXTURES = fileURLToPath(new URL('../fixtures/stored', import.meta.url));
const LAUNCH = { directory: '/project', playbooks: ['site.yml'], inventory: [] };
const ELSEWHERE = JSON.stringify({ machine: 'another', pid: 1, started: '1' });
const FINISHED = { type: 'run.finished', status: 'succeeded', exitCode: 0 };

const KINDS = lacks('PostgreSQL', INITDB) ? ['SQLite'] : ['SQLite', 'PostgreSQL'];

let cluster;
beforeAll(async () => void (cluster = INITDB && (await startPostgres())));
afterAll(() => cluster?.stop());

async function openNew(kind) {
  return open(writeProject({}), kind === 'PostgreSQL' ? (await cluster.createDatabase()).postgres : undefined);
}

async function open(folder = writeProject({}), postgres = undefined) {
  const store = await openStore({ folder, postgres }, 'server');
  onTestFinished(() => store.close());
  return store;
}

async function record(store, { id, runner = ELSEWHERE, launch = LAUNCH } = {}) {
  const lease = await store.db.transaction().execute(async (transaction) => {
    if (id) await requeueRun(transaction, id, 'tester');
    else id = await createRun(store, transaction, launch, {}, { by: 'tester', origin: 'terminal' });
    return takeLease(transaction, id, runner);
  });
  const recorder = await Recorder.open(store, lease, LAUNCH, []);
  // Without its heartbeat it is like a runner whose event loop is blocked.
  recorder.close();
  return { id, recorder };
}

const step = (recorder, result) =>
  recorder.emit({ type: 'host.finished', task: 1, host: 'h', status: 'ok', ms: 0 }, { result });
const expireLeases = (store) => store.db.updateTable('runs').set({ lease_expires: 1 }).execute();
const types = async (store, id) => (await readEventLines(store.db, id, 0, 99)).map((line) => JSON.parse(line).type);

async function collect(parts) {
  const all = [];
  for await (const part of parts) all.push(part);
  return all;
}

async function expectTheRun(store, id) {
  const run = await findRun(store.db, id);
  expect(run).toMatchObject({ status: 'failed', host_count: 2, playbook: 'site.yml' });
  expect((await collect(textLog(store, run))).join('')).toMatch(/"msg": 1\.0[^]*failed: \[beta\][^]*PLAY RECAP/);
  const sources = await readSources(store, store.db, id);
  expect(sources.find(({ path }) => path.endsWith('/site.yml')).text).toContain('- hosts: all');
}

describe.each(KINDS)('the log, on %s', (kind) => {
  it('has every intent on the disk after a flush, also that of a held step which is tried again', async () => {
    const store = await openNew(kind);
    const { recorder } = await record(store);
    const durable = vi.spyOn(store, 'durable');
    const intend = (round) => recorder.journal([keyText('intent', [round]), '{}']);
    recorder.emit({ type: 'host.started', task: 1, host: 'h' });
    intend(0);
    await recorder.flush();
    recorder.emit({ type: 'host.held', task: 1, host: 'h', status: 'failed', ms: 0 });
    await recorder.flush();
    expect(durable).toHaveBeenCalledTimes(1);
    intend(1);
    await recorder.flush();
    expect(durable).toHaveBeenCalledTimes(2);
  });

  it('gives any range of events and any bodies, however they were committed', async () => {
    const store = await openNew(kind);
    const { id, recorder } = await record(store);
    let total = 0;
    for (const size of [1, 1, 499, 500, 501, 3, 1700]) {
      for (let index = 0; index < size; index++) step(recorder, `line\n${++total}`);
      await recorder.flush();
    }
    const property = fc.asyncProperty(fc.nat(total + 5), fc.integer({ min: 1, max: 1200 }), async (after, limit) => {
      const seqs = (await readEventLines(store.db, id, after, limit)).map((line) => JSON.parse(line).seq);
      const length = Math.max(0, Math.min(limit, total - after));
      expect(seqs).toEqual(Array.from({ length }, (_, index) => after + index + 1));
      const some = seqs.filter((seq) => seq % 97 < 2);
      expect(await collect(readBodies(store.db, id, some))).toEqual(
        some.map((seq) => [seq, `{"result":"line\\n${seq}"}`]),
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
  });
});

describe.each(KINDS)('a lease, on %s', (kind) => {
  it('that has run out interrupts the run, and its holder can write no more', async () => {
    const store = await openNew(kind);
    const { id, recorder: old } = await record(store);
    old.journal(['first', 'kept']);
    step(old, 1);
    await old.flush();
    await superviseRuns(store);
    expect((await findRun(store.db, id)).status).toBe('running');
    await expireLeases(store);
    await superviseRuns(store);

    const { recorder } = await record(store, { id });
    expect(recorder.past).toEqual([['first', 'kept']]);
    step(old, 2);
    await expect(old.flush()).rejects.toThrow('no longer holds run');
    recorder.emit(FINISHED);
    await recorder.flush();
    expect(await types(store, id)).toEqual(['host.finished', 'run.interrupted', 'run.resumed', 'run.finished']);
    expect(await readJournal(store, id)).toEqual([]);
  });

  it.each([
    ['succeeds', ({ recorder }) => (recorder.emit(FINISHED), recorder.flush())],
    ['is deleted', ({ id }, store) => eraseRun(store.db, id, 0)],
  ])('leaves the journals of continued runs, even deleted ones, until the last run %s', async (_how, end) => {
    const store = await openNew(kind);
    const runs = [await record(store), await record(store), await record(store)];
    for (const { id, recorder } of runs) {
      recorder.journal([id, 'kept']);
      await recorder.flush();
    }
    const [first, second, last] = runs;
    await handOverJournal(store.db, first.id, second.id);
    await dropJournal(store.db, first.id);
    await handOverJournal(store.db, second.id, last.id);
    await eraseRun(store.db, second.id, 0);
    const kept = () => Promise.all(runs.map(async ({ id }) => (await readJournal(store, id)).length));
    expect(await kept()).toEqual([1, 1, 1]);
    await end(last, store);
    expect(await kept()).toEqual([0, 0, 0]);
    expect(await store.db.selectFrom('taken_journals').selectAll().execute()).toEqual([]);
  });

  it.runIf(kind === 'PostgreSQL')('leaves the journal of a run that is deleted while it is continued', async () => {
    const store = await openNew(kind);
    const [old, next] = [await record(store), await record(store)];
    old.recorder.journal([old.id, 'kept']);
    await old.recorder.flush();
    let erased;
    await store.db.transaction().execute(async (transaction) => {
      await lockRun(transaction, old.id);
      await handOverJournal(transaction, old.id, next.id);
      erased = eraseRun(store.db, old.id, 0);
      const waiting = () => query(store.location.postgres.url, 'select pid from pg_locks where not granted');
      await eventually(async () => (await waiting()).length > 0);
    });
    await erased;
    expect(await readJournal(store, old.id)).toHaveLength(1);
  });

  it('is kept for a runner on this machine that is busy but alive', async () => {
    const store = await openNew(kind);
    const { id } = await record(store, { runner: ownIdentity() });
    await expireLeases(store);
    await superviseRuns(store);
    expect((await findRun(store.db, id)).status).toBe('running');
  });
});

describe.each(KINDS)('answers, on %s', (kind) => {
  it('give each host to one of many who answer at once', async () => {
    const store = await openNew(kind);
    const { id, recorder } = await record(store);
    const hosts = Array.from({ length: 2500 }, (_, index) => ({ name: `h${index}` }));
    recorder.emit({ type: 'gate.opened', gate: { id: 'g', kind: 'pause', hosts, actions: ['continue'] } });
    await recorder.flush();
    const choices = [['h1', 'h2'], ['h2', 'h3'], undefined, undefined];
    const outcomes = await Promise.allSettled(
      choices.map((chosen, index) =>
        answerGate(store, id, 'g', { action: 'continue', hosts: chosen }, `person${index}`),
      ),
    );
    const won = outcomes.flatMap((outcome) => outcome.value?.hosts ?? []);
    expect(won.sort()).toEqual(hosts.map((host) => host.name).sort());
    expect(outcomes.find((outcome) => outcome.reason).reason.message).toMatch(/^person\d has already answered/);
    expect(await readOpenGates(store.db)).toEqual([]);
  });
});

describe.each(KINDS)('stored runs, on %s', (kind) => {
  it('keep any text, and are found by it', async () => {
    const store = await openNew(kind);
    const { id, recorder } = await record(store, { launch: { ...LAUNCH, playbooks: ['Été_100%.yml'] } });
    const odd = 'a\0b \uffff0 \uffff1 \uffff\0 😀';
    step(recorder, odd);
    await recorder.flush();
    await shareSources(store.db, id, [{ path: odd, digest: 'd', text: odd }]);
    expect(JSON.parse((await collect(readBodies(store.db, id, [1])))[0][1]).result).toBe(odd);
    expect(await readSources(store, store.db, id, odd)).toEqual([{ path: odd, digest: 'd', text: odd }]);
    for (const filter of [{ search: 'ÉTé_100%' }, { playbook: 'Été' }, { since: Date.now() - 60_000 }]) {
      expect((await listRuns(store, filter)).runs).toMatchObject([{ id, createdAt: expect.any(Number) }]);
    }
    expect((await listRuns(store, { search: 'Ét_x' })).runs).toEqual([]);
    await expect(findRun(store.db, '\0')).rejects.toThrow('There is no run');
  });

  it('are deleted by retention, and refused when a newer release has written them', async () => {
    const store = await openNew(kind);
    const { id } = await importRun(store, createReadStream(join(FIXTURES, 'export-1.playhead')));
    await expectTheRun(store, id);
    expect(await applyRetention(store, { keepDays: -1 })).toBe(1);
    expect(await store.db.selectFrom('source_texts').selectAll().execute()).toEqual([]);
    await store.db.updateTable('store_format').set({ version: 999 }).execute();
    await expect(openStore(store.location)).rejects.toThrow('format 999, from a newer Playhead');
  });

  it('are watched from another connection', async () => {
    const store = await openNew(kind);
    const other = await openStore(store.location);
    onTestFinished(() => other.close());
    let calls = 0;
    other.watch(() => calls++);
    await eventually(() => calls === 1);
    await record(store);
    await eventually(() => calls > 1);
    expect((await listRuns(other, {})).runs).toHaveLength(1);
  });
});

describe('the data folder', () => {
  it('is created by several processes at once', async () => {
    const folder = join(writeProject({}), 'new', 'data');
    const env = { ...process.env, PLAYHEAD_DATA: folder };
    const runs = Array.from({ length: 5 }, () =>
      promisify(execFile)(process.execPath, [CLI, 'prune', '--keep-runs', '1'], { env }),
    );
    expect(new Set((await Promise.all(runs)).map(({ stdout }) => stdout))).toEqual(new Set(['Deleted 0 runs.\n']));
  });

  it('names a lost key, and lets the run be cancelled without it', async () => {
    const store = await open();
    const { id, recorder } = await record(store);
    recorder.journal(['key', 'data']);
    await recorder.flush();
    await expireLeases(store);
    await superviseRuns(store);
    rmSync(join(store.location.folder, 'seal.key'));
    const again = await open(store.location.folder);
    await expect(readJournal(again, id)).rejects.toThrow(/does not open with the key in .*seal.key/);
    await requestCancel(again, id, 'tester');
    expect((await findRun(again.db, id)).status).toBe('cancelled');
  });

  it('shrinks by retention, which spares unfinished runs', async () => {
    const store = await open();
    const ids = [(await record(store)).id];
    for (let count = 0; count < 3; count++) {
      const { id, recorder } = await record(store);
      for (let index = 0; index < 6; index++) step(recorder, 'x'.repeat(1_000_000));
      recorder.emit(FINISHED);
      await recorder.flush();
      ids.push(id);
    }
    const size = () => statSync(join(store.location.folder, 'playhead.db')).size;
    const before = size();
    expect(await applyRetention(store, { keepDays: 1 })).toBe(0);
    expect(await applyRetention(store, { keepRuns: 1 })).toBe(2);
    expect((await listRuns(store, {})).runs.map((run) => run.id)).toEqual([ids[3], ids[0]]);
    expect(size()).toBeLessThan(before / 2);
    expect(await applyRetention(store, { keepDays: -1 })).toBe(1);
  });
});

// Every later release must open these. Add new ones; never make them again.
describe('what format 1 stored', () => {
  it('opens as a data folder', async () => {
    const folder = writeProject({});
    cpSync(join(FIXTURES, 'data-1'), folder, { recursive: true });
    const store = await open(folder);
    await expectTheRun(store, (await listRuns(store, {})).runs[0].id);
  });
});
