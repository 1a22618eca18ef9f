import type { RunEvent } from '../../shared/events.ts';

/** Gives some of the events after a number, at most `limit`; none at the end of the log. */
export type EventSource = (after: number, limit: number) => Promise<RunEvent[]>;

export const PAGE_EVENTS = 1000;
const PAGES_KEPT = 60;

/** A run's events by number. Pages are fetched when they are needed, and the least recently used are forgotten. */
export class EventLog {
  readonly #pages = new Map<number, RunEvent[]>();
  readonly #fetching = new Map<number, Promise<RunEvent[]>>();
  readonly #source: EventSource;

  constructor(source: EventSource) {
    this.#source = source;
  }

  add(event: RunEvent): void {
    const number = pageOf(event.seq);
    (this.#pages.get(number) ?? this.#keep(number, []))[placeOf(event.seq)] = event;
  }

  peek(seq: number): RunEvent | undefined {
    return this.#pages.get(pageOf(seq))?.[placeOf(seq)];
  }

  async get(seq: number): Promise<RunEvent> {
    return (await this.read(seq, seq))[0]!;
  }

  /** The events from `first` to `last`, which must all be stored. */
  async read(first: number, last: number): Promise<RunEvent[]> {
    const parts: Promise<RunEvent[]>[] = [];
    for (let from = first; from <= last; from = (pageOf(from) + 1) * PAGE_EVENTS + 1) {
      parts.push(this.#readInPage(from, Math.min(last, (pageOf(from) + 1) * PAGE_EVENTS)));
    }
    return (await Promise.all(parts)).flat();
  }

  async #readInPage(first: number, last: number): Promise<RunEvent[]> {
    const number = pageOf(first);
    let page = this.#pages.get(number) ?? [];
    // A fetch that was already under way may have begun before these events were stored, so there are two tries.
    for (let fetches = 0; ; fetches++) {
      const events = page.slice(placeOf(first), placeOf(last) + 1).filter(Boolean);
      if (events.length === last - first + 1) {
        this.#keep(number, page);
        return events;
      }
      if (fetches === 2) throw new Error(`The log of this run lacks some of the events ${first} to ${last}.`);
      if (!this.#fetching.has(number)) {
        this.#fetching.set(
          number,
          this.#fetch(number).finally(() => this.#fetching.delete(number)),
        );
      }
      page = await this.#fetching.get(number)!;
    }
  }

  async #fetch(number: number): Promise<RunEvent[]> {
    const fetched: RunEvent[] = [];
    while (fetched.length < PAGE_EVENTS) {
      const events = await this.#source(number * PAGE_EVENTS + fetched.length, PAGE_EVENTS - fetched.length);
      if (events.length === 0) break;
      fetched.push(...events);
    }
    return Object.assign(this.#pages.get(number) ?? [], fetched);
  }

  #keep(number: number, page: RunEvent[]): RunEvent[] {
    this.#pages.delete(number);
    this.#pages.set(number, page);
    if (this.#pages.size > PAGES_KEPT) this.#pages.delete(this.#pages.keys().next().value!);
    return page;
  }
}

function pageOf(seq: number): number {
  return Math.floor((seq - 1) / PAGE_EVENTS);
}

function placeOf(seq: number): number {
  return (seq - 1) % PAGE_EVENTS;
}
