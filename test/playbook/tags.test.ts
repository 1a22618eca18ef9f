import { expect, it } from 'vitest';
import { selectedByTags } from '../../server/playbook/tags.ts';

const list = (text: string): string[] => text.split(' ').filter(Boolean);

it.each([
  ['', '', '', true],
  ['never a', '', '', false],
  ['never a', 'a', '', true],
  ['never a', 'tagged', '', false],
  ['always', 'b', '', true],
  ['always', 'b', 'always', false],
  ['always', '', 'all', true],
  ['a', 'a', 'all', false],
  ['', 'untagged', '', true],
  ['', 'tagged', '', false],
  ['a', '', 'tagged', false],
  ['', '', 'untagged', false],
  ['a b', 'a', 'b', false],
])('tags [%s] with --tags [%s] and --skip-tags [%s]: %s', (tags, only, skip, runs) => {
  expect(selectedByTags(list(tags), list(only), list(skip))).toBe(runs);
});
