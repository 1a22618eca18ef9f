import { itemsOf } from '../template/filters/members.ts';
import type { CallContext } from '../template/types.ts';
import type { Value } from '../values/model.ts';
import { requireTerms } from './define.ts';

/** A text or number is a list of one. */
export function columnOf(term: Value): Value[] {
  return typeof term !== 'object' || term === null ? [term] : itemsOf(term);
}

/** The lists that `nested` and `together` combine. From 2.19, a text is its characters. */
export function columnsOf(terms: Value[], { settings }: CallContext): Value[][] {
  return requireTerms(terms).map(settings.ansible.rules.loopsTakeTermsAsGiven ? itemsOf : columnOf);
}
