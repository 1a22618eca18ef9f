import { sh } from './sh.ts';

/** Older ones have long ended, and their ids may have been given out again. */
const REMEMBERED = 24;
/** Of a hundredth of a second each. */
const MOST_PAUSES = 500;

/**
 * The processes of shells that were closed to free their user. They take a moment to end, in which `usermod` and
 * `userdel` would still refuse. The host itself waits for them, which costs no round trip.
 */
export class Departures {
  private pids: number[] = [];

  add(pids: readonly number[]): void {
    if (pids.length > 0) this.pids = [...this.pids, ...pids].slice(-REMEMBERED);
  }

  /** Code to put before a job, and what to call once that has run. It starts no process where all have ended. */
  wait(): { code: string; over(): void } | undefined {
    const { pids } = this;
    if (pids.length === 0) return undefined;
    const script = sh`__ph_pauses=0; for __ph in ${pids}; do
while read -r __ph_line 2>/dev/null </proc/$__ph/stat && [ $((__ph_pauses += 1)) -le ${MOST_PAUSES} ]; do
case \${__ph_line##*) } in Z*) break ;; esac; sleep 0.01 </dev/null 2>/dev/null || break
done; done`;
    return { code: `${script}\n`, over: () => void (this.pids = this.pids.filter((pid) => !pids.includes(pid))) };
  }
}
