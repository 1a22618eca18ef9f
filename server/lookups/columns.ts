import { itemsOf } from '../template/filters/members.ts';
import type { CallContext } from '../template/types.ts';
import type { Value } from '../values/model.ts';
import { requireTerms } from './define.ts';

/** The lists that `nested` and `together` combine. Before 2.19, a text or number is a list of one. */
export function columnsOf(terms: Value[], { settings }: CallContext): Value[][] {
  const wraps = !settings.ansible.rules.loopsTakeTermsAsGiven;
  return requireTerms(terms).map((term) =>
    wraps && (typeof term !== 'object' || term === null) ? [term] : itemsOf(term),
  );
}
