import { PyDate, PyDateTime } from '../dates.ts';
import { InputError } from '../errors.ts';
import { Float, int, type Value } from '../model.ts';

// The types of YAML 1.1, as far as PyYAML implies them: `y`, `1e3` and `089` are text.
const WORDS = new Map<string, boolean | null>([
  ['', null],
  ['~', null],
]);
for (const [word, value] of Object.entries({
  yes: true,
  no: false,
  true: true,
  false: false,
  on: true,
  off: false,
  null: null,
})) {
  for (const spelling of [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    WORDS.set(spelling, value);
}
const INT = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const MOMENT =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?$/;

/** What an unquoted scalar means; undefined where it is text. */
export function impliedValue(text: string): Value | undefined {
  if (text.length <= 5 && WORDS.has(text)) return WORDS.get(text);
  const first = text.charCodeAt(0);
  if (first < 0x2b || first > 0x39) return undefined;
  if (INT.test(text)) return readInt(text);
  if (FLOAT.test(text)) return readFloat(text);
  return readTimestamp(text);
}

export function readBoolean(text: string): boolean | undefined {
  return WORDS.get(text.toLowerCase()) ?? undefined;
}

export function readInt(text: string): Value | undefined {
  if (!INT.test(text)) return undefined;
  const digits = text.replace(/^[-+]|_/g, '');
  if (digits === '0b' || digits === '0x') throw new InputError(`${text} has no digits`);
  const size = /^0\d/.test(digits)
    ? BigInt(`0o${digits}`)
    : digits.split(':').reduce((sum, part) => sum * 60n + BigInt(part), 0n);
  return int(text.startsWith('-') ? -size : size);
}

export function readFloat(text: string): Float | undefined {
  const digits = text.replace(/^[-+]|_/g, '').toLowerCase();
  if (/^\.?nan$/.test(digits)) return new Float(Number.NaN);
  const size = /^\.?inf$/.test(digits)
    ? Number.POSITIVE_INFINITY
    : digits.split(':').reduce((sum, part) => sum * 60 + (part === '' ? Number.NaN : Number(part)), 0);
  return Number.isNaN(size) ? undefined : new Float(text.startsWith('-') ? -size : size);
}

export function readTimestamp(text: string): Value | undefined {
  const parts = DATE.exec(text) ?? MOMENT.exec(text);
  if (!parts) return undefined;
  const [year = 0, month = 0, day = 0, hour, minute, second] = parts.slice(1, 7).map(Number);
  if (hour === undefined) return new PyDate(year, month, day);
  const [fraction = '', zone, sign, zoneHours = 0, zoneMinutes = 0] = parts.slice(7);
  const microsecond = Number(fraction.slice(0, 6).padEnd(6, '0'));
  const seconds = Number(zoneHours) * 3600 + Number(zoneMinutes) * 60;
  const offset = zone === undefined ? undefined : sign === '-' ? 0 - seconds : seconds;
  return new PyDateTime({ year, month, day, hour, minute, second, microsecond, offset });
}
