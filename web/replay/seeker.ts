import { applyEvent, Checkpoints, createRunState, type RunState } from '../../shared/run-state/index.ts';
import type { EventLog } from '../run/event-log.ts';

/** Folding more events than this takes longer than asking the server for a snapshot. */
const REACH = 4000;
const CHECKPOINTS_KEPT = 16;

/** Moves a state of its own to any place in a run's log, through the reducer that also follows it live. */
export class Seeker {
  state: RunState = createRunState();
  readonly #checkpoints = new Checkpoints(CHECKPOINTS_KEPT);
  readonly #log: EventLog;
  readonly #stateAt: (seq: number) => Promise<RunState>;
  readonly #reach: number;

  /** `stateAt` fetches the state at that number or shortly before it. */
  constructor(log: EventLog, stateAt: (seq: number) => Promise<RunState>, reach = REACH) {
    this.#log = log;
    this.#stateAt = stateAt;
    this.#reach = reach;
  }

  /** `state` changes in one step at the end, so that nobody sees a place in between. One seek at a time. */
  async seek(seq: number): Promise<void> {
    const checkpoint = this.#checkpoints.nearest(seq);
    const onward = this.state.seq <= seq && this.state.seq >= checkpoint;
    let state: RunState;
    if (seq - (onward ? this.state.seq : checkpoint) > this.#reach) {
      state = await this.#stateAt(seq);
    } else if (onward) {
      state = this.state;
      // Not on arriving there, which somebody waits for: most places are left by another far seek.
      if (state.seq - checkpoint > this.#reach / 2) this.#checkpoints.add(state);
    } else {
      state = this.#checkpoints.restore(seq);
    }
    for (const event of await this.#log.read(state.seq + 1, seq)) applyEvent(state, event);
    this.state = state;
  }
}
