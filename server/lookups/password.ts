import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandPath } from '../config/paths.ts';
import { statOf } from '../project/disk.ts';
import { checkItems } from '../template/budget.ts';
import { itemsOf } from '../template/filters/members.ts';
import { anyValue, type Arguments, optional } from '../template/filters/signature.ts';
import type { Lookup } from '../template/types.ts';
import { InputError, messageOf } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { hashPassword, randomSalt } from '../values/password-hash.ts';
import { choose, createRandom } from '../values/random.ts';
import { str } from '../values/repr.ts';
import { playbookFolder } from './controller/search.ts';
import { commaList, defineLookup, splitTerm, termText } from './define.ts';
import {
  formatPasswordFile,
  type PasswordFile,
  type PasswordKeeper,
  parsePasswordFile,
  writePasswordFile,
} from './password-file.ts';

const OPTIONS = {
  length: 20,
  chars: anyValue(['ascii_letters', 'digits', '.,:-_']),
  encrypt: optional(str),
  ident: optional(str),
  seed: optional(str),
};

type Options = Arguments<typeof OPTIONS>;

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const LETTERS = LOWER + LOWER.toUpperCase();
const DIGITS = '0123456789';
const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';
const WHITESPACE = ' \t\n\r\v\f';

/** The constants of Python's `string` module. */
const CHARACTER_SETS = new Map([
  ['ascii_letters', LETTERS],
  ['ascii_lowercase', LOWER],
  ['ascii_uppercase', LOWER.toUpperCase()],
  ['digits', DIGITS],
  ['hexdigits', `${DIGITS}abcdefABCDEF`],
  ['octdigits', '01234567'],
  ['printable', DIGITS + LETTERS + PUNCTUATION + WHITESPACE],
  ['punctuation', PUNCTUATION],
  ['whitespace', WHITESPACE],
]);

/** In text, commas separate the sets and two commas stand for one. Quotes are never used. */
function alphabet(chars: Value): string[] {
  const sets =
    typeof chars === 'string' ? [chars.includes(',,') ? ',' : '', ...commaList(chars)] : itemsOf(chars).map(str);
  return Array.from(
    sets
      .map((set) => CHARACTER_SETS.get(set) ?? set)
      .join('')
      .replace(/["']/g, ''),
  );
}

function generate({ chars, length, seed }: Options): string {
  checkItems(length);
  const [random, characters] = [createRandom(seed), alphabet(chars)];
  return Array.from({ length }, () => choose(random, characters)).join('');
}

function make(options: Options, kept: ReturnType<PasswordKeeper['missing']>): PasswordFile {
  if (kept && 'text' in kept) return parsePasswordFile(kept.text);
  return { password: generate({ ...options, seed: options.seed ?? kept?.seed ?? null }) };
}

/** The stored password, made or given a salt where that is needed. `/dev/null` stores nothing. */
function settle(path: string, options: Options, keeper: PasswordKeeper | undefined): PasswordFile {
  const isKept = path !== '/dev/null';
  const old = isKept && statOf(path) ? parsePasswordFile(readFileSync(path, 'utf8')) : undefined;
  const stored = old ? { ...old } : make(options, keeper?.missing(path));
  if (stored.ident && options.ident && stored.ident !== options.ident) {
    throw new InputError(`the ident ${options.ident} differs from the stored one, ${stored.ident}`);
  }
  if (options.encrypt) {
    stored.salt ||= randomSalt(options.encrypt);
    if (options.encrypt === 'bcrypt') stored.ident ??= options.ident ?? '2b';
  }
  if (isKept && (!old || old.salt !== stored.salt || old.ident !== stored.ident)) {
    const text = formatPasswordFile(stored);
    writePasswordFile(path, text, !old);
    keeper?.written(path, text, !old);
  }
  return stored;
}

export function createPasswordLookup(keeper?: PasswordKeeper): Lookup {
  return defineLookup(OPTIONS, (terms, { optionsWith, context }) =>
    terms.map(termText).map((term) => {
      const start = term.search(/ +\w+=/);
      const { subject, words } = splitTerm(start < 0 ? '' : term.slice(start).trim());
      if (subject.trim() !== '') throw new InputError(`"${subject}" stands after the options, and is not name=value`);
      const options = optionsWith(words);
      const path = resolve(playbookFolder(context), expandPath(start < 0 ? term : term.slice(0, start)));
      try {
        const { password, salt, ident } = settle(path, options, keeper);
        context.secret(password);
        return options.encrypt ? hashPassword(password, { scheme: options.encrypt, salt, ident }) : password;
      } catch (error) {
        throw error instanceof InputError ? error : new InputError(messageOf(error));
      }
    }),
  );
}
