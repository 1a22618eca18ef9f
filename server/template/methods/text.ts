import { Bytes } from '../../values/bytes.ts';
import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { isNarrow, iterate, length } from '../../values/iterate.ts';
import { Dict, Tuple, type Value } from '../../values/model.ts';
import { typeName } from '../../values/repr.ts';
import { Undefined } from '../../values/undefined.ts';
import { checkText } from '../budget.ts';
import { bound } from '../range.ts';
import { encode } from './encodings.ts';
import { type Given, intArgument, methodTable, textArgument } from './table.ts';
import { expandTabs, isSpace, justify, split, splitFromRight, splitLines, strip } from './text-layout.ts';

const CASED = /\p{Cased}/u;
const UPPER = /[\p{Uppercase}\p{Lt}]/u;
const LOWER = /\p{Lowercase}/u;

/** The methods of `str`, apart from `format` and `format_map`. */
export const TEXT_METHODS = methodTable<string>({
  'lower()': (text) => text.toLowerCase(),
  'upper()': (text) => text.toUpperCase(),
  'casefold()': (text) => text.toUpperCase().toLowerCase().replaceAll('ς', 'σ'),
  'capitalize()': capitalize,
  'title()': title,
  'swapcase()': (text) =>
    text.replace(/\p{Cased}/gu, (char) => (LOWER.test(char) ? char.toUpperCase() : char.toLowerCase())),

  'isalnum()': (text) => /^[\p{L}\p{N}]+$/u.test(text),
  'isalpha()': (text) => /^\p{L}+$/u.test(text),
  'isascii()': (text) => /^[\0-\x7f]*$/.test(text),
  'isdecimal()': (text) => /^\p{Nd}+$/u.test(text),
  'isdigit()': (text) => /^[\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨]+$/u.test(text),
  'isnumeric()': (text) => /^\p{N}+$/u.test(text),
  'isidentifier()': (text) => /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(text),
  'isprintable()': (text) => !/(?! )[\p{C}\p{Z}]/u.test(text),
  'isspace()': (text) => text !== '' && Array.from(text).every(isSpace),
  'islower()': (text) => LOWER.test(text) && !UPPER.test(text),
  'isupper()': (text) => UPPER.test(text) && !LOWER.test(text),
  'istitle()': (text) => CASED.test(text) && title(text) === text,

  'strip(chars?)': (text, chars) => strip(text, optionalText(chars), 'both'),
  'lstrip(chars?)': (text, chars) => strip(text, optionalText(chars), 'left'),
  'rstrip(chars?)': (text, chars) => strip(text, optionalText(chars), 'right'),
  'removeprefix(prefix)': (text, prefix) =>
    text.startsWith(textArgument(prefix)) ? text.slice(textArgument(prefix).length) : text,
  'removesuffix(suffix)': (text, suffix) =>
    text.endsWith(textArgument(suffix)) ? text.slice(0, text.length - textArgument(suffix).length) : text,
  'split(sep?, maxsplit?)': (text, separator, limit) => split(text, optionalText(separator), intArgument(limit, -1)),
  'rsplit(sep?, maxsplit?)': (text, separator, limit) =>
    splitFromRight(text, optionalText(separator), intArgument(limit, -1)),
  'splitlines(keepends?)': (text, keepEnds) => splitLines(text, truthy(keepEnds ?? false)),
  'partition(sep)': (text, separator) => partition(split(text, textArgument(separator), 1), separator, [text, '', '']),
  'rpartition(sep)': (text, separator) =>
    partition(splitFromRight(text, textArgument(separator), 1), separator, ['', '', text]),
  'join(iterable)': join,
  'replace(old, new, count?)': (text, old, fresh, count) =>
    replace(text, textArgument(old), textArgument(fresh), intArgument(count, -1)),

  'center(width, fillchar?)': (text, width, fill = ' ') =>
    justify(text, intArgument(width), textArgument(fill), 'center'),
  'ljust(width, fillchar?)': (text, width, fill = ' ') => justify(text, intArgument(width), textArgument(fill), 'left'),
  'rjust(width, fillchar?)': (text, width, fill = ' ') =>
    justify(text, intArgument(width), textArgument(fill), 'right'),
  'zfill(width)'(text, width) {
    const sign = /^[-+]/.test(text) ? text.charAt(0) : '';
    return sign + justify(text.slice(sign.length), intArgument(width) - sign.length, '0', 'right');
  },
  'expandtabs(tabsize?)': (text, size) => expandTabs(text, intArgument(size, 8)),

  'startswith(prefix, start?, end?)': (text, prefix, start, end) =>
    choices(prefix).some((choice) => section(text, start, end)?.text.startsWith(textArgument(choice))),
  'endswith(suffix, start?, end?)': (text, suffix, start, end) =>
    choices(suffix).some((choice) => section(text, start, end)?.text.endsWith(textArgument(choice))),
  'find(sub, start?, end?)': (text, ...args) => find(text, 'indexOf', args),
  'rfind(sub, start?, end?)': (text, ...args) => find(text, 'lastIndexOf', args),
  'index(sub, start?, end?)': (text, ...args) => found(find(text, 'indexOf', args)),
  'rindex(sub, start?, end?)': (text, ...args) => found(find(text, 'lastIndexOf', args)),
  'count(sub, start?, end?)'(text, sought, start, end) {
    const [needle, part] = [textArgument(sought), section(text, start, end)];
    return part ? pieces(part.text, needle).length - 1 : 0;
  },

  'encode(encoding?, errors?)': (text, encoding = 'utf-8', errors = 'strict') =>
    new Bytes(encode(text, textArgument(encoding), textArgument(errors))),
  'maketrans(from, to?, removed?)': (_, from, to, removed = '') => translation(from, to, textArgument(removed)),
  'translate(table)': translate,
});

