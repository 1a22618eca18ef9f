import type { AnsibleVersion } from '../../config/versions.ts';
import { scalarsIn } from '../../masking/named-secrets.ts';
import { asBoolean, equals, truthy } from '../../values/compare.ts';
import { Dict, Float, type Value } from '../../values/model.ts';
import { repr, str, typeName } from '../../values/repr.ts';
import { matchChoice, toFloat, toInt, toList, toMapping } from './convert.ts';
import { MATCHED } from '../../values/matched-words.ts';

const SIZE = /^\s*\d*\.?\d+\s*([bkmgtpezy][a-z]*)?\s*$/i;

const toJsonArgument = (value: Value): Value | undefined =>
  typeof value === 'string' || value instanceof Dict || Array.isArray(value) ? value : undefined;

const TYPES = new Map<string, (value: Value) => Value | undefined>(
  Object.entries({
    str: (value: Value) => (value === null ? '' : str(value)),
    path: (value: Value) => (value === null ? '' : str(value)),
    bool: asBoolean,
    int: toInt,
    float: (value: Value) => (toFloat(value) === undefined ? undefined : new Float(toFloat(value) ?? 0)),
    list: toList,
    dict: toMapping,
    raw: (value: Value) => value,
    json: toJsonArgument,
    jsonarg: toJsonArgument,
    bytes: (value: Value) => (SIZE.test(str(value)) ? value : undefined),
    bits: (value: Value) => (SIZE.test(str(value)) ? value : undefined),
  }),
);

/** Checks values against an argument spec as roles write it, and collects every fault. */
export class SpecCheck {
  private readonly faults: string[] = [];
  private readonly unknown: string[] = [];

  /** `render` is applied only to the parts of the spec that the check reads: a description may hold braces. */
  constructor(
    private readonly render: (value: Value) => Value,
    private readonly secret: (text: string) => void,
    private readonly rules: AnsibleVersion['rules'],
  ) {}

  errors(spec: Dict, values: Dict): string[] {
    this.checkLevel(spec, values, []);
    if (this.unknown.length === 0) return this.faults;
    const supported = spec.keys().map(str).sort().join(', ');
    return [...this.faults, `${this.unknown.sort().join(', ')}. Supported parameters include: ${supported}.`];
  }

  private field(option: Value, name: string): Value {
    const value = this.mapping(option).get(name) ?? null;
    return this.render(value);
  }

  private mapping(value: Value): Dict {
    const mapping = value instanceof Dict ? value : this.render(value);
    return mapping instanceof Dict ? mapping : new Dict();
  }

  private list(option: Value, name: string): Value[] {
    return toList(this.field(option, name)) ?? [];
  }

  private checkLevel(spec: Dict, given: Dict, path: string[]): Dict {
    const values = given.copy();
    for (const [name, option] of spec.entries()) {
      for (const alias of this.list(option, 'aliases')) {
        if (!values.has(alias)) continue;
        values.set(name, values.get(alias) ?? null);
        if (!spec.has(alias)) values.delete(alias);
      }
    }
    for (const name of values.keys()) if (!spec.has(name)) this.unknown.push([...path, str(name)].join('.'));
    const missing = spec.entries().filter(([name, option]) => !values.has(name) && this.isRequired(option));
    if (missing.length > 0) {
      const names = missing.map(([name]) => str(name)).sort();
      this.report(`missing required arguments: ${names.join(', ')}`, path);
    }
    for (const [name, option] of spec.entries()) {
      const value = values.get(name);
      if (value === undefined) continue;
      const hasDefault = (this.mapping(option).get('default') ?? null) !== null;
      if (value !== null || (this.rules.checksNull && (hasDefault || this.isRequired(option))))
        values.set(name, this.checkOption(str(name), option, value, path) ?? value);
      else this.checkChoices(str(name), option, [null], path);
    }
    return values;
  }

  private isRequired(option: Value): boolean {
    return truthy(this.field(option, 'required'));
  }

