import { LIMITS } from '../../shared/limits.ts';
import { numeric } from './compare.ts';
import { fixed, general, scientific } from './decimal.ts';
import { InputError } from './errors.ts';
import { length } from './iterate.ts';
import { Dict, Float, PyObject, Tuple, type Value } from './model.ts';
import { repr, reprFloat, str, typeName } from './repr.ts';
import { Undefined } from './undefined.ts';

interface Spec {
  fill: string;
  align: string;
  sign: string;
  alternate: boolean;
  width: number;
  grouping: string;
  precision: number | undefined;
  type: string;
}

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16, X: 16, d: 10, n: 10, '': 10 };
const PERCENT = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?[hlL]?(.?)/gsu;

/** Python's `text % args`. */
export function percentFormat(text: string, args: Value): string {
  const values = args instanceof Tuple ? args.items : [args];
  let used = 0;
  function next(): Value {
    if (used >= values.length) throw new InputError('not enough arguments for format string');
    return values[used++] ?? null;
  }
  function size(written: string): number {
    const value = written === '*' ? next() : Number(written);
    if (typeof value !== 'number') throw new InputError('* wants int');
    return value;
  }
  function named(key: string): Value {
    if (!(args instanceof Dict)) throw new InputError('format requires a mapping');
    const value = args.get(key);
    if (value === undefined) throw new InputError(`The mapping has no key ${repr(key)}.`);
    used = values.length;
    return value;
  }
  const result = text.replace(
    PERCENT,
    (whole, key: string | undefined, flags: string, width = '0', precision: string | undefined, type: string) => {
      if (whole === '%%') return '%';
      if (type === '') throw new InputError('incomplete format');
      const columns = size(width);
      const left = flags.includes('-') || columns < 0;
      const zeros = !left && flags.includes('0') && !'srac'.includes(type);
      const spec = checked({
        fill: zeros ? '0' : ' ',
        align: left ? '<' : zeros ? '=' : '>',
        sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
        alternate: flags.includes('#'),
        width: Math.abs(columns),
        grouping: '',
        precision: precision === undefined ? undefined : Math.max(0, size(precision)),
        type,
      });
      return percentField(key === undefined ? next() : named(key), spec);
    },
  );
  if (used < values.length && !(args instanceof Dict) && !Array.isArray(args)) {
    if (args instanceof Undefined) args.fail();
    throw new InputError('not all arguments converted during string formatting');
  }
  return result;
}

function percentField(value: Value, spec: Spec): string {
  const { type } = spec;
  if (value instanceof Undefined) value.fail();
  if ('sra'.includes(type)) return formatText(convert(value, type), spec);
  if (type === 'c' && typeof value === 'string' && length(value) === 1) return pad('', value, spec);
  if (!'diuoxXeEfFgGc'.includes(type)) throw new InputError(`unsupported format character '${type}'`);
  const number = numeric(value);
  if (number === undefined || (value instanceof Float && 'oxXc'.includes(type))) {
    throw new InputError(`%${type} format: a number of that kind is required, not ${typeName(value)}`);
  }
  if ('eEfFgG'.includes(type)) return formatFloat(Number(number), spec);
  if (typeof number === 'number' && !Number.isFinite(number)) throw new InputError('cannot convert float to integer');
  const whole = typeof number === 'number' ? BigInt(Math.trunc(number)) : number;
  return formatInteger(whole, 'iu'.includes(type) ? { ...spec, type: 'd' } : spec);
}

