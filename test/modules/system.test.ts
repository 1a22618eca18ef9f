import { describe, expect, test } from 'vitest';
import { parseAccount, parseShadow } from '../../server/modules/accounts/entries.ts';
import { planChange, planCreation } from '../../server/modules/accounts/user-plan.ts';
import { parseProperties } from '../../server/modules/services/unit.ts';
import { Crontab } from '../../server/modules/cron/crontab.ts';
import { withSetting } from '../../server/modules/system/sysctl-file.ts';

describe('user', () => {
  const groups = { joined: [], namesake: false };
  const account = parseAccount('ann:x:1000:1000::/home/ann:/bin/sh');
  const change = (args, hash) =>
    planChange(
      { name: 'ann', update_password: 'always', ...args },
      account,
      parseShadow(`ann:${hash}:1::::::`),
      groups,
    );

  test('sends a hash on standard input, and a name after the options', () => {
    const { steps, stdin } = planCreation({ name: '-ann', password: '$6$salt$hash' }, groups);
    expect(steps.map(String)).toEqual(['useradd -M -- -ann', 'chpasswd -e']);
    expect(stdin).toBe('-ann:$6$salt$hash\n');
  });

  test.each([
    [{ password: 'new' }, 'old', ['chpasswd -e'], 'ann:new\n'],
    [{ password: 'new', password_lock: true }, 'old', ['chpasswd -e'], 'ann:!new\n'],
    [{ password: 'old', password_lock: true }, 'old', ['usermod -L -- ann'], undefined],
    [{ password: 'old' }, '!old', [], undefined],
    [{ password: '!' }, '', ['chpasswd -e'], 'ann:!\n'],
    [{ password_lock: false }, '!', [], undefined],
    [{ password: 'new', update_password: 'on_create' }, 'old', [], undefined],
  ])('given %j for the hash "%s" runs %j', (args, hash, steps, stdin) => {
    const plan = change(args, hash);
    expect({ ...plan, steps: plan.steps.map(String) }).toEqual({ steps, stdin });
  });

  test('does not undo a lock that it cannot see', () => {
    expect(planChange({ name: 'ann', password_lock: false }, account, undefined, groups).steps).toEqual([]);
  });

  test('does not take a password that it cannot read for the right one', () => {
    const { steps } = planChange({ name: 'ann', update_password: 'always', password: 'x' }, account, undefined, groups);
    expect(steps.map(String)).toEqual(['chpasswd -e']);
  });
});

describe('a crontab', () => {
  test('adopts the same job without a name, and not that of another name', () => {
    const table = new Crontab('#Ansible: a\n@daily x\n@daily x\n');
    table.setJob('b', '@daily x');
    table.setJob('c', '@daily x');
    expect(table.text()).toBe('#Ansible: a\n@daily x\n#Ansible: b\n@daily x\n#Ansible: c\n@daily x\n');
  });

  test('keeps the next job where a mark has lost its line', () => {
    const table = new Crontab('#Ansible: a\r\n#Ansible: b\r\n@daily x\r\n');
    table.setJob('a', undefined);
    expect(table.text()).toBe('#Ansible: b\n@daily x\n');
  });

  test('places a variable beside another, which must exist', () => {
    const table = new Crontab('A=1\nAB=2\n');
    expect(table.setVariable('C', '3', { after: 'A' })).toBe(true);
    expect(table.setVariable('D', '4', { before: 'Z' })).toBe(false);
    expect(table.text()).toBe('A=1\nC="3"\nAB=2\n');
  });
});

test.each([
  ['a = 1\t2\r\n', '1 2', 'a = 1\t2\r\n'],
  ['a=1\n# a=3\na=2', '1', 'a=1\n# a=3\n'],
  ['b = 1', '2', 'b=1\na=2\n'],
  ['a=1\n;x=1\na=2\n', undefined, ';x=1\n'],
])('sysctl turns %j with the value %s into %j', (text, value, expected) => {
  expect(withSetting(text, 'a', value)).toBe(expected);
});

test("a unit's command may go on over lines that look like properties", () => {
  const shown = 'ExecStart={ argv[]=sh -c x\nActiveState=active ; }\nDescription={ open\nActiveState=inactive\n';
  expect([...parseProperties(shown).keys()]).toEqual(['ExecStart', 'Description', 'ActiveState']);
});
