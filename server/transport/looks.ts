import { randomUUID } from 'node:crypto';
import { lines, type Script, sh, withPlainNames } from './sh.ts';
import type { RunResult } from './types.ts';

/** A step may wait between two items, at a gate or behind other hosts. What it saw before that is old news. */
const KEPT_MS = 5000;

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

/**
 * What a host has answered during one loop, for as long as nothing but questions went to it. An answer serves only the
 * very same script from the same viewpoint, so an item gets what it would have got a moment earlier.
 */
export class Looks {
  /** The answers given since the last `forget`. */
  streak = 0;
  private seen: { pool: object; environment: string; at: number; answers: Map<string, RunResult> } | undefined;

  forget(): void {
    this.streak = 0;
    this.seen = undefined;
  }

  async answer(
    script: Script,
    { pool, environment: variables }: Viewpoint,
    foresee: Looking['foresee'],
    send: (script: Script) => Promise<RunResult>,
  ): Promise<RunResult> {
    const [key, environment, seen] = [withPlainNames(script), JSON.stringify(variables), this.seen];
    const holds = seen?.pool === pool && seen.environment === environment;
    let answer = holds && performance.now() - seen.at < KEPT_MS ? seen.answers.get(key) : undefined;
    if (!answer) {
      const at = performance.now();
      const ahead = new Map(holds ? foresee().map((each) => [withPlainNames(each), each]) : []);
      ahead.delete(key);
      const results = await together([script, ...ahead.values()], send);
      answer = results[0] as RunResult;
      // Whatever has failed is asked again, alone.
      const answers = [key, ...ahead.keys()].flatMap((each, index): [string, RunResult][] =>
        results[index]?.rc === 0 ? [[each, results[index]]] : [],
      );
      this.seen = { pool, environment, at, answers: new Map(answers) };
    }
    this.streak++;
    return answer;
  }
}

/** In one round trip. Only the first script's standard error is kept. */
async function together(
  [first, ...others]: [Script, ...Script[]],
  send: (script: Script) => Promise<RunResult>,
): Promise<RunResult[]> {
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
