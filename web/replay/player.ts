import type { RunState } from '../../shared/run-state/index.ts';
import { type EventLog, PAGE_EVENTS } from '../run/event-log.ts';
import type { Seeker } from './seeker.ts';

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
const FRAME_MS = 50;
/** With "skip idle", no silence lasts longer than this for the viewer. */
const IDLE_MS = 700;

interface Surroundings {
  log: EventLog;
  seeker: Seeker;
  live: RunState;
  /** Only `position` has changed. */
  aimed(): void;
  changed(): void;
  failed(error: Error): void;
}

/** Plays a run's log like a recording. While `state` is undefined, the viewer is at the end of the log. */
export class Player {
  state: RunState | undefined;
  /** The run's own time at this place. It moves between events too. */
  clock = 0;
  playing = false;
  speed = 1;
  skipIdle = true;
  /** Where a seek is heading, until it has arrived. */
  target: number | undefined;
  /** Where the latest seek arrived. */
  sought: number | undefined;
  #moving = false;
  #timer: ReturnType<typeof setInterval> | undefined;
  readonly #around: Surroundings;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  get position(): number {
    return this.target ?? (this.state ?? this.#around.live).seq;
  }

  /** A failure goes to `failed`, so nobody has to wait for this. */
  seek(seq: number): Promise<void> {
    this.target = Math.max(1, Math.min(seq, this.#around.live.seq));
    this.#around.aimed();
    return this.#move();
  }

  play(): void {
    if (this.playing) return;
    if (!this.state && this.target === undefined) void this.seek(1);
    this.playing = true;
    let before = performance.now();
    this.#timer = setInterval(() => {
      if (this.#moving) return;
      const elapsed = performance.now() - before;
      before += elapsed;
      void this.#move(elapsed);
    }, FRAME_MS);
    this.#around.changed();
  }

  pause(): void {
    clearInterval(this.#timer);
    this.playing = false;
    this.#around.changed();
  }

  /** Goes to the end of the log, and follows it if the run is live. */
  leave(): void {
    this.state = this.target = this.sought = undefined;
    this.pause();
  }

  configure(settings: Partial<Pick<Player, 'speed' | 'skipIdle'>>): void {
    Object.assign(this, settings);
    this.#around.changed();
  }

  /** One frame of playing, then the latest seek: a drag asks for many more places than can be reached. */
  async #move(elapsed?: number): Promise<void> {
    if (this.#moving) return;
    this.#moving = true;
    const { seeker, changed, failed } = this.#around;
    try {
      if (elapsed !== undefined && this.state) await this.#advance(this.state.seq, elapsed);
      while (this.target !== undefined) {
        const { target } = this;
        await seeker.seek(target);
        if (this.target === undefined) break;
        this.state = seeker.state;
        this.sought = target;
        this.clock = seeker.state.at;
        if (this.target === target) this.target = undefined;
        changed();
      }
    } catch (error) {
      this.target = undefined;
      this.pause();
      failed(error as Error);
    } finally {
      this.#moving = false;
    }
  }

  async #advance(from: number, elapsed: number): Promise<void> {
    const { log, seeker, live, changed } = this.#around;
    if (from >= live.seq) return this.leave();
    const ahead = await log.read(from + 1, Math.min(from + 2 * PAGE_EVENTS, live.seq));
    let clock = this.clock + elapsed * this.speed;
    if (this.skipIdle) clock = Math.max(clock, ahead[0]!.at - IDLE_MS * this.speed);
    const later = ahead.findIndex((event) => event.at > clock);
    if (!this.playing) return;
    await seeker.seek(from + (later < 0 ? ahead.length : later));
    if (!this.state) return;
    this.state = seeker.state;
    // Where events come faster than they can be played, the clock waits for them.
    this.clock = later < 0 ? seeker.state.at : clock;
    changed();
  }
}
