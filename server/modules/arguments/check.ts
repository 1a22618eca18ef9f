import { asBoolean } from '../../values/compare.ts';
import { toValue } from '../../values/convert.ts';
import { PyDateTime } from '../../values/dates.ts';
import { didYouMean } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import { repr, str, typeName } from '../../values/repr.ts';
import { MATCHED } from '../../values/matched-words.ts';
import {
  type Args,
  type ModuleSchema,
  ModuleFailure,
  NotNative,
  type Option,
  type Options,
  type TaskContext,
} from '../types.ts';
import { matchChoice, toFloat, toInt, toList, toMapping, toText } from './convert.ts';

const TYPES: Readonly<Record<Option['type'], { convert(value: Value): Value | undefined; expected: string }>> = {
  str: { convert: toText, expected: 'a string' },
  path: { convert: toText, expected: 'a path' },
  bool: { convert: asBoolean, expected: 'true or false' },
  int: { convert: toInt, expected: 'a whole number' },
  float: { convert: toFloat, expected: 'a number' },
  strings: { convert: (value) => toList(value)?.map((item) => toText(item ?? '')), expected: 'a list' },
  list: { convert: toList, expected: 'a list' },
  dict: { convert: toMapping, expected: 'a dict' },
  raw: { convert: (value) => value, expected: 'a value' },
};

type Schema<S extends Options> = Pick<
  ModuleSchema<S>,
  'options' | 'bridgedOptions' | 'openEnded' | 'refusesLate' | 'whenMissing'
>;
type Listener = Pick<TaskContext, 'action' | 'secret' | 'warn'> & Partial<Pick<TaskContext, 'settings'>>;
type Checker<S extends Options> = (given: Dict, task: Listener) => { args: Args<S>; others: Dict };

const NO_OTHERS = new Dict();

/** Prepares the check of a module's arguments. All that does not depend on the task is worked out here, once. */
export function argumentChecker<S extends Options>(schema: Schema<S>): Checker<S> {
  const { options, bridgedOptions } = schema;
  const openEnded = schema.openEnded ?? schema.refusesLate;
  const bySpelling = new Map<Value, { name: string; option: Option }>();
  const defaults: Record<string, Value | undefined> = {};
  const required = Object.keys(options).filter((name) => options[name]?.required);
  const secrets: string[] = [];
  const bridged = new Set<Value>(bridgedOptions);
  for (const [name, option] of Object.entries(options)) {
    const spellings = [name, ...(option.aliases ?? [])];
    for (const spelling of spellings) bySpelling.set(spelling, { name, option });
    if (option.secret) secrets.push(...spellings);
    if (option.default === undefined) defaults[name] = undefined;
    else defaults[name] = typeof option.default === 'number' ? option.default : toValue(option.default);
  }

  return (given, task) => {
    // Secrets come first, so that they are masked also where another argument is refused.
    for (const spelling of secrets) reportSecrets(given.get(spelling) ?? null, task);
    for (const spelling of bridged) {
      if ((given.get(spelling) ?? null) === null) continue;
      throw new NotNative(`the option "${str(spelling)}" of ${task.action} is not native`);
    }
    const args = { ...defaults };
    const others = openEnded ? new Dict() : NO_OTHERS;
    for (const spelling of given.keys()) {
      const known = bySpelling.get(spelling);
      const value = given.get(spelling) ?? (known && nullIsEmpty(known.option) ? textForNull(known.name, task) : null);
      if (!known) {
        if (openEnded) others.set(spelling, value);
        else if (!bridged.has(spelling)) throw unsupported(str(spelling), [...bySpelling.keys(), ...bridged], task);
        continue;
      }
      const { name, option } = known;
      if (option.lenient) {
        args[name] = lenientSwitch(name, value, task);
        continue;
      }
      // Null means unset, except where it is itself a value that replaces a default: `msg` of `debug`.
      if (value === null && !(option.type === 'raw' && option.default !== undefined)) continue;
      if (spelling !== name && given.has(name)) {
        task.warn(`${name} is given twice, since ${str(spelling)} is another name for it.`);
      } else if (spelling === name && option.aliases?.some((alias) => (given.get(alias) ?? null) !== null)) continue;
      args[name] = convert(name, option, value);
    }
    if (required.some((name) => args[name] === undefined)) {
      const missing = required.filter((name) => args[name] === undefined);
      const Failure = schema.whenMissing ?? ModuleFailure;
      throw new Failure(`missing required arguments: ${missing.sort().join(', ')}`);
    }
    return { args: args as Args<S>, others };
  };
}