/** The conversions `s`, `r` and `a`: Python's `str()`, `repr()` and `ascii()`. */
export function convert(value: Value, conversion: string): string {
  if (conversion === 's') return str(value);
  if (conversion === 'r') return repr(value);
  if (conversion !== 'a') throw new InputError(`Unknown conversion specifier ${conversion}`);
  return repr(value).replace(/[^\0-\x7f]/gu, (char) => {
    const hex = (char.codePointAt(0) ?? 0).toString(16);
    return hex.length <= 2
      ? `\\x${hex}`
      : hex.length <= 4
        ? `\\u${hex.padStart(4, '0')}`
        : `\\U${hex.padStart(8, '0')}`;
  });
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?(.)?$/su;

/** Python's `format(value, spec)`. */
export function formatValue(value: Value, written: string): string {
  if (written === '') return str(value);
  if (value instanceof Undefined) value.fail();
  const strftime = value instanceof PyObject ? value.attribute?.('strftime') : undefined;
  if (strftime instanceof PyObject && strftime.call) return str(strftime.call([written], new Map()));
  const number = numeric(value);
  if (number === undefined && typeof value !== 'string') {
    throw new InputError(`unsupported format string passed to ${typeName(value)}.__format__`);
  }
  const match = SPEC.exec(written);
  if (!match) throw new InputError(`Invalid format specifier '${written}' for object of type '${typeName(value)}'`);
  const [, fill, align, sign = '', noNegativeZero, alternate, zero, width, grouping = '', precision, type = ''] = match;
  const spec = checked({
    fill: fill ?? (zero ? '0' : ' '),
    align: align ?? (number === undefined ? '<' : zero ? '=' : '>'),
    sign: sign === '-' ? '' : sign,
    alternate: alternate !== undefined,
    width: Number(width ?? 0),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  });
  if (number === undefined) {
    const numberOnly = sign || noNegativeZero || alternate || grouping || align === '=';
    if ('s'.includes(type) && !numberOnly) return formatText(str(value), spec);
  } else if (grouping && (grouping === ',' ? /[bcnoxX]/ : /[cn]/).test(type)) {
    throw new InputError(`Cannot specify '${grouping}' with '${type}'.`);
  } else if (value instanceof Float ? 'eEfFgG%n'.includes(type) : /[eEfFgG%]/.test(type)) {
    return formatFloat(Number(number), spec, noNegativeZero !== undefined);
  } else if (!(value instanceof Float) && precision === undefined && !noNegativeZero) {
    if (type in RADIXES || (type === 'c' && !sign && !alternate)) return formatInteger(BigInt(number), spec);
  }
  throw new InputError(`The format '${written}' does not suit a value of type '${typeName(value)}'.`);
}

function checked(spec: Spec): Spec {
  if (Math.max(spec.width, spec.precision ?? 0) > LIMITS.formatWidth) {
    throw new InputError(`The width or precision of a format is over the limit of ${LIMITS.formatWidth}.`);
  }
  return spec;
}

function formatText(text: string, spec: Spec): string {
  return pad('', spec.precision === undefined ? text : Array.from(text).slice(0, spec.precision).join(''), spec);
}

function formatInteger(value: bigint, spec: Spec): string {
  if (spec.type === 'c') {
    if (value < 0n || value > 0x10ffffn) throw new InputError('%c arg not in range(0x110000)');
    return pad('', String.fromCodePoint(Number(value)), spec);
  }
  const radix = RADIXES[spec.type] ?? 10;
  const digits = (value < 0n ? -value : value).toString(radix).padStart(spec.precision ?? 0, '0');
  const prefix = (value < 0n ? '-' : spec.sign) + (spec.alternate && radix !== 10 ? `0${spec.type}` : '');
  return padNumber(prefix, spec.type === 'X' ? digits.toUpperCase() : digits, '', spec, radix === 10 ? 3 : 4);
}

function formatFloat(value: number, spec: Spec, noNegativeZero = false): string {
  let body = floatBody(Math.abs(spec.type === '%' ? value * 100 : value), spec);
  if (spec.alternate && !body.includes('.')) body = body.replace(/^\d+/, '$&.');
  if (/[EFG]/.test(spec.type)) body = body.toUpperCase();
  const negative = (value < 0 || Object.is(value, -0)) && !(noNegativeZero && Number(body) === 0);
  const whole = /^\d*/.exec(body)?.[0] ?? '';
  const rest = body.slice(whole.length) + (spec.type === '%' ? '%' : '');
  return padNumber(negative ? '-' : spec.sign, whole, rest, spec, 3);
}

function floatBody(value: number, { type, precision, alternate }: Spec): string {
  if (!Number.isFinite(value) || (type === '' && precision === undefined)) return reprFloat(value);
  if (/[fF%]/.test(type)) return fixed(value, precision ?? 6);
  if (/[eE]/.test(type)) return scientific(value, precision ?? 6);
  const text = general(value, (precision ?? 6) || 1, alternate, type === '' ? 1 : 0);
  return type === '' && /^\d+$/.test(text) ? `${text}.0` : text;
}

function padNumber(prefix: string, digits: string, rest: string, spec: Spec, groupSize: number): string {
  if (!spec.grouping || digits === '') return pad(prefix, digits + rest, spec);
  // Leading zeros are grouped like the digits.
  const room = spec.fill === '0' && spec.align === '=' ? spec.width - prefix.length - rest.length : 0;
  const filled = digits.padStart(room - Math.floor((room - 1) / (groupSize + 1)), '0');
  const groups: string[] = [];
  for (let end = filled.length; end > 0; end -= groupSize) groups.push(filled.slice(Math.max(0, end - groupSize), end));
  return pad(prefix, groups.reverse().join(spec.grouping) + rest, spec);
}

function pad(prefix: string, body: string, { fill, align, width }: Spec): string {
  const room = Math.max(0, width - prefix.length - length(body));
  if (align === '=') return prefix + fill.repeat(room) + body;
  const before = align === '<' ? 0 : align === '>' ? room : Math.floor(room / 2);
  return fill.repeat(before) + prefix + body + fill.repeat(room - before);
}
