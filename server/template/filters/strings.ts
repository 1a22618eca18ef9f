import { InputError } from '../../values/errors.ts';
import { percentFormat } from '../../values/format.ts';
import { length } from '../../values/iterate.ts';
import { Dict, Tuple, type Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { multiply } from '../arithmetic.ts';
import { splitLines } from '../methods/text-layout.ts';
import type { Filter, Keywords } from '../types.ts';
import { attributeReader, callMethod, itemsOf } from './members.ts';
import { anyValue, asInteger, asNumber, asText, define, optional, Parameter, simple, VALUE } from './signature.ts';

function format(input: Value, args: Value[], keywords: Keywords): string {
  if (args.length > 0 && keywords.size > 0) throw new InputError('it takes positional or named arguments, not both');
  return percentFormat(str(input), keywords.size > 0 ? new Dict(keywords) : new Tuple(args));
}

const indent = define({ width: anyValue(4), first: false, blank: false }, (input, { width, first, blank }) => {
  const margin = typeof width === 'string' ? width : str(multiply(' ', width));
  return splitLines(`${asText(input)}\n`, false)
    .map((line, index) => ((index === 0 ? first : blank || line !== '') ? margin + line : line))
    .join('\n');
});

const join = define({ d: anyValue(''), attribute: null }, (input, { d, attribute }) =>
  itemsOf(input).map(attributeReader(attribute)).map(str).join(str(d)),
);

const replace = define({ old: VALUE, new: VALUE, count: optional(asInteger) }, (input, args) =>
  callMethod(str(input), 'replace', [str(args.old), str(args.new), args.count ?? -1]),
);

const truncate = define(
  { length: new Parameter(asNumber, 255), killwords: false, end: '...', leeway: optional(asInteger) },
  (input, args) => {
    const [room, leeway] = [args.length - length(args.end), args.leeway ?? 5];
    if (room < 0 || leeway < 0)
      throw new InputError('"length" must have room for "end", and "leeway" cannot be negative');
    if (length(input) <= args.length + leeway) return input;
    const kept = Array.from(asText(input)).slice(0, room).join('');
    return (args.killwords ? kept : kept.replace(/ [^ ]*$/, '')) + args.end;
  },
);

/** Unlike Python's `str.title`, it starts no word after an apostrophe, a digit or an underscore. */
function title(input: Value): string {
  return str(input).replace(/([^-\s({[<])([^-\s({[<]*)/gu, (_word, first: string, rest: string) => {
    return first.toUpperCase() + rest.toLowerCase();
  });
}

/** Python's `shlex.quote`. */
function quote(input: Value): string {
  const text = input === null ? '' : str(input);
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}

export const stringFilters: Record<string, Filter> = {
  capitalize: simple((input) => callMethod(str(input), 'capitalize')),
  center: define({ width: 80 }, (input, { width }) => callMethod(str(input), 'center', [width])),
  format,
  indent,
  join,
  lower: simple((input) => str(input).toLowerCase()),
  quote: simple(quote),
  replace,
  split: (input, args, keywords) => callMethod(asText(input), 'split', args, keywords),
  title: simple(title),
  trim: define({ chars: null }, (input, { chars }) => callMethod(str(input), 'strip', [chars])),
  truncate,
  upper: simple((input) => str(input).toUpperCase()),
  wordcount: simple((input) => str(input).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
};
