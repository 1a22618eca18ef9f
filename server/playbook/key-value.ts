import type { Position } from '../../shared/position.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { place, writtenText } from '../values/origin.ts';

/** The only options that are picked out of a command line; any other `a=b` belongs to the command. */
const COMMAND_OPTIONS = new Set([
  'chdir',
  'creates',
  'executable',
  'removes',
  'stdin',
  'stdin_add_newline',
  'strip_empty_ends',
  'warn',
]);

function count(word: string, mark: string): number {
  let found = 0;
  for (let at = word.indexOf(mark); at >= 0; at = word.indexOf(mark, at + mark.length)) found++;
  return found;
}

/** Follows the quotes and Jinja blocks that are open, word by word. */
class Nesting {
  quote: string | undefined;
  private expressions = 0;
  private statements = 0;
  private comments = 0;

  get open(): boolean {
    return this.quote !== undefined || this.expressions + this.statements + this.comments > 0;
  }

  read(word: string): void {
    for (const mark of word.match(/(?<!\\)["']/g) ?? []) {
      if (this.quote === undefined) this.quote = mark;
      else if (this.quote === mark) this.quote = undefined;
    }
    if (!/[{}]/.test(word)) return;
    this.expressions = Math.max(0, this.expressions + count(word, '{{') - count(word, '}}'));
    this.statements = Math.max(0, this.statements + count(word, '{%') - count(word, '%}'));
    this.comments = Math.max(0, this.comments + count(word, '{#') - count(word, '#}'));
  }
}

/** Splits at spaces outside quotes and Jinja blocks. Further spaces and line ends stay with the argument before them. */
export function splitArguments(text: string, position?: Position): string[] {
  const parts: string[] = [];
  const append = (piece: string): void => void parts.push((parts.pop() ?? '') + piece);
  const nesting = new Nesting();
  text.split('\n').forEach((line, lineIndex, lines) => {
    let continued = false;
    line.split(' ').forEach((word, index) => {
      if (word === '') {
        if (index > 0) append(' ');
      } else if (word === '\\' && nesting.quote === undefined) {
        continued = true;
      } else {
        if (nesting.open) append(index > 0 ? ` ${word}` : word);
        else parts.push(word);
        nesting.read(word);
      }
    });
    if (!continued && lineIndex < lines.length - 1) append('\n');
  });
  if (nesting.open) {
    const what = nesting.quote === undefined ? 'A Jinja block' : `A ${nesting.quote} quote`;
    throw new InputError(`${what} is not closed, so the arguments cannot be split.`, {
      position,
      help: 'Close it, or give the arguments as a mapping (a command under "cmd"), where quotes need not pair up.',
      exitCode: 4,
    });
  }
  return parts;
}

/** The reverse of `splitArguments`. */
function joinArguments(parts: readonly string[]): string {
  let started = false;
  const spaced = parts.map((part, index) => {
    const separator = started && !parts[index - 1]?.endsWith('\n') ? ' ' : '';
    started ||= part !== '';
    return separator + part;
  });
  return spaced.join('');
}

const ESCAPED: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

function decodeEscapes(text: string): string {
  return text.replace(
    /\\(U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[\\'"abfnrtv])/g,
    (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );
}

function unquote(text: string): string {
  const quoted = text.length > 1 && /^["']/.test(text) && text.at(-1) === text[0] && text.at(-2) !== '\\';
  return quoted ? text.slice(1, -1) : text;
}

export interface KeyValueOptions {
  /** The text is a command line, which keeps its own `a=b` words. */
  freeForm: boolean;
  /** The project's author wrote the text, so its values may be templates. */
  trusted: boolean;
  position?: Position;
}

/** Reads `a=1 b="two words"`. The rest goes under `_raw_params`. Nothing is rendered, so no value can add an argument. */
export function parseKeyValue(text: string, { freeForm, trusted, position }: KeyValueOptions): Dict {
  const toValue = (piece: string): Value => (trusted ? writtenText(piece, position) : piece);
  const args = new Dict();
  const rest: string[] = [];
  for (const part of splitArguments(text, position)) {
    const decoded = part.includes('=') || part.includes('\\') ? decodeEscapes(part) : part;
    const equals = decoded.search(/(?<=[^\\])=/);
    if (equals < 0) {
      rest.push(decoded.includes('=') ? decoded.replaceAll('\\=', '=') : part);
      continue;
    }
    const key = decoded.slice(0, equals);
    if (freeForm && !COMMAND_OPTIONS.has(key)) rest.push(part);
    else args.set(toValue(key.trim()), toValue(unquote(decoded.slice(equals + 1).trim())));
  }
  if (rest.length > 0) args.set('_raw_params', toValue(joinArguments(rest)));
  if (position) place(args, { start: position, member: () => ({ key: position, value: position }) });
  return args;
}
