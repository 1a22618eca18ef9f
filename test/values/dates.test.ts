import { expect, test } from 'vitest';
import { PyDate, PyDateTime } from '../../server/values/dates.ts';
import { TimeDelta } from '../../server/values/durations.ts';
import type { PyObject, Value } from '../../server/values/model.ts';
import { repr, str } from '../../server/values/repr.ts';

function call(object: PyObject, name: string, ...args: Value[]): Value {
  const method = object.attribute?.(name) as PyObject;
  return method.call?.(args, new Map()) ?? null;
}

const aware = new PyDateTime({ year: 2024, month: 3, day: 9, hour: 7, minute: 5, microsecond: 500_000, offset: 7200 });

test('dates print as in Python', () => {
  expect(str(aware)).toBe('2024-03-09 07:05:00.500000+02:00');
  expect(repr(aware)).toBe(
    'datetime.datetime(2024, 3, 9, 7, 5, 0, 500000, tzinfo=datetime.timezone(datetime.timedelta(seconds=7200)))',
  );
  expect(str(new TimeDelta(-1n))).toBe('-1 day, 23:59:59.999999');
  expect(repr(call(new PyDate(2021, 1, 3), 'isocalendar'))).toBe('(2020, 53, 7)');
  expect(call(aware, 'strftime', '%j %H:%M:%S.%f %z')).toBe('069 07:05:00.500000 +0200');
});

test('arithmetic crosses leap days and time zones', () => {
  const gap = new PyDate(2024, 3, 1).operate('-', new PyDate(2024, 2, 28), false) ?? null;
  expect(str(gap)).toBe('2 days, 0:00:00');
  expect(str(new PyDate(2023, 12, 31).operate('+', gap, false) ?? null)).toBe('2024-01-02');
  expect(aware.equals(new PyDateTime({ ...aware.fields, hour: 5, offset: 0 }))).toBe(true);
  expect(aware.timestamp()).toBe(1_709_960_700.5);
});

test('a naive time cannot be compared with an aware one, nor a date with a time', () => {
  expect(aware.compare(new PyDateTime({ year: 2024 }))).toBeUndefined();
  expect(new PyDate(2024, 1, 1).equals(new PyDateTime({ year: 2024 }))).toBe(false);
});
