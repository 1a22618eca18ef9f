import type { Journal } from '../journal.ts';
import type { Gates } from './gates.ts';

/** What people can put between two tasks: Hold, and step mode. */
export class Interventions {
  private holds: number;
  private requests = 0;
  private held: { by: string; released?: Promise<unknown> } | undefined;

  constructor(
    private readonly gates: Gates,
    private readonly journal: Journal,
    public stepping: boolean,
  ) {
    this.holds = journal.count('hold');
    const lastGate = journal.recall<string>(`hold${this.holds}`);
    if (lastGate !== undefined && !journal.has(`closed:${lastGate}`)) this.held = { by: '' };
  }

  /** A resumed run gets every request again. One whose gate had not opened yet still holds it. */
  hold(by: string): void {
    const number = this.journal.decide(`hold-request${++this.requests}`, () => this.holds + (this.held ? 0 : 1));
    if (number <= this.holds) return;
    this.holds = number;
    this.held = { by };
  }

  /** A promise while the run is held. */
  released(): Promise<unknown> | undefined {
    if (!this.held) return undefined;
    this.held.released ??= this.gates
      .ask(`hold${this.holds}`, {
        kind: 'hold',
        title: `Held by ${this.held.by}`,
        prompt: 'The run waits before its next task.',
        actions: ['continue', 'abort'],
      })
      .finally(() => (this.held = undefined));
    return this.held.released;
  }

  /** In step mode: whether to run this task. */
  async allows(key: string, title: string): Promise<boolean> {
    const { action } = await this.gates.ask(`${key}:step`, {
      kind: 'step',
      title,
      prompt: 'Run this task?',
      actions: ['continue', 'skip', 'finish', 'abort'],
    });
    if (action === 'finish') this.stepping = false;
    return action !== 'skip';
  }
}
