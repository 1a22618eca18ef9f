import { isAbsolute } from 'node:path';
import type { Settings } from '../../config/settings.ts';
import { HEXADECIMAL } from '../../lookups/sequence.ts';
import type { Expression } from '../../template/ast.ts';
import { LOOKUP_ONLY_HASH } from '../../template/filters/secrets.ts';
import { readSize } from '../../template/filters/sizes.ts';
import { ifItLoads } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import { shortName } from '../../values/plugin-names.ts';
import { textOf } from '../snippets.ts';
import { ANY, filesFitting } from '../thorough/patterns.ts';
import type { Change } from './change.ts';

export interface CallSite {
  rules: Settings['ansible']['rules'];
  searchPath: readonly string[];
  /** What the project shows an expression to be. In a text, `ANY` stands for what only the run knows. */
  valuesOf(expression: Expression): Value[];
}

/** What changes in one use of a filter, a lookup or an attribute. */
export function changeOfCall(node: Expression, site: CallSite): Change | undefined {
  if (node.kind === 'attribute') return /^__(?:class|len|contains)__$/.test(node.name) ? SPECIAL : undefined;
  if (node.kind === 'filter') return changeOfFilter(node, site);
  if (node.kind !== 'call' || node.callee.kind !== 'name' || !/^(?:lookup|query|q)$/.test(node.callee.name))
    return undefined;
  const [plugin, ...terms] = node.args.positional;
  const name = shortName(textOf(plugin) ?? '');
  if (name === 'sequence') return changeOfSequence(terms.flatMap(site.valuesOf), site);
  return name === 'first_found' && texts(site.valuesOf(node)).some((file) => liesInFiles(file, site))
    ? FIRST_FOUND
    : undefined;
}

export function changeOfSequence(terms: Value[], { rules }: Pick<CallSite, 'rules'>): Change | undefined {
  return !rules.dropsHexSequences && texts(terms).some((term) => term.search(HEXADECIMAL) >= 0) ? HEX : undefined;
}

function changeOfFilter({ input, call }: Expression & { kind: 'filter' | 'test' }, site: CallSite): Change | undefined {
  const { positional, keywords } = call.args;
  const given = (name: string, place?: number): Value[] => {
    const argument = keywords.find(([key]) => key === name)?.[1] ?? positional[place ?? Infinity];
    return argument ? site.valuesOf(argument) : [];
  };
  const name = shortName(call.name);
  if (name === 'password_hash')
    return texts(given('hashtype', 0)).some((scheme) => LOOKUP_ONLY_HASH.test(scheme)) ? HASH : undefined;
  if (name === 'human_to_bytes' && !site.rules.readsSizesStrictly) {
    const bits = given('isbits', 1).includes(true);
    const reads = (text: string, strict: boolean): boolean =>
      ifItLoads(() => readSize(text, { strict, bits })) !== undefined;
    const known = texts(site.valuesOf(input)).filter((text) => !text.includes(ANY));
    return known.some((text) => reads(text, false) && !reads(text, true)) ? SIZE : undefined;
  }
  const sorting = given('sort_keys');
  const sorts = name === 'to_nice_json' ? !sorting.includes(false) : name === 'to_json' && sorting.includes(true);
  return sorts && site.valuesOf(input).some(sortsOtherwise) ? KEYS : undefined;
}

function texts(values: Value[]): string[] {
  return values.filter((value) => typeof value === 'string');
}

function liesInFiles(name: string, { searchPath }: CallSite): boolean {
  // Of these, not even the folder is known.
  if (name === ANY || name.startsWith(`${ANY}/`)) return false;
  if (isAbsolute(name) || /^(?:files|\.\.|~)\//.test(name)) return false;
  return filesFitting(searchPath, 'files', name).length > 0;
}

function sortsOtherwise(value: Value): boolean {
  if (Array.isArray(value)) return value.some(sortsOtherwise);
  if (!(value instanceof Dict)) return false;
  const numbers = value.keys().filter((key) => typeof key === 'number');
  const written = numbers.sort((a, b) => a - b).map(String);
  return String(written) !== String(written.toSorted()) || value.values().some(sortsOtherwise);
}

const SPECIAL: Change = [
  "a template no longer sees Python's `__attributes__`",
  'Use `type_debug`, `length`, `in` or a test such as `is string`.',
];
const FIRST_FOUND: Change = [
  'this lookup no longer looks in `files/`, where one of its files lies',
  'Write `files/` before the name, or add `files` to its `paths`.',
];
const HEX: Change = ['a hexadecimal number is an error in this sequence', 'Write it in decimal.'];
const HASH: Change = [
  '`password_hash` no longer makes this kind of hash',
  'Use the `password` lookup with `encrypt`, or store the hash.',
];
const SIZE: Change = ['this text is no size to `human_to_bytes`', 'Write only a number and a unit, such as `2 MB`.'];
const KEYS: Change = [
  'keys that are numbers are sorted as text here, so 443 comes before 80',
  'Put the keys in order yourself, and add `sort_keys=false`.',
];
