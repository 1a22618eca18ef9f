import { randomUUID } from 'node:crypto';
import { lines, type Script, sh, withPlainNames } from './sh.ts';
import type { RunResult } from './types.ts';

/** Others change the host too, and a busy controller may take long over the items that an answer was fetched for. */
const KEPT_MS = 5000;

type Send = (script: Script) => Promise<RunResult>;

/** One user's shell on one host, with one environment. */
export interface Viewpoint {
  pool: object;
  environment: Readonly<Record<string, string>>;
}

/** How an item of a loop gets its answers. */
export interface Looking {
  readonly looks: Looks;
  /** What later items will probably ask. A wrong guess costs only its look. */
  foresee(): Script[];
}

/** The answers of one round trip, by their scripts. */
interface Seen {
  from: Viewpoint;
  askedAt: number;
  answers: Map<string, RunResult>;
}

/**
 * What a host has answered during one loop, for as long as nothing but questions went to it. An answer serves only the
 * very same script from the same viewpoint, so an item gets what it would have got a moment earlier.
 */
export class Looks {
  /** The items that were answered since the last `forget`. */
  streak = 0;
  private seen: Seen | undefined;
  /** Answers were too old when they came, as checksums of large files may be. To go on would have each worked out twice. */
  private tooSlow = false;

  forget(): void {
    this.streak = 0;
    this.seen = undefined;
  }

  async answer(script: Script, from: Viewpoint, foresee: Looking['foresee'], send: Send): Promise<RunResult> {
    const key = withPlainNames(script);
    const seen = this.seen && isSame(this.seen.from, from) ? this.seen : undefined;
    this.streak++;
    const known = seen && isRecent(seen) ? seen.answers.get(key) : undefined;
    if (known) return known;

    const ahead = new Map(seen && !this.tooSlow ? foresee().map((each) => [withPlainNames(each), each]) : []);
    ahead.delete(key);
    const fresh: Seen = (this.seen = { from, askedAt: performance.now(), answers: new Map() });
    const results = await together([script, ...ahead.values()], send);
    for (const [index, each] of [key, ...ahead.keys()].entries()) {
      // Whatever has failed is asked again, alone.
      if (results[index]?.rc === 0) fresh.answers.set(each, results[index]);
    }
    this.tooSlow ||= ahead.size > 0 && !isRecent(fresh);
    return results[0] as RunResult;
  }
}

function isSame(one: Viewpoint, other: Viewpoint): boolean {
  return one.pool === other.pool && JSON.stringify(one.environment) === JSON.stringify(other.environment);
}

function isRecent({ askedAt }: Seen): boolean {
  return performance.now() - askedAt < KEPT_MS;
}

/** In one round trip. Only the first script's standard error is kept. */
async function together([first, ...others]: [Script, ...Script[]], send: Send): Promise<RunResult[]> {
  if (others.length === 0) return [await send(first)];
  const token = randomUUID();
  const ended = (script: Script): Script => lines(sh`(`, script, sh`); printf '%s%3d' ${token} $?`);
  const whole = await send(lines(ended(first), sh`exec 2>/dev/null`, others.map(ended)));
  const results: RunResult[] = [];
  for (let start = 0, end: number; (end = whole.stdout.indexOf(token, start)) >= 0; ) {
    const stdout = whole.stdout.subarray(start, end);
    start = end + token.length + 3;
    const rc = Number.parseInt(whole.stdout.toString('latin1', start - 3, start));
    results.push({ rc, stdout, stderr: results.length === 0 ? whole.stderr : Buffer.alloc(0) });
  }
  // Without any end, the shell that ran them was killed.
  return results.length > 0 ? results : [{ ...whole, rc: whole.rc || 1 }];
}
