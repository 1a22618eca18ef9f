import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { printable } from '../report/paint.ts';
import { output } from './output.ts';

export interface Question {
  prompt: string;
  hidden?: boolean;
  /** Withdraws the question. */
  signal?: AbortSignal;
}

/** Long enough for the terminal to hand over what it has buffered. */
const TYPE_AHEAD_MS = 25;

/** Reads a line from the terminal. Undefined where the question was withdrawn or the input has ended. */
export async function ask({ prompt, hidden, signal }: Question): Promise<string | undefined> {
  const { stdin } = process;
  output.flush();
  // An Enter that was pressed before the question appeared must not answer it.
  stdin.setRawMode(true).resume();
  await sleep(TYPE_AHEAD_MS);
  if (signal?.aborted || stdin.readableEnded) {
    stdin.setRawMode(false).pause();
    return undefined;
  }
  // The question must be seen also where the output goes to a file.
  const screen = process.stdout.isTTY ? process.stdout : process.stderr;
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: stdin, output: hidden ? nowhere : screen, terminal: true, historySize: 0 });
  if (hidden) screen.write(printable(prompt));
  return new Promise((resolve) => {
    let answer: string | undefined;
    const close = (): void => reader.close();
    signal?.addEventListener('abort', close);
    // In raw mode the terminal sends Ctrl-C as a key.
    reader.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
    reader.once('close', () => {
      signal?.removeEventListener('abort', close);
      if (hidden || answer === undefined) screen.write('\n');
      resolve(answer);
    });
    reader.question(printable(prompt), (line) => {
      answer = line;
      close();
    });
  });
}