/** Ansible does not fall back on the default: `state: null` is refused, and `version: null` deploys nothing. */
function nullIsEmpty({ type, default: otherwise, required }: Option): boolean {
  return type === 'str' ? otherwise !== undefined : type === 'path' && required === true;
}

function lenientSwitch(name: string, value: Value, task: Listener): boolean {
  const known = asBoolean(value);
  if (known === undefined) task.warn(`${name} of ${task.action} is neither true nor false, and counts as false.`);
  return known ?? false;
}

function textForNull(name: string, { settings }: Listener): string {
  const rules = settings?.ansible.rules;
  if (!rules?.checksNull || rules.nullIsEmptyText) return '';
  throw new ModuleFailure(`argument '${name}' must be a string, not null. To leave it out, write default(omit, true).`);
}

/** As a module repeats it in `invocation`: of the option's type, if it can be. */
export function asDeclared({ type }: Option, value: Value): Value {
  // A float is not told from an int here.
  return type === 'float' ? value : (TYPES[type].convert(value) ?? value);
}

function convert(name: string, option: Option, value: Value): Value {
  const { convert: toType, expected } = TYPES[option.type];
  const converted = toType(option.type === 'raw' ? value : asSent(value));
  if (converted === undefined) {
    const found = option.secret ? typeName(value) : `${typeName(value)} ${repr(value)}`;
    throw new ModuleFailure(`argument '${name}' must be ${expected}, not the ${found}`);
  }
  const { choices } = option;
  if (!choices) return converted;
  const choose = (item: Value): string => {
    const choice = matchChoice(str(item), choices);
    if (choice !== undefined) return choice;
    const got = option.secret ? '' : `, got: ${str(item)}`;
    throw new ModuleFailure(MATCHED.argumentNoChoice(name, choices) + got);
  };
  if (Array.isArray(converted)) return converted.map(choose);
  const choice = choose(converted);
  return typeof converted === 'string' ? choice : converted;
}

/** Arguments reach Ansible's modules as JSON, which has a timestamp in ISO 8601. */
function asSent(value: Value): Value {
  if (Array.isArray(value)) return value.map(asSent);
  return value instanceof PyDateTime ? value.serialised() : value;
}

function reportSecrets(value: Value, task: Listener): void {
  if (Array.isArray(value)) for (const item of value) reportSecrets(item, task);
  else if (value instanceof Dict) reportSecrets(value.values(), task);
  else if (value !== null && typeof value !== 'boolean') task.secret(str(value));
}

function unsupported(spelling: string, valid: Value[], task: Listener): ModuleFailure {
  if (spelling === '_raw_params') {
    return new ModuleFailure(`${task.action} takes no free-form text: give its options as key=value or as a mapping`);
  }
  const names = valid.map(str).filter((name) => !name.startsWith('_'));
  const hint = didYouMean(spelling, names) ?? `Supported parameters include: ${names.sort().join(', ')}.`;
  return new ModuleFailure(`Unsupported parameters for (${task.action}) module: ${spelling}. ${hint}`);
}

/** For a module that `refusesLate`: the failure for the first of its unknown options. */
export function refusalOf(others: Dict, options: Options, task: Listener): ModuleFailure | undefined {
  const [spelling] = others.keys();
  return spelling === undefined ? undefined : unsupported(str(spelling), Object.keys(options), task);
}

/** Fails where more than one of the options is set. */
export function refuseTogether<A extends object>(args: A, ...names: (keyof A & string)[]): void {
  if (names.filter((name) => args[name] !== undefined).length < 2) return;
  throw new ModuleFailure(`parameters are mutually exclusive: ${names.join('|')}`);
}
