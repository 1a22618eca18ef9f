import { fixed, scaled } from '../../values/decimal.ts';
import { InputError } from '../../values/errors.ts';
import { int, type Value } from '../../values/model.ts';
import { repr, str } from '../../values/repr.ts';
import type { Filter } from '../types.ts';
import { readFloat } from './conversions.ts';
import { asNumber, asText, define, optional, wrongType } from './signature.ts';

/** By power of 1024. */
const LETTERS = 'BKMGTPEZY';
const PREFIXES = ['', 'kilo', 'mega', 'giga', 'tera', 'peta', 'exa', 'zetta', 'yotta'];

function powerReached(size: number, base: number): number {
  let power = LETTERS.length - 1;
  while (power > 0 && size < Number(BigInt(base) ** BigInt(power))) power--;
  return power;
}

const humanReadable = define({ isbits: false, unit: optional(asText) }, (input, { isbits, unit }) => {
  const size = asNumber(input);
  const power = unit === null ? powerReached(size, 1024) : Math.max(0, Array.from(LETTERS).indexOf(unit.toUpperCase()));
  const name = isbits ? 'bits' : 'Bytes';
  const amount = `${size < 0 ? '-' : ''}${fixed(Math.abs(size) / 1024 ** power, 2)}`;
  return `${amount} ${power === 0 ? name : LETTERS.charAt(power) + name.charAt(0)}`;
});

const SIZE = /^(\d+|\d*\.\d+)\s*([A-Za-z]+)?\s*$/;
const LEADING_SIZE = /^\s*(\d+\.?\d*|\.\d+)\s*([A-Za-z]+)?/;

export function readSize(
  input: Value,
  { strict, bits, defaultUnit }: { strict: boolean; bits: boolean; defaultUnit?: string | null },
): Value {
  const [, amount, unit = defaultUnit ?? 'B'] = (strict ? SIZE : LEADING_SIZE).exec(str(input)) ?? [];
  if (amount === undefined) throw new InputError(`${repr(input)} is not a size`);
  const letter = unit.charAt(0).toUpperCase();
  const power = LETTERS.indexOf(letter);
  const [symbol, word] = bits ? ['b', 'bit'] : ['B', 'byte'];
  const fits = strict
    ? (power > 0 && unit === letter + symbol) || unit.toLowerCase() === PREFIXES[power] + word
    : unit.charAt(1) === symbol || unit.toLowerCase().includes(word);
  if (power < 0 || !(unit.length === 1 || fits)) throw new InputError(`"${unit}" is not a unit of ${word}s`);
  return int(scaled(Number(amount) * 1024 ** power, 0));
}

const humanToBytes = define({ default_unit: optional(asText), isbits: false }, (input, args, { settings }) =>
  readSize(input, {
    strict: settings.ansible.rules.readsSizesStrictly,
    bits: args.isbits,
    defaultUnit: args.default_unit,
  }),
);

const filesizeformat = define({ binary: false }, (input, { binary }) => {
  const size = readFloat(input) ?? wrongType(input, 'the input', 'a number');
  const base = binary ? 1024 : 1000;
  const power = powerReached(size, base);
  if (power === 0) return size === 1 ? '1 Byte' : `${Math.trunc(size)} Bytes`;
  const letter = LETTERS.charAt(power);
  return `${fixed(size / base ** power, 1)} ${binary ? `${letter}i` : letter.replace('K', 'k')}B`;
});

export const sizeFilters: Record<string, Filter> = {
  filesizeformat,
  human_readable: humanReadable,
  human_to_bytes: humanToBytes,
};
