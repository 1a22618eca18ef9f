export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** Directives that stand for several others, in the C locale. */
export const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

/** What is needed of a date or a datetime. */
export interface Calendar {
  readonly fields: Readonly<
    Record<'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'microsecond', number> & {
      offset: number | undefined;
    }
  >;
  weekday(): number;
  dayOfYear(): number;
  isoCalendar(): [year: number, week: number, weekday: number];
  timestamp(): number;
}

/** A number, its usual width, and its padding where that is not zeros. */
type Numeral = [value: number, width: number, padding?: ' '];

function offsetText(offset: number | undefined, separator: string): string {
  if (offset === undefined) return '';
  const minutes = Math.floor(Math.abs(offset) / 60);
  const parts = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0'));
  return (offset < 0 ? '-' : '+') + parts.join(separator);
}

const DIRECTIVES: Readonly<Record<string, (time: Calendar) => string | Numeral>> = {
  '%': () => '%',
  ':z': ({ fields }) => offsetText(fields.offset, ':'),
  a: (time) => WEEKDAYS[time.weekday()]?.slice(0, 3) ?? '',
  A: (time) => WEEKDAYS[time.weekday()] ?? '',
  b: ({ fields }) => MONTHS[fields.month - 1]?.slice(0, 3) ?? '',
  B: ({ fields }) => MONTHS[fields.month - 1] ?? '',
  C: ({ fields }) => [Math.floor(fields.year / 100), 2],
  d: ({ fields }) => [fields.day, 2],
  e: ({ fields }) => [fields.day, 2, ' '],
  f: ({ fields }) => [fields.microsecond, 6],
  g: (time) => [time.isoCalendar()[0] % 100, 2],
  G: (time) => [time.isoCalendar()[0], 4],
  h: (time) => strftime('%b', time),
  H: ({ fields }) => [fields.hour, 2],
  I: ({ fields }) => [fields.hour % 12 || 12, 2],
  j: (time) => [time.dayOfYear(), 3],
  k: ({ fields }) => [fields.hour, 2, ' '],
  l: ({ fields }) => [fields.hour % 12 || 12, 2, ' '],
  m: ({ fields }) => [fields.month, 2],
  M: ({ fields }) => [fields.minute, 2],
  n: () => '\n',
  p: ({ fields }) => (fields.hour < 12 ? 'AM' : 'PM'),
  P: ({ fields }) => (fields.hour < 12 ? 'am' : 'pm'),
  s: (time) => [Math.floor(time.timestamp()), 1],
  S: ({ fields }) => [fields.second, 2],
  t: () => '\t',
  u: (time) => [time.weekday() + 1, 1],
  U: (time) => [Math.floor((time.dayOfYear() + 6 - ((time.weekday() + 1) % 7)) / 7), 2],
  V: (time) => [time.isoCalendar()[1], 2],
  w: (time) => [(time.weekday() + 1) % 7, 1],
  W: (time) => [Math.floor((time.dayOfYear() + 6 - time.weekday()) / 7), 2],
  y: ({ fields }) => [fields.year % 100, 2],
  Y: ({ fields }) => [fields.year, 4],
  z: ({ fields }) => offsetText(fields.offset, ''),
  Z: ({ fields: { offset } }) => (offset === undefined ? '' : `UTC${offset === 0 ? '' : offsetText(offset, ':')}`),
};

/** Python's `strftime` on glibc, in the C locale, with flags and widths as in `%-d` and `%10B`. */
export function strftime(format: string, time: Calendar, zoneName?: () => string): string {
  return format.replace(/%([-_0^#]*)(\d{0,4})[EO]?(:z|[^])/g, (all, flags: string, width: string, letter: string) => {
    const shorthand = SHORTHANDS[letter];
    const field = shorthand
      ? strftime(shorthand, time)
      : letter === 'Z' && zoneName
        ? zoneName()
        : DIRECTIVES[letter]?.(time);
    if (field === undefined) return all;
    if (typeof field === 'string') {
      const lower = letter === 'P' || (flags.includes('#') && 'pZ'.includes(letter));
      const text = lower ? field.toLowerCase() : /[#^]/.test(flags) ? field.toUpperCase() : field;
      return text.padStart(Number(width), flags.includes('0') ? '0' : ' ');
    }
    const [value, usualWidth, usualPadding = '0'] = field;
    const padding = /[-_]/.test(flags) ? ' ' : flags.includes('0') ? '0' : usualPadding;
    return String(value).padStart(Math.max(Number(width), flags.includes('-') ? 0 : usualWidth), padding);
  });
}
