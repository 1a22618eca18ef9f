import { checkItems } from '../template/budget.ts';
import { readFloat } from '../template/filters/conversions.ts';
import { type Arguments, optional, Parameter, wrongType } from '../template/filters/signature.ts';
import { InputError } from '../values/errors.ts';
import { percentFormat } from '../values/format.ts';
import type { Value } from '../values/model.ts';
import { defineLookup, splitTerm, termText } from './define.ts';

/** What a division gives will do if it is whole. */
function whole(value: Value, what: string): number {
  const number = readFloat(value);
  return number !== undefined && Number.isInteger(number) ? number : wrongType(value, what, 'a whole number');
}

const OPTIONS = {
  start: new Parameter(whole, 1),
  end: optional(whole),
  count: optional(whole),
  stride: new Parameter(whole, 1),
  format: '%d',
};

/** `[start-]end[/stride][:format]` */
const SHORTCUT = /^(?:(?<start>\d+)-)?(?<end>\d+)(?:\/(?<stride>\d+))?(?::(?<format>.+))?$/;

/** A number in a term, which is not part of its format. */
export const HEXADECIMAL = /(?<=^|^[\da-fx/-]*[/-]|\b(?:start|end|count|stride)=)0x[\da-f]+/gi;

function optionsIn(term: string): Map<string, Value> {
  const short = SHORTCUT.exec(term)?.groups;
  if (short) return new Map(Object.entries(short).filter(([, value]) => value !== undefined));
  const { subject, words } = splitTerm(term);
  if (subject.trim() !== '')
    throw new InputError(`"${subject}" is neither name=value nor [start-]end[/stride][:format]`);
  return words;
}

function sequence({ start, end, count, stride, format }: Arguments<typeof OPTIONS>): string[] {
  if ((end === null) === (count === null)) throw new InputError('give either "count" or "end"');
  if (format.split('%').length !== 2) throw new InputError(`the format "${format}" must hold one %`);
  if (stride === 0 || count === 0) return [];
  // Ansible's formula, although counting down it gives more numbers than "count" says.
  const last = end ?? start + (count ?? 0) * stride - 1;
  if ((last - start) * stride < 0)
    throw new InputError('"stride" must be negative to count down, and positive to count up');
  const length = Math.floor((last - start) / stride) + 1;
  checkItems(length);
  return Array.from({ length }, (_none, index) => percentFormat(format, start + index * stride));
}

export default defineLookup(OPTIONS, (terms, { options, optionsWith, context }) => {
  const decimal = (term: string): string =>
    context.settings.ansible.rules.dropsHexSequences ? term : term.replace(HEXADECIMAL, (hex) => String(Number(hex)));
  return terms.length === 0
    ? sequence(options)
    : terms.flatMap((term) => sequence(optionsWith(optionsIn(decimal(termText(term))))));
});
