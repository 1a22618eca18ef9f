import { stripVTControlCharacters } from 'node:util';

/** An unfinished line longer than this is neither a prompt nor a question. */
const LONGEST_PROMPT = 4096;

/** Turns what a terminal is sent, in pieces of any size, into plain lines. */
export class Screen {
  private unfinished = '';

  /** Gives the lines that this text completes. */
  add(text: string): string[] {
    const pieces = text.split('\n');
    pieces[0] = this.unfinished + pieces[0];
    this.unfinished = pieces.pop() ?? '';
    return pieces.map(visible);
  }

  /** The line that the cursor is in. */
  get current(): string {
    return this.unfinished.length > LONGEST_PROMPT ? '' : visible(this.unfinished);
  }

  clearCurrent(): void {
    this.unfinished = '';
  }
}

/** Devices erase with backspaces, or by going back to the start of the line. */
function visible(line: string): string {
  const plain = stripVTControlCharacters(line).replace(/[\0\x07]/g, '');
  const text = plain.split('\r').findLast(Boolean) ?? '';
  if (!text.includes('\b')) return text;
  const kept: string[] = [];
  for (const character of text) {
    if (character === '\b') kept.pop();
    else kept.push(character);
  }
  return kept.join('');
}
