import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  applyEvent,
  CELL_STATUSES,
  Checkpoints,
  createRunState,
  noCounts,
  remainingHosts,
  restore,
  settledRows,
  skipRows,
  snapshot,
} from '../../shared/run-state/index.ts';
import { Seeker } from '../../web/replay/seeker.ts';
import { EventLog } from '../../web/run/event-log.ts';
import { anyLog, finished, logOf, play, started, task } from './logs.ts';

const SEEDED = { seed: 20_261_225, numRuns: 60 };

function fold(events, state = createRunState()) {
  for (const event of events) applyEvent(state, event);
  return state;
}

/** All that a page can read of a state, gathered without the snapshot's own code. */
function readable(state) {
  const rows = state.rows.map(({ cells, ...row }) => ({
    ...row,
    statuses: cells.statuses(),
    cells: state.hosts.map((_, host) => cells.get(host) && [cells.get(host), cells.trail(host)]),
  }));
  return {
    ...state,
    rows,
    order: [[...state.gates.keys()], [...state.openGates], [...state.failures.keys()], [...state.waits.keys()]],
  };
}

const overTheWire = (json) => JSON.parse(JSON.stringify(json));

describe('seeking', () => {
  it('equals folding from the start, for any log and any places in any order', async () => {
    const places = fc.array(fc.nat(), { minLength: 6, maxLength: 6 });
    const property = fc.asyncProperty(anyLog, places, fc.integer({ min: 2, max: 80 }), async (events, picks, reach) => {
      const log = new EventLog(async (after, limit) => events.slice(after, after + Math.min(limit, 37)));
      const live = fold(events);
      const stateAt = async (seq) => {
        const at = seq - (seq % 3);
        const settled = settledRows(live, at);
        return restore(overTheWire(skipRows(snapshot(fold(events.slice(0, at))), settled.length)), settled);
      };
      const seeker = new Seeker(log, stateAt, reach);
      for (const pick of picks) {
        const seq = pick % (events.length + 1);
        await seeker.seek(seq);
        expect(readable(seeker.state)).toEqual(readable(fold(events.slice(0, seq))));
      }
    });
    await fc.assert(property, SEEDED);
  });

  it('is not disturbed by dropping checkpoints, nor by folding on after one was taken', () => {
    const property = fc.property(anyLog, fc.nat(), (events, pick) => {
      const checkpoints = new Checkpoints(4);
      const live = createRunState();
      for (const event of events) {
        applyEvent(live, event);
        if (event.seq % 9 === 0) checkpoints.add(live);
      }
      const seq = pick % (events.length + 1);
      fold(events.slice(checkpoints.nearest(seq)), checkpoints.restore(seq));
      const sought = fold(events.slice(checkpoints.nearest(seq), seq), checkpoints.restore(seq));
      expect(readable(sought)).toEqual(readable(fold(events.slice(0, seq))));
    });
    fc.assert(property, SEEDED);
  });

  it('reads across pages, and names a gap in the log', async () => {
    const events = logOf(Array.from({ length: 2500 }, () => started));
    const log = new EventLog(async (after, limit) => events.slice(after, after + limit));
    expect(await log.read(990, 2010)).toEqual(events.slice(989, 2010));
    await expect(log.read(2499, 2501)).rejects.toThrow('lacks some of the events 2499 to 2501');
  });
});

describe('the reducer', () => {
  it('keeps the counts of the run and of each row equal to their cells', () => {
    const property = fc.property(anyLog, (events) => {
      const state = fold(events);
      const total = noCounts();
      for (const row of state.rows) {
        const counts = noCounts();
        for (const { status } of row.cells) counts[status]++;
        expect(row.counts).toEqual(counts);
        const statuses = row.cells.statuses();
        for (const host of state.hosts.keys()) expect(statuses[host]).toBe(row.cells.get(host)?.status);
        for (const status of CELL_STATUSES) total[status] += counts[status];
      }
      expect(state.counts).toEqual(total);
    });
    fc.assert(property, SEEDED);
  });

  it('waits until the last gate closes, and knows who has not been answered', () => {
    const gate = (id) => ({ type: 'gate.opened', gate: { id, hosts: [{ name: 'a' }, { name: 'b' }] } });
    const answered = { type: 'gate.answered', gate: 'two', action: 'continue', hosts: ['a'], by: 'admin' };
    const events = logOf([
      started,
      gate('one'),
      gate('two'),
      { type: 'gate.closed', gate: 'one' },
      answered,
      { type: 'gate.closed', gate: 'two' },
    ]);
    const state = fold(events.slice(0, 5));
    expect(state.status).toBe('waiting');
    expect(remainingHosts(state.gates.get('two'))).toEqual([{ name: 'b' }]);
    expect(fold(events.slice(5), state).status).toBe('running');
  });

  it('forgets a failure whose step is run again', () => {
    const events = [
      started,
      play(['a']),
      task(1),
      finished(1, 'a', 'failed'),
      { type: 'host.started', task: 1, host: 'a' },
      finished(1, 'a', 'ok'),
    ];
    const state = fold(logOf(events));
    expect(state.failures.size).toBe(0);
    expect(state.counts).toEqual({ ...noCounts(), ok: 1 });
    expect(state.rows[0].cells.get(0).seq).toBe(6);
  });

  it('packs a result into a dozen bytes, and refuses a snapshot of another version', () => {
    const hosts = Array.from({ length: 1000 }, (_, number) => `host${number}`);
    const rows = Array.from({ length: 20 }, (_, row) => [
      task(row + 1),
      ...hosts.map((host) => finished(row + 1, host, 'ok')),
    ]);
    const taken = snapshot(fold(logOf([started, play(hosts), ...rows.flat()])));
    expect(JSON.stringify(taken).length / 20_000).toBeLessThan(12);
    expect(() => restore({ ...taken, version: 0 })).toThrow('version 0');
    expect(() => restore(skipRows(taken, 5))).toThrow('skips 5 rows');
  });
});
