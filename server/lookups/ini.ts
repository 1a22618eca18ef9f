import { anyValue, type Arguments, oneOf } from '../template/filters/signature.ts';
import { InputError } from '../values/errors.ts';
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
/** A key without a value holds null. */
type Section = Map<string, string | null>;

const INTERPOLATION_DEPTH = 10;

function keyOf(written: string, options: Options): string {
  return options.case_sensitive ? written : written.toLowerCase();
}

/** As Python's configparser: comments take whole lines, and a line that is indented further continues a value. */
function parse(text: string, options: Options): Map<string, Section> {
  const sections = new Map<string, Section>([['DEFAULT', new Map()]]);
  let section: Section | undefined;
  if (options.type === 'properties') sections.set(options.section, (section = new Map()));
  let last: { key: string; indent: number } | undefined;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const refuse = (problem: string): InputError => new InputError(`${options.file}, line ${index + 1}: ${problem}`);
    const [content, indent] = [line.trim(), line.search(/\S|$/)];
    if (/^[#;]/.test(content)) continue;
    const open = last && section?.get(last.key);
    if (last && typeof open === 'string' && (content === '' || indent > last.indent))
      section?.set(last.key, `${open}\n${content}`);
    else if (content === '') continue;
    else if (/^\[.+\]/.test(content)) {
      const name = content.slice(1, content.lastIndexOf(']'));
      if (sections.has(name) && name !== 'DEFAULT') throw refuse(`the section [${name}] appears twice`);
      sections.set(name, (section = sections.get(name) ?? new Map()));
      last = undefined;
    } else {
      const [, written = '', value] = /^([^=:]*)(?:[=:](.*))?$/s.exec(content) ?? [];
      const key = keyOf(written.trim(), options);
      if (!section) throw refuse('a key stands before any section');
      if (key === '' || (value === undefined && !options.allow_no_value && !options.allow_none))
        throw refuse('expected key = value');
      if (section.has(key)) throw refuse(`the key "${key}" appears twice`);
      section.set(key, value?.trim() ?? null);
      last = { key, indent };
    }
  }
  return sections;
}

function valueOf(section: Section, key: string, options: Options, depth = 0): string | null {
  const value = section.get(key)?.trimEnd() ?? null;
  if (value === null || !options.interpolation) return value;
  if (depth > INTERPOLATION_DEPTH) throw new InputError(`the value of "${key}" refers to itself`);
  return value.replace(/%(?:%|\(([^)]+)\)s)?/g, (all, name?: string) => {
    if (all === '%%') return '%';
    if (name !== undefined && section.has(keyOf(name, options)))
      return valueOf(section, keyOf(name, options), options, depth + 1) ?? '';
    throw new InputError(`the value of "${key}" has a % that names no other key`, {
      help: 'Write %%, or give interpolation=false.',
    });
  });
}

function find(text: string, key: string, options: Options): Value {
  const sections = parse(text, options);
  const own = sections.get(options.section);
  if (!own) throw new InputError(`${options.file} has no section [${options.section}]`);
  const section = new Map([...(sections.get('DEFAULT') ?? []), ...own]);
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

export default defineLookup(OPTIONS, (terms, { optionsWith, context }) =>
  terms.map(termText).flatMap((term) => {
    const { subject, words } = splitTerm(term);
    const options = optionsWith(words);
    return find(readTableFile(context, options), subject, options);
  }),
);