  /** Gives the value in the option's type, where it can have it. */
  private checkOption(name: string, option: Value, given: Value, path: string[]): Value | undefined {
    const hidden = truthy(this.field(option, 'no_log'));
    if (hidden) for (const text of scalarsIn(given)) this.secret(text);
    const convert = (value: Value, type: string, subject: string): Value | undefined => {
      const refused = value === null && type !== 'raw' && this.rules.checksNull && !this.rules.nullIsEmptyText;
      const converted = refused ? undefined : TYPES.get(type)?.(value);
      if (converted !== undefined) return converted;
      const found = hidden ? typeName(value) : `${typeName(value)} (${repr(value)})`;
      const problem = MATCHED.argumentOfOtherType(found, type);
      this.report(`${subject} '${name}' ${TYPES.has(type) ? problem : `has the unknown type ${type}`}`, path);
      return undefined;
    };
    const value = convert(given, str(this.field(option, 'type') ?? 'str'), 'argument');
    if (value === undefined) return undefined;
    const elements = this.field(option, 'elements');
    const items = Array.isArray(value)
      ? value.map((item) => convert(item, str(elements ?? 'raw'), 'an element of')).filter((item) => item !== undefined)
      : [value];

    this.checkChoices(name, option, items, path);
    const nested = this.mapping(option).get('options') ?? null;
    const type = this.field(option, 'type');
    if (nested === null || !(type === 'dict' || (type === 'list' && elements === 'dict'))) return value;
    for (const item of items) {
      if (!(item instanceof Dict)) continue;
      const values = this.checkLevel(this.mapping(nested), item, [...path, name]);
      this.checkRelations(option, values, [...path, name]);
    }
    return value;
  }

  private checkChoices(name: string, option: Value, items: readonly Value[], path: string[]): void {
    const choices = this.list(option, 'choices');
    const strays = choices.length === 0 ? [] : items.filter((item) => !isChoice(item, choices));
    if (strays.length === 0) return;
    const got = truthy(this.field(option, 'no_log')) ? '' : `, got: ${strays.map(str).join(', ')}`;
    this.report(MATCHED.argumentNoChoice(name, choices.map(str)) + got, path);
  }

  private checkRelations(option: Value, given: Dict, path: string[]): void {
    const values = given.copy();
    for (const [name, nested] of this.mapping(this.mapping(option).get('options') ?? null).entries()) {
      const fallback = this.mapping(nested).get('default') ?? null;
      if (fallback !== null && !values.has(name)) values.set(name, fallback);
    }
    const groups = (rule: string): Value[][] => this.list(option, rule).map((group) => toList(group) ?? []);
    const count = (names: Value[]): number => names.filter((name) => values.has(name)).length;
    const fault = (text: string, names: Value[], separator = ', '): void =>
      this.report(`${text}: ${names.map(str).join(separator)}`, path);
    for (const names of groups('mutually_exclusive')) {
      if (names.filter((name) => given.has(name)).length > 1) fault('parameters are mutually exclusive', names, '|');
    }
    for (const names of groups('required_together')) {
      if (count(names) > 0 && count(names) < names.length) fault('parameters are required together', names);
    }
    for (const names of groups('required_one_of'))
      if (count(names) === 0) fault('one of the following is required', names);
    for (const [key = null, value = null, needed = null, any = false] of groups('required_if')) {
      const names = toList(needed) ?? [];
      if (!equals(values.get(key) ?? null, value) || count(names) >= (truthy(any) ? 1 : names.length)) continue;
      fault(MATCHED.argumentsNeeded(str(key), str(value), truthy(any)), names);
    }
    for (const [key, needed] of this.mapping(this.field(option, 'required_by')).entries()) {
      const names = toList(needed) ?? [];
      const isSet = (name: Value): boolean => (values.get(name) ?? null) !== null;
      if (isSet(key) && !names.every(isSet)) fault(`missing parameter(s) required by '${str(key)}'`, names);
    }
  }

  private report(fault: string, path: string[]): void {
    this.faults.push(path.length > 0 ? `${fault} found in ${path.join(' -> ')}` : fault);
  }
}

function isChoice(value: Value, choices: Value[]): boolean {
  if (choices.some((choice) => equals(choice, value))) return true;
  return (value === 'True' || value === 'False') && matchChoice(value, choices.map(str)) !== undefined;
}
