import { expect, test } from 'vitest';
import { isRepeatable } from '../../server/engine/task/repeatable.ts';
import { loadNative } from '../../server/modules/registry.ts';
import { toDict } from '../../server/values/convert.ts';

const RESTARTING = { systemd: { state: 'restarted' } };

test.each([
  [{ enabled: true }, {}, [], true],
  [{ state: 'restarted' }, {}, [], false],
  [{ enabled: true }, RESTARTING, [], false],
  [{ state: 'started' }, RESTARTING, [], true],
  [{ enabled: true }, RESTARTING, ['repeatable'], true],
])('service with %j, the defaults %j and the tags %j is repeatable: %s', async (args, defaults, tags, expected) => {
  const task = { context: { tags, moduleDefaults: [toDict(defaults)] } };
  expect(isRepeatable(task, 'service', await loadNative('service'), toDict({ name: 'app', ...args }))).toBe(expected);
});
