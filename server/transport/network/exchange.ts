import type { DeviceCommand, Question } from './types.ts';

/** How many lines before the cursor's can be part of a question. */
const QUESTION_LINES = 4;

/** One command's reply as it arrives: it tells the echo from the output, and notices questions. */
export class Exchange {
  readonly output: string[] = [];
  private readonly questions: Question[];
  private readonly typed = new Set<string>();
  /** What must come back, in order, before a prompt can be the end of this command. */
  private echoes: { matches(line: string): boolean; isOutput?: true }[] = [];
  private answeredAt = 0;

  constructor(
    private readonly command: DeviceCommand,
    private readonly isPrompt: (line: string) => boolean,
  ) {
    this.questions = [...(command.questions ?? [])];
    // A Return too many in an earlier answer brings a spare prompt, which must not pass for the end of this command.
    if (command.text.trim()) this.echoes.push({ matches: (line) => line.trim() !== '' && !isPrompt(line) });
    this.expectLines(command.text);
  }

  get echoed(): boolean {
    return this.echoes.length === 0;
  }

  add(line: string): void {
    const [echo] = this.echoes;
    if (echo?.matches(line)) this.echoes.shift();
    const spare = (this.answeredAt > 0 || !this.command.text) && this.isPrompt(line);
    if (echo ? echo.isOutput || this.isBetweenLines(line) : !spare) this.output.push(line);
  }

  /** The keys to type, if the device has just asked something. */
  answer(current: string): string | undefined {
    if (this.questions.length === 0 || !this.echoed) return undefined;
    const from = Math.max(this.answeredAt, this.output.length - QUESTION_LINES);
    const text = ['', ...this.output.slice(from), current].join('\n');
    const index = this.questions.slice(0, this.command.ordered ? 1 : undefined).findIndex(({ asks }) => asks(text));
    const [question] = index < 0 ? [] : this.questions.splice(index, 1);
    if (!question) return undefined;
    this.answeredAt = this.output.length + 1;
    if (!this.expectLines(question.answer)) this.echoes.push({ matches: () => true, isOutput: true });
    return keysOf(question.answer) + (this.command.newline === false ? '' : '\r');
  }

  /** Text of several lines is over only when its last line has come back. */
  private expectLines(text: string): boolean {
    const lines = text.trim().split(/\s*[\r\n]\s*/);
    if (lines.length < 2) return false;
    for (const line of lines) this.typed.add(line);
    const last = lines.at(-1) ?? '';
    let repeats = lines.slice(this.echoes.length).filter((line) => line.endsWith(last)).length;
    this.echoes.push({ matches: (line) => line.trimEnd().endsWith(last) && --repeats === 0 });
    return true;
  }

  private isBetweenLines(line: string): boolean {
    const text = line.trim();
    return this.typed.size > 0 && !this.typed.has(text) && !this.typed.has(text.replace(/^\S+?[>#] ?/, ''));
  }
}

export function keysOf(text: string): string {
  return text.replace(/\r?\n/g, '\r');
}
