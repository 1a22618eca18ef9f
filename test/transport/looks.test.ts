import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Looks } from '../../server/transport/looks.ts';
import { sh } from '../../server/transport/sh.ts';
import { testHosts } from '../support/hosts.ts';

const hosts = testHosts();
afterAll(() => hosts.close());

let looks;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  looks = new Looks();
});
afterEach(() => void vi.useRealTimers());

const item = ({ connection = 'local', foresee = () => [], admit } = {}) =>
  hosts.open({ ansible_connection: connection }, { looking: { looks, foresee }, admit });
const ask = (host, script) => host.run(script, { changesNothing: true });

/** Never has the same answer twice. */
const CHANCE = sh`od -An -N16 -tx1 /dev/urandom`;
const chance = async (host = item()) => String((await ask(host, CHANCE)).stdout);

test('an answer serves later items for a while, but only as their first', async () => {
  const first = await chance();
  const host = item();
  expect(await chance(host)).toBe(first);
  expect(await chance(host)).not.toBe(first);
  expect(await chance()).toBe(first);
  vi.advanceTimersByTime(5000);
  expect(await chance()).not.toBe(first);
});

test.each([
  ['a command', () => item().run(sh`true`)],
  ["work on one of Ansible's connections", () => item({ connection: 'docker' }).plugin.use(async () => {})],
  ['a wait at the door', () => chance(item({ admit: async () => {} }))],
])('no answer outlasts %s', async (_what, between) => {
  const first = await chance();
  await between();
  expect(await chance()).not.toBe(first);
});

test('answers that come together keep their own bytes, and one that failed is asked again', async () => {
  const [odd, failing] = [sh`printf '\0\377  1\n'; exec echo`, sh`echo why >&2; exit 3`];
  await chance();
  const first = await ask(item({ foresee: () => [failing, odd, CHANCE] }), sh`printf a; echo b >&2`);
  expect([first.rc, String(first.stdout), String(first.stderr)]).toEqual([0, 'a', 'b\n']);
  const unasked = item({ foresee: () => expect.unreachable() });
  expect((await ask(unasked, odd)).stdout.toString('latin1')).toBe('\0\xff  1\n\n');
  const again = await ask(item(), failing);
  expect([again.rc, String(again.stderr)]).toEqual([3, 'why\n']);
});

test('nothing more is asked ahead once answers were too old when they came', async () => {
  const from = { pool: {}, environment: {} };
  const foresee = vi.fn(() => [sh`later`]);
  const slowly = async () => {
    vi.advanceTimersByTime(5000);
    return { rc: 0, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  };
  for (const script of [sh`a`, sh`b`, sh`c`, sh`d`]) await looks.answer(script, from, foresee, slowly);
  expect(foresee).toHaveBeenCalledTimes(1);
});
