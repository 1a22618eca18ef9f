import type { Loop } from '../../playbook/types.ts';
import { shortName } from '../../values/plugin-names.ts';
import type { Change } from './change.ts';
import type { Kinds } from './kinds.ts';

export function changeOfLoop({ source }: Loop, kinds: Kinds): Change | undefined {
  if (source.kind !== 'lookup') return undefined;
  const { terms } = source;
  const lookup = shortName(source.lookup);
  if (lookup === 'items' && kinds.ofValue(terms).includes('dict'))
    return ['this dict is one item, where so far each key was one', 'Add `| list` for its keys.'];
  if ((lookup !== 'nested' && lookup !== 'together') || !Array.isArray(terms)) return undefined;
  const given = terms.flatMap((term) => kinds.ofValue(term));
  const help = 'Put it in a list of its own.';
  if (given.includes('text')) return ['this loop takes a text character by character, which so far was one item', help];
  return given.includes('number') ? ['a number is an error in this loop, which so far was one item', help] : undefined;
}
