import { localOffset, PyDateTime } from '../../values/dates.ts';
import { strftime } from '../../values/strftime.ts';
import { strptime } from '../../values/strptime.ts';
import type { Filter } from '../types.ts';
import { readFloat } from './conversions.ts';
import { asText, define, optional, wrongType } from './signature.ts';
import { varying } from '../../values/variation.ts';

/** Each locale abbreviates only the zones that are its own. */
function zoneName(milliseconds: number): string {
  const names = ['en-US', 'en-GB', 'en-AU', 'en-IN'].map(
    (locale) =>
      new Intl.DateTimeFormat(locale, { timeZoneName: 'short' })
        .formatToParts(milliseconds)
        .find((part) => part.type === 'timeZoneName')?.value ?? '',
  );
  return names.find((name) => /^[A-Z]+$/.test(name)) ?? names[0] ?? '';
}

const SECONDS = optional((value, what) => readFloat(value) ?? wrongType(value, what, 'seconds since 1970'));

const formatTime = define({ second: SECONDS, utc: false }, (input, { second, utc }, { settings }) => {
  const milliseconds = second === null ? varying(Date.now()) : second * 1000;
  const { fields } = PyDateTime.at(milliseconds, { utc });
  const time = new PyDateTime({ ...fields, offset: utc ? 0 : localOffset(milliseconds) });
  // Older versions have the directives of C alone; `%f` and `%:z` belong to the method of a datetime.
  const format = asText(input).replace(/%(?:%|(f|:z))/g, (directive, added?: string) =>
    added && !settings.ansible.rules.formatsFractions ? `%${directive}` : directive,
  );
  return strftime(format, time, () => (utc ? 'GMT' : zoneName(milliseconds)));
});

export const dateFilters: Record<string, Filter> = {
  strftime: formatTime,
  to_datetime: define(
    { format: '%Y-%m-%d %H:%M:%S' },
    (input, { format }) => new PyDateTime(strptime(asText(input), format)),
  ),
};
