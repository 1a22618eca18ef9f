import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { filters } from '../../server/template/filters/index.ts';
import { InputError } from '../../server/values/errors.ts';
import { TemplateText } from '../../server/values/model.ts';
import { hashPassword } from '../../server/values/password-hash.ts';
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

  test.each([
    [{ scheme: 'apr_md5_crypt' }, '$apr1$salt$VEpBc9VHGUKwI9.yg13Iu0'],
    [{ scheme: 'pbkdf2_sha256' }, '$pbkdf2-sha256$29000$c2FsdA$NA.Tv1W9wDOkqra1YHIpQX6z0Eoj1X0aHFcH3rU5JRU'],
    [
      { scheme: 'pbkdf2_sha512', salt: 'a longer salt than usual', rounds: 1000 },
      '$pbkdf2-sha512$1000$YSBsb25nZXIgc2FsdCB0aGFuIHVzdWFs$CRVUhU4tBt3vhAv/R2DhOCUX.2GRfmtFH6je1.PnrPexdVXkAFcn01jqKy2CQPecIl4SzKdgkh..M0X9XNP0xQ',
    ],
    [{ scheme: 'ldap_sha1', salt: '' }, '{SHA}5en6G6MezRroT3XKqkdPOmY/BfQ='],
    [{ scheme: 'ldap_salted_sha1' }, '{SSHA}gVK8WC9YyFT1gMsQHTGCgT3sSv5zYWx0'],
    [{ scheme: 'ldap_salted_sha256' }, '{SSHA256}+E+iFJ27Yu1ODPH1UNKUmzOmUT06dwfghQJRHHnMsO5zYWx0'],
    [
      { scheme: 'ldap_salted_sha512' },
      '{SSHA512}E491yrR9AdCoE7rbOPYS3EZgSuZpVE65AD9xko08s6floNesY/Zpe9zMVvLix4S2FiQSJ99RIkNvhHomNO9uL3NhbHQ=',
    ],
  ])('the hash %o is what passlib gives', (options, hash) => {
    expect(hashPassword('secret', { salt: 'salt', ...options })).toBe(hash);
  });

  test('to_yaml writes what the vault filter has wrapped as an inline Vault value', () => {
    const text = result("{'key': 'hidden words' | vault('password', wrap_object=true)} | to_nice_yaml");
    expect(text).toMatch(/^'key: !vault \|.*\$ANSIBLE_VAULT;1\.2;/);
    expect(text).not.toContain('hidden words');
  });

  test('a size may come from a division', () => {
    expect(result('[1, 2, 3, 4] | batch(4 / 2, 0) | list')).toBe('[[1, 2], [3, 4]]');
    expect(result("'a long piece of text' | wordwrap(21 / 2)")).toBe("'a long\\npiece of\\ntext'");
    expect(result("'short' | truncate(20 / 2)")).toBe("'short'");
  });

  test('the nested lookup takes two levels off an item, however many lists there are', () => {
    expect(result("query('nested', [[1, [2]]], [[3, [4, [5]]]], [[6, [7]]])")).toBe('[[1, 2, 3, 4, [5], 6, 7]]');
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
