import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { filters } from '../../server/template/filters/index.ts';
import { InputError } from '../../server/values/errors.ts';
import { TemplateText } from '../../server/values/model.ts';
import { repr } from '../../server/values/repr.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

const TABLES = join(import.meta.dirname, 'expressions');
const templar = realTemplar();

function result(expression: string, variables = ''): string {
  try {
    return repr(templar.resolve(new TemplateText(`{{ ${expression} }}`), scopeOf(variables)));
  } catch (error) {
    if (error instanceof InputError) return 'fails';
    throw error;
  }
}

beforeAll(() => {
  vi.stubEnv('TZ', 'UTC');
  return vi.unstubAllEnvs;
});

// The results in the tables come from ansible-core 2.20.3, by way of ./record.
test.each(readdirSync(TABLES))('the expressions in %s give what Ansible gives', (table) => {
  const rows = [...readFileSync(join(TABLES, table), 'utf8').matchAll(/^([^\n]+)\n {2}=> ([^\n]*)/gm)];
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.map(([, expression = '']) => [expression, result(expression)])).toEqual(rows.map((row) => row.slice(1)));
});

describe('beyond the reference', () => {
  test("bcrypt gives what Python's bcrypt library gives", () => {
    expect(result("'U*U' | password_hash('bcrypt', 'CCCCCCCCCCCCCCCCCCCCC.', rounds=5, ident='2a')")).toBe(
      "'$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW'",
    );
  });

  test('set operations on strings keep the order of their input', () => {
    expect(result("['c', 'a', 'c'] | union(['b', 'a'])")).toBe("['c', 'a', 'b']");
    expect(result("['c', 'a', 'b'] | symmetric_difference(['z', 'a'])")).toBe("['c', 'b', 'z']");
  });

  test('the tests of networks tell what lies in them', () => {
    const members = "['10.1.1.1', '10.1.0.0/16', '11.0.0.1', 'x']";
    expect(result(`${members} | select('in_network', '10.0.0.0/8')`)).toBe("['10.1.1.1', '10.1.0.0/16']");
    expect(result(`${members} | select('supernet_of', '10.1.2.0/24')`)).toBe("['10.1.0.0/16']");
    expect(result(`${members} | select('in_one_network', ['10.0.0.0/8', '10.1.1.0/24'])`)).toBe("['10.1.0.0/16']");
  });

  test('a result over the limit of items is refused before it is made', () => {
    expect(result('range(1000) | product(repeat=9)')).toBe('fails');
    expect(result("'::/8' | usable_range")).toBe('fails');
    expect(result("query('sequence', 'count=99999999999')")).toBe('fails');
  });
});

test('a filter answers to its short and its full names, and to no other collection', () => {
  expect(filters.find('ansible.legacy.combine')).toBe(filters.find('combine'));
  expect(filters.find('ansible.netcommon.ipaddr')).toBe(filters.find('ipaddr'));
  expect(filters.find('community.general.combine')).toBeUndefined();
  expect(filters.find('constructor')).toBeUndefined();
});

test('a misspelt argument is refused with the nearest name', () => {
  expect(() => templar.evaluate('{} | combine({}, recursiv=true)', scopeOf(''))).toThrow(
    expect.objectContaining({ message: expect.stringContaining('"recursiv"'), help: 'Did you mean "recursive"?' }),
  );
});

test('the first item and the length of a list do not render its other items', () => {
  expect(result('[items | first, items | length]', 'items: [1, "{{ 1 / 0 }}"]')).toBe('[1, 2]');
});
