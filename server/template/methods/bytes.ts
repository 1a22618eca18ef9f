import { Bytes } from '../../values/bytes.ts';
import { InputError } from '../../values/errors.ts';
import { Tuple, type Value } from '../../values/model.ts';
import { decode } from './encodings.ts';
import { type MethodBody, methodTable, textArgument } from './table.ts';
import { TEXT_METHODS } from './text.ts';

const TEXT_ONLY = [
  'encode',
  'casefold',
  'isdecimal',
  'isnumeric',
  'isidentifier',
  'isprintable',
  'maketrans',
  'translate',
];

// Bytes beyond ASCII are neither letters nor spaces, so they stand in as characters of the private use area.
const PRIVATE = 0xe000;

/** Most methods of `bytes` are those of `str`, on text with one character for each byte. */
const shared = [...TEXT_METHODS]
  .filter(([name]) => !TEXT_ONLY.includes(name))
  .map(([name, run]): [string, MethodBody<Buffer>] => [
    name,
    (buffer, args, keywords) =>
      asBytes(
        run(textOf(buffer), args.map(asText), new Map([...keywords].map(([key, value]) => [key, asText(value)]))),
      ),
  ]);

export const BYTES_METHODS = methodTable<Buffer>(
  {
    'decode(encoding?, errors?)': (buffer, encoding = 'utf-8', errors = 'strict') =>
      decode(buffer, textArgument(encoding), textArgument(errors)),
    'hex(sep?)': (buffer, separator = '') => (buffer.toString('hex').match(/../g) ?? []).join(textArgument(separator)),
  },
  Object.fromEntries(shared),
);

function textOf(buffer: Buffer): string {
  return buffer.toString('latin1').replace(/[\x80-\xff]/g, (char) => String.fromCharCode(PRIVATE + char.charCodeAt(0)));
}

function asText(value: Value): Value {
  if (typeof value === 'string') throw new InputError("a bytes-like object is required, not 'str'");
  return value instanceof Bytes ? textOf(value.buffer) : mapMembers(value, asText);
}

/** Latin-1 keeps the low byte of each character. */
function asBytes(value: Value): Value {
  return typeof value === 'string' ? new Bytes(Buffer.from(value, 'latin1')) : mapMembers(value, asBytes);
}

function mapMembers(value: Value, convert: (member: Value) => Value): Value {
  if (value instanceof Tuple) return new Tuple(value.items.map(convert));
  return Array.isArray(value) ? value.map(convert) : value;
}
