import { InputError } from '../../values/errors.ts';
import { length } from '../../values/iterate.ts';
import { checkText } from '../budget.ts';

/** Splitting, stripping and padding as Python's `str` does them. */

const SPACE = /[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;
const WORD = new RegExp(`[^${SPACE.source.slice(1)}+`, 'g');
const LINE_END = /(\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])/;

export function isSpace(char: string): boolean {
  return SPACE.test(char);
}

/** Without `chars`, white space is stripped. */
export function strip(text: string, chars: string | undefined, sides: 'left' | 'right' | 'both'): string {
  const units = chars === undefined ? text : Array.from(text);
  const stripped = chars === undefined ? isSpace : (char: string): boolean => chars.includes(char);
  let [start, end] = [0, units.length];
  if (sides !== 'right') while (start < end && stripped(units[start] ?? '')) start++;
  if (sides !== 'left') while (end > start && stripped(units[end - 1] ?? '')) end--;
  return typeof units === 'string' ? units.slice(start, end) : units.slice(start, end).join('');
}

/** Without `separator`, runs of white space separate. A negative `limit` is none. */
export function split(text: string, separator: string | undefined, limit: number): string[] {
  if (separator === undefined) {
    if (limit < 0) return text.match(WORD) ?? [];
    const words = [...text.matchAll(WORD)].slice(0, limit + 1);
    return words.map((word, index) => (index === limit ? text.slice(word.index) : word[0]));
  }
  if (separator === '') throw new InputError('empty separator');
  const parts = text.split(separator);
  if (limit >= 0 && parts.length > limit + 1) parts.push(parts.splice(limit).join(separator));
  return parts;
}

export function splitFromRight(text: string, separator: string | undefined, limit: number): string[] {
  const reversed = (part: string): string => Array.from(part).reverse().join('');
  return split(reversed(text), separator && reversed(separator), limit)
    .map(reversed)
    .reverse();
}

export function splitLines(text: string, keepEnds: boolean): string[] {
  const parts = text.split(LINE_END);
  const lines: string[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const [line = '', end = ''] = [parts[index], parts[index + 1]];
    if (line || end) lines.push(keepEnds ? line + end : line);
  }
  return lines;
}

export function justify(text: string, width: number, fill: string, side: 'left' | 'right' | 'center'): string {
  if (length(fill) !== 1) throw new InputError('The fill character must be exactly one character long');
  checkText(width);
  const room = Math.max(0, width - length(text));
  const before = side === 'left' ? 0 : side === 'right' ? room : (room >> 1) + (room & width & 1);
  return fill.repeat(before) + text + fill.repeat(room - before);
}

export function expandTabs(text: string, size: number): string {
  let [result, column] = ['', 0];
  for (const char of text) {
    const width = char !== '\t' ? 1 : size > 0 ? size - (column % size) : 0;
    checkText(result.length + width);
    result += char === '\t' ? ' '.repeat(width) : char;
    column = char === '\n' || char === '\r' ? 0 : column + width;
  }
  return result;
}
