import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainModule } from '../../server/bridge/plain-modules.ts';
import { writeProject } from '../support/project.ts';

const OWN = 'collections/ansible_collections/shop/tools';
const BUNDLED = 'packages/ansible_collections';
const FILES = {
  [`${OWN}/plugins/modules/plain.py`]: '',
  [`${OWN}/plugins/modules/moved.py`]: '',
  [`${OWN}/plugins/modules/acting.py`]: '',
  [`${OWN}/plugins/action/acting.py`]: '',
  [`${OWN}/meta/runtime.yml`]: 'plugin_routing:\n  modules:\n    "moved": {redirect: shop.tools.plain}\n',
  'packages/ansible/release.py': '',
  'packages/ansible/modules/debconf.py': '',
  'packages/ansible/config/ansible_builtin_runtime.yml': `plugin_routing:
  connection:
    wired:
      redirect: shop.more.shipped
  modules:
    former:
      redirect: shop.more.shipped
    fading:
      redirect: shop.more.shipped
      deprecation: {}
    twice:
      redirect: shop.tools.moved
    steered:
      redirect: shop.more.shipped
  action:
    steered:
      redirect: shop.tools.acting
`,
  [`${BUNDLED}/shop/tools/plugins/modules/hidden.py`]: '',
  [`${BUNDLED}/shop/more/plugins/modules/shipped.py`]: '',
};

function fullName(name, collectionsScanSysPath = true) {
  const directory = writeProject(FILES);
  const env = { PYTHONPATH: join(directory, 'packages'), PLAYHEAD_ANSIBLE_PYTHON: process.execPath };
  return plainModule(name, { folders: [directory], settings: { collectionsPath: [], collectionsScanSysPath }, env });
}

test.each(['shop.tools.plain', 'shop.more.shipped', 'ansible.builtin.debconf'])('%s is known by its file', (name) => {
  expect(fullName(name)).toBe(name);
});

test('a short name is known by where it has moved', () => {
  expect(fullName('former')).toBe('shop.more.shipped');
});

test.each([
  ['a short name that has not moved', 'debconf'],
  ['one of another kind of plugin', 'wired'],
  ['one that is deprecated', 'fading'],
  ['one that has moved again', 'twice'],
  ['one whose action has moved', 'steered'],
  ['a redirect', 'shop.tools.moved'],
  ['an action plugin', 'shop.tools.acting'],
  ['a missing module', 'shop.tools.missing'],
  ["a collection that the project's own replaces", 'shop.tools.hidden'],
])('Python is asked about %s', (_what, name) => {
  expect(fullName(name)).toBeUndefined();
});

test("the collections among Python's packages count only where Ansible looks there", () => {
  expect(fullName('shop.more.shipped', false)).toBeUndefined();
});
