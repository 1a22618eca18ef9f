import type { RunDetail } from '../../shared/api.ts';
import { applyEvent, type RunState, restore, settledRows } from '../../shared/run-state/index.ts';
import type { EventBatch } from '../../shared/socket.ts';
import { request } from '../api/request.ts';
import { socket } from '../api/socket.ts';
import { Player } from '../replay/player.ts';
import { Seeker } from '../replay/seeker.ts';
import { showError } from '../ui/Toasts.tsx';
import { EventLog } from './event-log.ts';
import { Pace } from './pace.ts';

/** One open run: its state at the end of the log, and a player for the places before that. */
export class RunSession {
  detail: RunDetail;
  readonly live: RunState;
  readonly log: EventLog;
  readonly player: Player;
  /** Rises with every change, since the states themselves change in place. */
  revision = 0;
  readonly #listeners = new Set<() => void>();
  readonly #pace = new Pace(() => {
    this.revision++;
    this.#tell();
  });

  static async open(id: string, signal: AbortSignal): Promise<RunSession> {
    const [detail, { state }] = await Promise.all([
      request('GET /runs/:id', { params: { id }, signal }),
      request('GET /runs/:id/snapshot', { params: { id }, signal }),
    ]);
    return new RunSession(detail, restore(state));
  }

  constructor(detail: RunDetail, live: RunState) {
    const params = { id: detail.id };
    this.detail = detail;
    this.live = live;
    this.log = new EventLog(
      async (after, limit) => (await request('GET /runs/:id/events', { params, query: { after, limit } })).events,
    );
    const seeker = new Seeker(this.log, async (at) => {
      const settled = settledRows(live, at);
      const { state } = await request('GET /runs/:id/snapshot', { params, query: { at, skip: settled.length } });
      return restore(state, settled);
    });
    this.player = new Player({
      log: this.log,
      seeker,
      live,
      aimed: () => this.#tell(),
      changed: () => this.#pace.changed(),
      failed: showError,
    });
  }

  readonly listen = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Follows the log, also across reconnections, until the returned function is called. */
  follow(): () => void {
    const run = this.detail.id;
    const subscribe = (): void => {
      socket.emit('subscribe', { run, after: this.live.seq }, (reply) => {
        if (!reply.ok) showError(new Error(reply.error));
      });
    };
    const receive = (batch: EventBatch, acknowledge: () => void): void => {
      if (batch.run !== run) return;
      for (const event of batch.events) {
        if (event.seq !== this.live.seq + 1) continue;
        applyEvent(this.live, event);
        this.log.add(event);
      }
      // The next batch is asked for only when it can be drawn: one that waited here would be old by then.
      if (this.live.seq >= batch.head) return this.#pace.changed(acknowledge);
      acknowledge();
      this.#pace.changed();
    };
    socket.on('connect', subscribe).on('events', receive);
    if (socket.connected) subscribe();
    return () => {
      socket.off('connect', subscribe).off('events', receive).emit('unsubscribe', { run });
      this.player.pause();
    };
  }

  update(detail: RunDetail): void {
    this.detail = detail;
    this.#pace.changed();
  }

  #tell(): void {
    for (const listener of this.#listeners) listener();
  }
}
