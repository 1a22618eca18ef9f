import { truthy } from '../../values/compare.ts';
import type { Filter } from '../types.ts';
import { checkItems } from '../budget.ts';
import { asIntegerOrDigits } from './conversions.ts';
import { asText, defineLeniently, oneOf, optional, Parameter } from './signature.ts';

const STYLES = {
  plain: { beginning: '', decoration: '# ', end: '' },
  erlang: { beginning: '', decoration: '% ', end: '' },
  c: { beginning: '', decoration: '// ', end: '' },
  cblock: { beginning: '/*', decoration: ' * ', end: ' */' },
  xml: { beginning: '<!--', decoration: ' - ', end: '-->' },
};

const COUNT = new Parameter(asIntegerOrDigits, 1);

/** `None` leaves the line out. */
const MARK = new Parameter<string | null>((value, what) => (truthy(value) ? asText(value, what) : ''), null);

function repeated(line: string, count: number): string[] {
  checkItems(count);
  return Array.from({ length: count }, () => line);
}

export const comment: Filter = defineLeniently(
  {
    style: oneOf('plain', 'erlang', 'c', 'cblock', 'xml'),
    newline: '\n',
    beginning: MARK,
    prefix: MARK,
    prefix_count: COUNT,
    decoration: optional(asText),
    postfix: optional(asText),
    postfix_count: COUNT,
    end: MARK,
  },
  (input, args) => {
    const style = STYLES[args.style];
    const decoration = args.decoration ?? style.decoration;
    const bare = decoration.trimEnd();
    const [beginning, prefix, end] = [args.beginning ?? style.beginning, args.prefix ?? bare, args.end ?? style.end];
    const body = asText(input)
      .split(args.newline)
      .join(args.newline + decoration);
    return [
      ...repeated(beginning, beginning ? 1 : 0),
      ...repeated(prefix === args.newline ? '' : prefix, prefix ? args.prefix_count : 0),
      (decoration + body).split(decoration + args.newline).join(bare + args.newline),
      ...repeated(args.postfix ?? bare, args.postfix_count),
      ...repeated(end, end ? 1 : 0),
    ].join(args.newline);
  },
);
