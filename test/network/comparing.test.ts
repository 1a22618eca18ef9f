import { expect, test } from 'vitest';
import { readCondition } from '../../server/modules/ios/condition.ts';
import { planChanges } from '../../server/modules/ios/plan.ts';

test.each([
  ['result[0] contains Cisco IOS', true, 1],
  ['result[0] contains "Cisco IOS"', false, 0],
  ['result[0] contains not NX-OS', true, 0],
  ['result[-1] not contains down', false, 0],
])('the condition %s gives %s, with %i warnings', (written, holds, count) => {
  const warnings: string[] = [];
  expect(readCondition(written, 2, (text) => warnings.push(text)).holds(['IOS 15', 'link down'])).toBe(holds);
  expect(warnings).toHaveLength(count);
});

test('without matching, a banner that the device has is sent again', () => {
  const banner = 'banner motd ^C\nhello\n^C';
  expect(planChanges(banner, banner, { match: 'line', replace: 'line' }).banners.size).toBe(0);
  expect(planChanges(banner, banner, { match: 'none', replace: 'line' }).banners.size).toBe(1);
});
