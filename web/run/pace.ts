import { flushSync } from 'react-dom';

/** However fast events come, the page rests at least this long between two drawings. */
const REST_MS = 20;

/** Decides when a page that keeps changing is drawn. */
export class Pace {
  readonly #draw: () => void;
  #due = false;
  #busy = false;
  #undrawn: (() => void)[] = [];

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  /** `rested` is called after the drawing of this change and the rest that follows it. */
  changed(rested?: () => void): void {
    this.#due = true;
    if (rested) this.#undrawn.push(rested);
    if (!this.#busy) queueMicrotask(() => this.#turn([]));
    this.#busy = true;
  }

  #turn(drawn: (() => void)[]): void {
    for (const rested of drawn) rested();
    this.#busy = this.#due;
    if (!this.#due) return;
    this.#due = false;
    const waiting = this.#undrawn.splice(0);
    const began = performance.now();
    try {
      flushSync(this.#draw);
    } finally {
      // A slow drawing earns as long a rest, so that drawing never starves the person's clicks and keys.
      setTimeout(() => this.#turn(waiting), Math.max(REST_MS, performance.now() - began));
    }
  }
}
