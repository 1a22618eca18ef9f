// What every kind of store must do with the snapshots and checkpoints of an ended run.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Snapshots } from '../../server/history/snapshots.ts';
import { storedEnd } from '../../server/history/stored-snapshots.ts';
import { createRun } from '../../server/launching/new-run.ts';
import { insertLines } from '../../server/store/log.ts';
import { deleteRun } from '../../server/store/retention.ts';
import { readSnapshot, saveSnapshots } from '../../server/store/snapshots.ts';
import { openStore } from '../../server/store/store.ts';
import { applyEvent, createRunState, restore, settledRows, snapshot } from '../../shared/run-state/index.ts';
import { finished, logOf, play, started, task } from '../web/logs.ts';
import { eventually } from './server.ts';

const LAUNCH = { directory: '/project', playbooks: ['site.yml'], inventory: [] };
const HOSTS = Array.from({ length: 200 }, (_, number) => `web${number}`);
const rows = (first, count) =>
  Array.from({ length: count }, (_, place) => first + place).flatMap((row) => [
    task(row),
    ...HOSTS.map((host, place) => finished(row, host, (row + place) % 41 === 0 ? 'failed' : 'ok')),
  ]);
// One host comes back to a row that is several checkpoints old, as it may under `free`.
const EVENTS = logOf([
  started,
  play(HOSTS),
  ...rows(1, 46),
  finished(10, 'web3', 'changed'),
  ...rows(47, 4),
  { type: 'run.finished', status: 'failed', exitCode: 2 },
]);

function foldOf(seq) {
  const state = createRunState();
  for (const event of EVENTS.slice(0, seq)) applyEvent(state, event);
  return state;
}

const unpacked = (data) => JSON.parse(gunzipSync(data)).state;

/** `database` gives the address of a new PostgreSQL database, or nothing for SQLite. */
export function snapshotBehaviour(database) {
  let store, folder;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'playhead-snapshots-'));
    store = await openStore({ folder, postgres: await database() }, 'server');
  });
  afterAll(async () => {
    await store?.close();
    rmSync(folder, { recursive: true });
  });

  function record() {
    return store.db.transaction().execute(async (transaction) => {
      const id = await createRun(store, transaction, LAUNCH, {}, { by: 'tester', origin: 'terminal' });
      const events = EVENTS.map((event) => JSON.stringify(event));
      await insertLines(transaction, id, { firstSeq: 1, events, bodies: events.map(() => '') });
      const ending = { status: 'failed', last_seq: EVENTS.length };
      await transaction.updateTable('runs').set(ending).where('id', '=', id).execute();
      return id;
    });
  }

  async function open(id) {
    await new Snapshots(store.db).get(id);
    await eventually(() => storedEnd(store.db, id), 'the snapshot to be stored');
  }

  async function expectSeeks(id, places) {
    const snapshots = new Snapshots(store.db);
    const end = foldOf(EVENTS.length);
    for (const at of places) {
      const wanted = snapshot(foldOf(at));
      expect(unpacked(await snapshots.at(id, at))).toEqual(wanted);
      const settled = settledRows(end, at);
      expect(snapshot(restore(unpacked(await snapshots.at(id, at, settled.length)), settled))).toEqual(wanted);
    }
    expect(await snapshots.read(id, snapshot)).toEqual(snapshot(end));
  }

  const checkpointsOf = (id) => store.db.selectFrom('checkpoints').select('version').where('run', '=', id).execute();

  it('lets a server that has just started seek without reading the log from its start', async () => {
    const id = await record();
    await open(id);
    await expectSeeks(id, [2999, 0, 1]);
    await store.db.deleteFrom('batches').where('run', '=', id).where('last_seq', '<=', 3000).execute();
    await expectSeeks(id, [9100, 3000, 5999, 6001, 9500, EVENTS.length]);
  });

  it('replaces what another version stored, also when two servers do so at once', async () => {
    const id = await record();
    const other = { run: id, version: 'another', seq: 3000, data: Buffer.from('unreadable') };
    await saveSnapshots(store.db, other, [other, { ...other, seq: 4000 }]);
    await expectSeeks(id, [4500]);
    await Promise.all([open(id), open(id)]);
    expect(await checkpointsOf(id)).not.toContainEqual({ version: 'another' });
    await expectSeeks(id, [4500]);
  });

  it('deletes them with the run, and stores none after that', async () => {
    const id = await record();
    await open(id);
    expect(await checkpointsOf(id)).toHaveLength(6);
    await deleteRun(store, id);
    const late = { run: id, version: 'late', seq: 3000, data: Buffer.from('') };
    await saveSnapshots(store.db, late, [late]);
    expect(await checkpointsOf(id)).toEqual([]);
    expect(await readSnapshot(store.db, id, 'late')).toBeUndefined();
  });
}
