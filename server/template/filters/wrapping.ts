import { InputError } from '../../values/errors.ts';
import { length } from '../../values/iterate.ts';
import type { Value } from '../../values/model.ts';
import { repr } from '../../values/repr.ts';
import { splitLines } from '../methods/text-layout.ts';
import type { Filter } from '../types.ts';
import { asNumber, asText, define, optional, Parameter, simple } from './signature.ts';

const LETTER = '[\\p{L}_]';
const WORD_END = `[\\p{L}\\p{N}_!"'&.,?]`;
const DASH = '-{2,}[\\p{L}\\p{N}_]';
/** Python's textwrap may break around spaces and dashes, and after a hyphen that has two letters on each side. */
const BREAKS = [
  '(?<=[ \\t])(?![ \\t])|(?<![ \\t])(?=[ \\t])',
  `(?<=${WORD_END})(?=${DASH})|(?=[\\p{L}\\p{N}_])(?<=${WORD_END}-{2,})`,
  `(?<=${LETTER}-?${LETTER}-)(?=${LETTER}-?${LETTER})`,
];

interface Wrapping {
  width: number;
  break_long_words: boolean;
  break_on_hyphens: boolean;
}

/** It does not count the characters of a word that is plainly too long, which would be done for each line of it. */
function fits(chunk: string, room: number): boolean {
  return chunk.length <= room * 2 && length(chunk) <= room;
}

function wrapLine(text: string, { width, break_long_words, break_on_hyphens }: Wrapping): string[] {
  const breaks = new RegExp(BREAKS.slice(0, break_on_hyphens ? undefined : 1).join('|'), 'u');
  const pending = text.split(breaks).filter(Boolean).reverse();
  const lines: string[] = [];
  while (pending.length > 0) {
    if (lines.length > 0 && pending.at(-1)?.trim() === '') pending.pop();
    const line: string[] = [];
    let room = width;
    let chunk = pending.pop();
    for (; chunk !== undefined && fits(chunk, room); chunk = pending.pop()) {
      line.push(chunk);
      room -= length(chunk);
    }
    if (chunk !== undefined && !fits(chunk, width) && break_long_words && room > 0) {
      const fitting = Array.from(chunk.slice(0, room * 2))
        .slice(0, room)
        .join('');
      const head = (break_on_hyphens && /^-*[^-].*-/s.exec(fitting)?.[0]) || fitting;
      line.push(head);
      pending.push(chunk.slice(head.length));
    } else if (chunk !== undefined) (line.length === 0 ? line : pending).push(chunk);
    if (line.at(-1)?.trim() === '') line.pop();
    if (line.length > 0) lines.push(line.join(''));
  }
  return lines;
}

const wordwrap = define(
  { width: new Parameter(asNumber, 79), break_long_words: true, wrapstring: optional(asText), break_on_hyphens: true },
  (input, args) => {
    if (args.width < 1) throw new InputError('"width" must be above 0');
    const separator = args.wrapstring ?? '\n';
    return splitLines(asText(input), false)
      .map((line) => wrapLine(line, { ...args, width: Math.floor(args.width) }).join(separator))
      .join(separator);
  },
);

const PAGE_WIDTH = 80;

/** Ansible's lists and dicts are of types that Python's pprint does not know, so only a string is ever wrapped. */
function prettyPrint(input: Value): string {
  if (typeof input !== 'string' || length(repr(input)) <= PAGE_WIDTH) return repr(input);
  const lines = splitLines(input, true);
  const chunks = lines.flatMap((line, lineIndex) => {
    const words = line.match(/\S+\s*|\s+/g) ?? [];
    const pieces = [''];
    for (const [index, word] of words.entries()) {
      const parentheses = lineIndex === lines.length - 1 && index === words.length - 1 ? 2 : 1;
      if (length(repr(pieces.at(-1) + word)) + parentheses > PAGE_WIDTH) pieces.push(word);
      else pieces[pieces.length - 1] += word;
    }
    return pieces.filter(Boolean);
  });
  return chunks.length === 1 ? repr(input) : `(${chunks.map(repr).join('\n ')})`;
}

export const wrappingFilters: Record<string, Filter> = { pprint: simple(prettyPrint), wordwrap };
