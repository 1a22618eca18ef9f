import { InputError } from '../../values/errors.ts';
import { Tuple, type Value } from '../../values/model.ts';
import { compileRegex, escapeRegex, type PyRegex } from '../../values/regex.ts';
import { repr, str } from '../../values/repr.ts';
import type { Filter } from '../types.ts';
import { asText, define, defineLeniently, oneOf, REST, TEXT } from './signature.ts';

export function regexOf(pattern: string, flags: { ignorecase: boolean; multiline: boolean }): PyRegex {
  return compileRegex(pattern, { ignoreCase: flags.ignorecase, multiline: flags.multiline });
}

const replace = define(
  { pattern: '', replacement: '', ignorecase: false, multiline: false, count: 0, mandatory_count: 0 },
  (input, args) => {
    const { text, count } = regexOf(args.pattern, args).subCounting(args.replacement, str(input), args.count);
    if (args.mandatory_count !== 0 && args.mandatory_count !== count) {
      throw new InputError(
        `${repr(args.pattern)} must match ${args.mandatory_count} times, and matches ${count} times`,
      );
    }
    return text;
  },
);

function groupNamed(reference: Value): string {
  const [, name, number] = /^\\(?:g<(\S+)>|(\d+))/.exec(asText(reference, 'a group')) ?? [];
  const group = name ?? number;
  if (group === undefined)
    throw new InputError(`${repr(reference)} names no group`, { help: 'Write \\1 or \\g<name>.' });
  return group;
}

const search = defineLeniently({ regex: TEXT, groups: REST, ignorecase: false, multiline: false }, (input, args) => {
  const groups = args.groups.map(groupNamed);
  const match = regexOf(args.regex, args).search(str(input));
  if (!match) return null;
  return groups.length === 0 ? match.text : groups.map((group) => match.group(group));
});

const findAll = define({ regex: TEXT, multiline: false, ignorecase: false }, (input, args) =>
  regexOf(args.regex, args)
    .findAll(str(input))
    .map((found) => (typeof found === 'string' ? found : new Tuple(found))),
);

const POSIX_SPECIALS = { posix_basic: /[\].[^$*\\]/g, posix_extended: /[\].[^$*\\+?{}()|]/g };

const escape = define({ re_type: oneOf('python', 'posix_basic', 'posix_extended') }, (input, { re_type }) =>
  re_type === 'python' ? escapeRegex(str(input)) : str(input).replace(POSIX_SPECIALS[re_type], '\\$&'),
);

export const regexFilters: Record<string, Filter> = {
  regex_escape: escape,
  regex_findall: findAll,
  regex_replace: replace,
  regex_search: search,
};
