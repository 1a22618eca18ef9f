import type { Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { isText } from '../filters/markup.ts';
import { callMethod, itemsOf } from '../filters/members.ts';
import { regexOf } from '../filters/regex.ts';
import { define, oneOf, optional, simple } from '../filters/signature.ts';
import { splitUrl } from '../filters/urls.ts';
import type { Test } from '../types.ts';

const PATTERN = { pattern: '', ignorecase: false, multiline: false };
const SCHEMES = { schemes: optional(itemsOf) };

function matching(how: 'match' | 'search'): Test {
  return define(PATTERN, (input, args) => regexOf(args.pattern, args)[how](str(input)) !== undefined);
}

const regex = define({ ...PATTERN, match_type: oneOf('search', 'match', 'fullmatch') }, (input, args) => {
  const how = args.match_type === 'fullmatch' ? 'fullMatch' : args.match_type;
  return regexOf(args.pattern, args)[how](str(input)) !== undefined;
});

/** Any text counts, as a relative reference, unless it has an unpaired bracket in its host. */
function isUri(input: Value, schemes: Value[] | null): boolean {
  const { netloc, scheme } = splitUrl(str(input));
  return (
    isText(input) && netloc.includes('[') === netloc.includes(']') && (!schemes?.length || schemes.includes(scheme))
  );
}

const url = define(SCHEMES, (input, { schemes }) => {
  const { netloc, scheme } = splitUrl(str(input));
  return isUri(input, schemes) && (netloc !== '' || scheme === 'file');
});

export const textTests: Record<string, Test> = {
  lower: simple((input) => callMethod(str(input), 'islower') === true),
  match: matching('match'),
  regex,
  search: matching('search'),
  upper: simple((input) => callMethod(str(input), 'isupper') === true),
  uri: define(SCHEMES, (input, { schemes }) => isUri(input, schemes)),
  url,
  urn: simple((input) => isUri(input, ['urn'])),
};