function optionalText(value: Given): string | undefined {
  return value === undefined || value === null ? undefined : textArgument(value);
}

function capitalize(text: string): string {
  const [first = ''] = text;
  const [head = '', ...rest] = first.toUpperCase();
  return head + rest.join('').toLowerCase() + text.toLowerCase().slice(first.toLowerCase().length);
}

function title(text: string): string {
  return text.replace(/\p{Cased}+/gu, capitalize);
}

function partition([before = '', after]: string[], separator: Given, unsplit: string[]): Tuple {
  return new Tuple(after === undefined ? unsplit : [before, textArgument(separator), after]);
}

function join(separator: string, items: Given): string {
  const parts = iterate(items ?? null).map((item, index) => {
    if (item instanceof Undefined) item.fail();
    if (typeof item === 'string') return item;
    throw new InputError(`sequence item ${index}: expected str instance, ${typeName(item)} found`);
  });
  checkText(parts.reduce((size, part) => size + part.length + separator.length, 0));
  return parts.join(separator);
}

/** What stands between the occurrences of `needle`. The empty string occurs before, between and after characters. */
function pieces(text: string, needle: string): string[] {
  return needle === '' ? ['', ...text, ''] : text.split(needle);
}

function replace(text: string, old: string, fresh: string, count: number): string {
  const parts = pieces(text, old);
  if (count >= 0 && parts.length > count + 1) parts.push(parts.splice(count).join(old));
  checkText(text.length + (parts.length - 1) * (fresh.length - old.length));
  return parts.join(fresh);
}

function choices(value: Given): readonly Given[] {
  return value instanceof Tuple ? value.items : [textArgument(value)];
}

/** The part between two indices; undefined where they cross, so that not even the empty string is found there. */
function section(text: string, start: Given, end: Given): { text: string; from: number } | undefined {
  if (start === undefined && end === undefined) return { text, from: 0 };
  const chars = isNarrow(text) ? text : Array.from(text);
  const [from = 0, to = chars.length] = [bound(start), bound(end)].map((index) =>
    index !== undefined && index < 0 ? Math.max(0, index + chars.length) : index,
  );
  if (from > Math.min(to, chars.length)) return undefined;
  const part = chars.slice(from, to);
  return { text: typeof part === 'string' ? part : part.join(''), from };
}

function find(text: string, search: 'indexOf' | 'lastIndexOf', [sought, start, end]: Given[]): number {
  const [needle, part] = [textArgument(sought), section(text, start, end)];
  const index = part?.text[search](needle) ?? -1;
  return part && index >= 0 ? part.from + length(part.text.slice(0, index)) : -1;
}

function found(index: number): number {
  if (index < 0) throw new InputError('substring not found');
  return index;
}

function translation(from: Given, to: Given, removed: string): Dict {
  const code = (char: Value): Value => (typeof char === 'string' ? (char.codePointAt(0) ?? 0) : char);
  if (from instanceof Dict) return new Dict(from.entries().map(([key, value]) => [code(key), value]));
  const [keys, values] = [Array.from(textArgument(from), code), Array.from(textArgument(to), code)];
  if (keys.length !== values.length) throw new InputError('the first two maketrans arguments must have equal length');
  const table = new Dict(keys.map((key, index) => [key, values[index] ?? null]));
  for (const char of removed) table.set(code(char), null);
  return table;
}

function translate(text: string, table: Given): string {
  if (!(table instanceof Dict)) throw new InputError('translate() takes a dict, as maketrans() makes it.');
  return Array.from(text, (char) => {
    const mapped = table.get(char.codePointAt(0) ?? 0);
    if (mapped === undefined) return char;
    return typeof mapped === 'number' ? String.fromCodePoint(mapped) : textArgument(mapped ?? '');
  }).join('');
}
