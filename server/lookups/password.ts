import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expandPath } from '../config/paths.ts';
import { statOf } from '../project/disk.ts';
import { checkItems } from '../template/budget.ts';
import { itemsOf } from '../template/filters/members.ts';
import { anyValue, type Arguments, optional } from '../template/filters/signature.ts';
import { InputError, messageOf } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { hashPassword, randomSalt } from '../values/password-hash.ts';
import { choose, createRandom } from '../values/random.ts';
import { str } from '../values/repr.ts';
import { playbookFolder } from './controller/search.ts';
import { defineLookup, splitTerm, termText } from './define.ts';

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
    typeof chars === 'string' ? [chars.includes(',,') ? ',' : '', ...chars.split(',')] : itemsOf(chars).map(str);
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

interface Stored {
  password: string;
  salt?: string;
  ident?: string;
}

function read(path: string): Stored {
  const text = readFileSync(path, 'utf8').trimEnd();
  const [, password, salt, ident] = /^(.*) salt=(.*?)(?: ident=(.*))?$/s.exec(text) ?? [];
  return password === undefined ? { password: text } : { password, salt, ident };
}

function write(path: string, { password, salt, ident }: Stored, isNew: boolean): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const text = `${password}${salt ? ` salt=${salt}` : ''}${ident ? ` ident=${ident}` : ''}\n`;
  // If another run has made the file meanwhile, failing is better than replacing a password that it has used.
  writeFileSync(path, text, { mode: 0o600, flag: isNew ? 'wx' : 'w' });
}

/** The stored password, made or given a salt where that is needed. `/dev/null` stores nothing. */
function settle(path: string, options: Options): Stored {
  const isKept = path !== '/dev/null';
  const old = isKept && statOf(path) ? read(path) : undefined;
  const stored = { ...(old ?? { password: generate(options) }) };
  if (stored.ident && options.ident && stored.ident !== options.ident) {
    throw new InputError(`the ident ${options.ident} differs from the stored one, ${stored.ident}`);
  }
  if (options.encrypt) {
    stored.salt ||= randomSalt(options.encrypt);
    if (options.encrypt === 'bcrypt') stored.ident ??= options.ident ?? '2b';
  }
  if (isKept && (!old || old.salt !== stored.salt || old.ident !== stored.ident)) write(path, stored, !old);
  return stored;
}

export default defineLookup(OPTIONS, (terms, { optionsWith, context }) =>
  terms.map(termText).map((term) => {
    const start = term.search(/ +\w+=/);
    const { subject, words } = splitTerm(start < 0 ? '' : term.slice(start).trim());
    if (subject.trim() !== '') throw new InputError(`"${subject}" stands after the options, and is not name=value`);
    const options = optionsWith(words);
    const path = resolve(playbookFolder(context), expandPath(start < 0 ? term : term.slice(0, start)));
    try {
      const { password, salt, ident } = settle(path, options);
      context.secret(password);
      return options.encrypt ? hashPassword(password, { scheme: options.encrypt, salt, ident }) : password;
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(messageOf(error));
    }
  }),
);
