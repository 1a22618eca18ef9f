import {
  applyEvent,
  Checkpoints,
  createRunState,
  type RunState,
  restore,
  skipRows,
  snapshot,
} from '../../shared/run-state/index.ts';
import type { Queries } from '../store/database.ts';
import { readEvents } from '../store/log.ts';
import { ENDED, findRun } from '../store/runs.ts';
import { type Packed, pack, storedCheckpoint, storedEnd, storeFold, unpack } from './stored-snapshots.ts';

/** A shorter log is folded faster than anyone would notice. */
export const WORTH_STORING = 2000;
const FOLDS_KEPT = 8;

/** Events between two checkpoints: the most that a seek has to fold. */
const CHECKPOINT_EVENTS = 1500;
const CHECKPOINTS_KEPT = 320;

interface Fold {
  state: RunState;
  /** A fold that was taken from the store has its checkpoints there. */
  checkpoints: Checkpoints | 'stored';
  /** The latest snapshot of the end of the log. */
  packed?: Packed;
  storing?: Promise<void>;
  /** Requests for one run take turns. */
  turn: Promise<unknown>;
}

/**
 * Makes snapshots, as gzipped JSON. Folding leaves checkpoints, from which any earlier place is quickly reached. The
 * fold of a live run goes on from the last request; that of an ended run is stored.
 */
export class Snapshots {
  private readonly folds = new Map<string, Fold>();

  constructor(private readonly db: Queries) {}

  async get(id: string): Promise<Buffer> {
    const run = await findRun(this.db, id);
    const ended = ENDED.includes(run.status);
    const stored = ended ? await storedEnd(this.db, id) : undefined;
    if (stored) {
      // Whoever opens a run may seek next. If this fails, that seek tries again and reports why.
      this.foldTo(id, run.last_seq, () => {}).catch(() => {});
      return stored.data;
    }
    return this.foldTo(id, run.last_seq, async (fold) => {
      const { state, checkpoints } = fold;
      if (fold.packed?.seq !== state.seq) fold.packed = await pack({ seq: state.seq, state: snapshot(state) });
      if (ended && state.seq >= WORTH_STORING && checkpoints !== 'stored') {
        // Nobody waits for this, and on a full disk the run must still open.
        fold.storing ??= storeFold(this.db, id, { state, checkpoints }, fold.packed).catch(() => {
          fold.storing = undefined;
        });
      }
      return fold.packed.data;
    });
  }

  /** Looks at the state at the end of the log, which must not be changed or kept. */
  async read<Result>(id: string, look: (state: RunState) => Result): Promise<Result> {
    return this.foldTo(id, (await findRun(this.db, id)).last_seq, ({ state }) => look(state));
  }

  /** The state just after an event, without its first `skip` rows. A number past the end of the log gives the end. */
  async at(id: string, wanted: number, skip = 0): Promise<Buffer> {
    const seq = Math.min(wanted, (await findRun(this.db, id)).last_seq);
    const known = this.fold(id);
    const fold = known.state.seq >= seq ? known : await this.foldTo(id, seq, (reached) => reached);
    const state =
      fold.checkpoints === 'stored'
        ? await storedCheckpoint(this.db, id, seq, fold.state)
        : fold.checkpoints.restore(seq);
    await this.advance(id, state, seq);
    return (await pack({ seq: state.seq, state: skipRows(snapshot(state), skip) })).data;
  }

  private fold(id: string): Fold {
    const fold = this.folds.get(id) ?? {
      state: createRunState(),
      checkpoints: new Checkpoints(CHECKPOINTS_KEPT),
      turn: Promise.resolve(),
    };
    this.folds.delete(id);
    this.folds.set(id, fold);
    for (const oldest of [...this.folds.keys()].slice(0, -FOLDS_KEPT)) this.folds.delete(oldest);
    return fold;
  }

  private foldTo<Result>(id: string, seq: number, use: (fold: Fold) => Result | Promise<Result>): Promise<Result> {
    const fold = this.fold(id);
    const next = fold.turn.then(async () => {
      const stored = fold.state.seq === 0 ? await storedEnd(this.db, id) : undefined;
      if (stored) {
        fold.state = restore((await unpack(stored)).state);
        fold.checkpoints = 'stored';
      }
      const { state, checkpoints } = fold;
      const from = state.seq;
      if (checkpoints !== 'stored') await this.advance(id, state, seq, checkpoints);
      // Packed, the cells of an ended run take a tenth of the memory.
      if (state.finishedAt !== undefined && state.seq > from) fold.state = restore(snapshot(state));
      return use(fold);
    });
    fold.turn = next.catch(() => this.folds.delete(id));
    return next;
  }

  private async advance(id: string, state: RunState, seq: number, checkpoints?: Checkpoints): Promise<void> {
    for await (const page of readEvents(this.db, id, state.seq, seq)) {
      for (const event of page) {
        applyEvent(state, event);
        // A checkpoint costs a step for each row, so with very many rows they lie further apart.
        const spacing = Math.max(CHECKPOINT_EVENTS, state.rows.length / 4);
        if (checkpoints && state.seq - checkpoints.nearest(state.seq) >= spacing) checkpoints.add(state);
      }
    }
  }
}
