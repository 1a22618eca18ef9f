import type { Command, GateAnswer } from '../../shared/commands.ts';
import type { Control, Recording } from '../engine/recording.ts';
import { readCommands } from '../store/commands.ts';
import { answerGate } from '../store/gates.ts';
import { outlastOutage } from '../store/outage.ts';
import { Refusal } from '../store/refusal.ts';
import type { RunRow } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

export type OfferedAnswer = Parameters<Control['offer']>[0];

/** Keeps commands until the engine listens. */
export class Mailbox {
  private readonly listeners: ((command: Command) => void)[] = [];
  private readonly early: Command[] = [];

  subscribe(listener: (command: Command) => void): void {
    this.listeners.push(listener);
    for (const command of this.early.splice(0)) listener(command);
  }

  deliver(command: Command): void {
    if (this.listeners.length === 0) this.early.push(command);
    for (const listener of this.listeners) listener(command);
  }
}

/** Brings a run the commands that people have put in the store. */
export class StoredControl extends Mailbox implements Control {
  private delivered = 0;
  private reading = Promise.resolve();
  private stopWatching: (() => void) | undefined;

  constructor(
    private readonly store: Store,
    /** The run as it was when this runner took it. */
    private readonly run: RunRow,
    private readonly recording: Recording,
    readonly attended: boolean,
    /** For what else in the store concerns the run. */
    private readonly lookAround: () => Promise<void>,
  ) {
    super();
  }

  /** Reads the answers of a resumed run, so that they are there when the engine subscribes. */
  async open(): Promise<void> {
    if (this.run.last_command > 0) await this.read();
    // A store that cannot be read cannot be written either, and the recording reports that.
    this.stopWatching = this.store.watch(() => void this.read().catch(() => {}));
  }

  async offer({ gate, by, ...answer }: Pick<GateAnswer, keyof OfferedAnswer>): Promise<void> {
    await this.recording.flush();
    try {
      await outlastOutage(() => answerGate(this.store, this.run.id, gate, answer, by));
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'conflict')) throw error;
    }
    await outlastOutage(() => this.read());
  }

  async close(): Promise<void> {
    this.stopWatching?.();
    await this.reading;
  }

  private read(): Promise<void> {
    const read = this.reading.then(async () => {
      const commands = await readCommands(this.store, this.run.id, this.delivered);
      // What was saved before an answer was given holds for the step after its gate.
      await this.lookAround();
      for (const { seq, command, secrets } of commands) {
        this.delivered = seq;
        for (const secret of secrets) this.recording.secret(secret);
        if (command.type !== 'cancel' || seq > this.run.last_command) this.deliver(command);
      }
    });
    this.reading = read.catch(() => {});
    return read;
  }
}
