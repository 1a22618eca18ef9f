import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { ModuleFailure } from '../types.ts';
import { causeOf } from './steps.ts';
import { expandingWord, type Variable, variable } from './words.ts';

/** A probe's output: fields that each end with a NUL byte, then perhaps a file's content. */
export class Answers {
  private offset = 0;
  constructor(private readonly output: Buffer) {}

  field(): string {
    const end = this.output.indexOf(0, this.offset);
    if (end < 0) throw new ModuleFailure("The host's answer was cut short");
    const text = bytesToText(this.output.subarray(this.offset, end));
    this.offset = end + 1;
    return text;
  }
  /** A field that a program ended with a newline. */
  line(): string {
    return this.field().replace(/\n$/, '');
  }
  rest(): Buffer {
    return this.output.subarray(this.offset);
  }
}

/**
 * Shell code that changes nothing, with the reader of what it prints. Any number share one round trip. One that
 * depends on another is made from it, and is asked after it.
 */
export interface Question<Answer> {
  script: Script;
  read(answers: Answers): Answer;
}

export const END_FIELD = sh`printf '\0'`;

/** Stands in for a question that need not be asked. */
export const NOTHING: Question<undefined> = { script: sh``, read: () => undefined };

/** Asks all questions in one round trip. */
export async function ask<T extends unknown[]>(
  host: Host,
  ...questions: { [K in keyof T]: Question<T[K]> }
): Promise<T> {
  // The C locale spares each program the loading of one, and keeps its output as it is parsed here.
  const scripts = questions.map(({ script }) => script);
  const result = await host.run(lines(sh`export LC_ALL=C`, scripts, sh`exit 0`), { changesNothing: true });
  if (result.rc !== 0) throw new ModuleFailure(causeOf(result));
  const answers = new Answers(result.stdout);
  return questions.map((question) => question.read(answers)) as T;
}

/** Whether a shell condition holds. */
export function holds(condition: Script): Question<boolean> {
  return { script: sh`${condition} && printf y; ${END_FIELD}`, read: (answers) => answers.field() === 'y' };
}

/** What a command prints, without its last newline. It may fail. */
export function outputOf(command: Script): Question<string> {
  return { script: sh`{ ${command}; } 2>/dev/null; ${END_FIELD}`, read: (answers) => answers.line() };
}

/** A path with `~` and `$VARIABLES` expanded, which later questions find in `word`. */
export function expanded(path: string): Question<string> & Variable {
  const { name, word } = variable();
  return { name, word, ...outputOf(sh`${name}=${expandingWord(path)}; printf '%s\n' ${word}`) };
}
