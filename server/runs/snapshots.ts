import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { RunSnapshot } from '../../shared/api.ts';
import { applyEvent, createRunState, type RunState, SNAPSHOT_VERSION, snapshot } from '../../shared/run-state/index.ts';
import type { Queries } from '../store/database.ts';
import { readEvents } from '../store/log.ts';
import { ENDED, findRun } from '../store/runs.ts';
import { readSnapshot, saveSnapshot } from '../store/snapshots.ts';

/** A shorter log is folded faster than anyone would notice. */
export const WORTH_STORING = 2000;
const FOLDS_KEPT = 8;
const VERSION = `${process.env.PLAYHEAD_VERSION} ${SNAPSHOT_VERSION}`;

interface Fold {
  state: RunState;
  /** The latest snapshot. Requests for one run take turns. */
  packed: Promise<{ seq: number; data: Buffer } | undefined>;
}

/** Makes snapshots, as gzipped JSON. Those of live runs go on from the last; those of ended runs are stored. */
export class Snapshots {
  private readonly folds = new Map<string, Fold>();

  constructor(private readonly db: Queries) {}

  async get(id: string): Promise<Buffer> {
    const run = await findRun(this.db, id);
    const ended = ENDED.includes(run.status);
    const stored = ended ? await readSnapshot(this.db, id, VERSION) : undefined;
    if (stored) return stored.data;

    const fold = this.fold(id);
    const next = fold.packed.then((last) => (last && last.seq >= run.last_seq ? last : this.advance(id, fold.state)));
    fold.packed = next.catch(() => void this.folds.delete(id));
    const { seq, data } = await next;
    if (!ended) return data;
    this.folds.delete(id);
    // On a full disk the run must still open.
    if (seq >= WORTH_STORING) await saveSnapshot(this.db, { run: id, seq, version: VERSION, data }).catch(() => {});
    return data;
  }

  private fold(id: string): Fold {
    const fold = this.folds.get(id) ?? { state: createRunState(), packed: Promise.resolve(undefined) };
    this.folds.delete(id);
    this.folds.set(id, fold);
    for (const oldest of [...this.folds.keys()].slice(0, -FOLDS_KEPT)) this.folds.delete(oldest);
    return fold;
  }

  private async advance(id: string, state: RunState): Promise<{ seq: number; data: Buffer }> {
    const { last_seq: head } = await findRun(this.db, id);
    for await (const page of readEvents(this.db, id, state.seq)) {
      for (const event of page) applyEvent(state, event);
      if (state.seq >= head) break;
    }
    const taken: RunSnapshot = { seq: state.seq, state: snapshot(state) };
    return { seq: taken.seq, data: await promisify(gzip)(JSON.stringify(taken)) };
  }
}
