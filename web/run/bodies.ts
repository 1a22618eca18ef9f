import type { Body } from '../../shared/events.ts';
import { request } from '../api/request.ts';

/** A number that JavaScript would print differently: `1.0`, or an integer past 2^53. */
export class ExactNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Shown = null | boolean | number | ExactNumber | string | Shown[] | { [key: string]: Shown };
export type ShownBody = Body<Shown>;

const BODIES_KEPT = 30;
const BODIES_A_REQUEST = 500;

function keepExact(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source;
  return typeof value === 'number' && source && source !== String(value) ? new ExactNumber(source) : value;
}

export function fetchBody(id: string, seq: number): Promise<ShownBody> {
  return request('GET /runs/:id/bodies/:seq', { params: { id, seq }, reviver: keepExact });
}

/** The large parts of a run's events. They never change, so the latest that were looked at are kept. */
export class Bodies {
  readonly #kept = new Map<number, Promise<ShownBody>>();
  readonly #groups = new Map<string, Set<string>>();
  readonly #groupsRead = new Set<number>();
  readonly #run: string;

  constructor(run: string) {
    this.#run = run;
  }

  get(seq: number): Promise<ShownBody> {
    let body = this.#kept.get(seq);
    if (!body) {
      body = fetchBody(this.#run, seq);
      body.catch(() => this.#kept.delete(seq));
      this.#kept.set(seq, body);
      if (this.#kept.size > BODIES_KEPT) this.#kept.delete(this.#kept.keys().next().value!);
    }
    return body;
  }

  /** The hosts of each group, gathered from these `play.started` events and all that were asked for before. */
  async groups(seqs: number[]): Promise<Map<string, Set<string>>> {
    const unread = seqs.filter((seq) => !this.#groupsRead.has(seq));
    for (let from = 0; from < unread.length; from += BODIES_A_REQUEST) {
      const part = unread.slice(from, from + BODIES_A_REQUEST);
      for (const { groups = {} } of await this.many(part)) {
        for (const [name, hosts] of Object.entries(groups)) {
          const members = this.#groups.get(name) ?? new Set();
          for (const host of hosts) members.add(host);
          this.#groups.set(name, members);
        }
      }
      for (const seq of part) this.#groupsRead.add(seq);
    }
    return new Map(this.#groups);
  }

  /** In one request, and not kept. An event without a body gives an empty one. */
  async many(seqs: number[]): Promise<Body[]> {
    const query = { seqs: seqs.join(',') };
    const { bodies } = await request('GET /runs/:id/bodies', { params: { id: this.#run }, query });
    return seqs.map((seq) => bodies[seq] ?? {});
  }
}
