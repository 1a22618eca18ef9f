import { anyValue, type Arguments, oneOf } from '../template/filters/signature.ts';
import { InputError } from '../values/errors.ts';
import { type IniSection, interpolated, parseIni } from '../values/ini.ts';
import type { Value } from '../values/model.ts';
import { compileRegex } from '../values/regex.ts';
import { readTableFile } from './controller/table-file.ts';
import { defineLookup, termText } from './define.ts';

const OPTIONS = {
  file: 'ansible.ini',
  type: oneOf('ini', 'properties'),
  section: 'global',
  default: anyValue(''),
  re: false,
  encoding: 'utf-8',
  case_sensitive: false,
  allow_no_value: false,
  allow_none: false,
  interpolation: true,
};

type Options = Arguments<typeof OPTIONS>;

function keyOf(written: string, options: Options): string {
  return options.case_sensitive ? written : written.toLowerCase();
}

function sectionsOf(text: string, options: Options): Map<string, IniSection> {
  try {
    return parseIni(text, {
      file: options.file,
      caseSensitive: options.case_sensitive,
      allowNoValue: options.allow_no_value || options.allow_none,
      firstSection: options.type === 'properties' ? options.section : undefined,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The position of a lookup's failure is that of the template which called it.
    throw new InputError(`${options.file}, line ${error.position?.line}: ${error.message}`);
  }
}

function valueOf(section: IniSection, key: string, options: Options): string | null {
  if (!options.interpolation) return section.get(key)?.value ?? null;
  return interpolated(section, key, {
    caseSensitive: options.case_sensitive,
    help: 'Write %%, or give interpolation=false.',
  });
}

function find(text: string, key: string, options: Options): Value {
  const section = sectionsOf(text, options).get(options.section);
  if (!section) throw new InputError(`${options.file} has no section [${options.section}]`);
  if (!options.re)
    return section.has(keyOf(key, options))
      ? (valueOf(section, keyOf(key, options), options) ?? [])
      : (options.default ?? '');
  return [...section.keys()]
    .filter((name) => compileRegex(key).match(name))
    .map((name) => valueOf(section, name, options));
}

/** Unlike in other lookups, a value runs on to the next `name=`, and quotes are part of it. */
function splitTerm(term: string): { subject: string; words: Map<string, Value> } {
  const phrases = term.trim().split(/\s+(?=\w+=)/);
  const subject = /^\w+=/.test(phrases[0] ?? '') ? '' : (phrases.shift() ?? '');
  if (subject === '') throw new InputError('the key to look up is missing');
  return {
    subject,
    words: new Map(phrases.map((phrase) => [phrase.replace(/=.*/s, ''), phrase.slice(phrase.indexOf('=') + 1)])),
  };
}

export default defineLookup(OPTIONS, (terms, { optionsWith, context }) => {
  // The options in a term stay in force for those after it.
  let given = new Map<string, Value>();
  return terms.map(termText).flatMap((term) => {
    const { subject, words } = splitTerm(term);
    const options = optionsWith((given = new Map([...given, ...words])));
    return find(readTableFile(context, options), subject, options);
  });
});
