import { numeric, truthy } from '../../values/compare.ts';
import { didYouMean, InputError } from '../../values/errors.ts';
import { Dict, Float, type Value } from '../../values/model.ts';
import { typeName } from '../../values/repr.ts';
import { Undefined } from '../../values/undefined.ts';
import type { CallContext, Keywords } from '../types.ts';
import { Markup } from './markup.ts';

type Convert<Type> = (value: Value, what: string) => Type;

export class Parameter<Type> {
  constructor(
    readonly convert: Convert<Type>,
    /** Without one, the parameter is required. */
    readonly fallback?: Type,
  ) {}
}

/**
 * Parameters in their positional order. A boolean, string or number stands for an optional parameter of that type
 * with that default, and `null` for one of any type.
 */
export type Signature = Readonly<Record<string, boolean | string | number | null | Parameter<unknown>>>;

type Argument<Declared> =
  Declared extends Parameter<infer Type>
    ? Type
    : Declared extends boolean
      ? boolean
      : Declared extends string
        ? string
        : Declared extends number
          ? number
          : Value;

export type Arguments<Declared extends Signature> = { readonly [Name in keyof Declared]: Argument<Declared[Name]> };

export function defined(value: Value): Value {
  return value instanceof Undefined ? value.fail() : value;
}

export function wrongType(value: Value, what: string, expected: string): never {
  throw new InputError(`${what} must be ${expected}, not ${typeName(defined(value))}`);
}

export function asText(value: Value, what = 'the input'): string {
  if (typeof value === 'string') return value;
  return value instanceof Markup ? value.text : wrongType(value, what, 'a string');
}

export function asInteger(value: Value, what = 'the input'): number {
  return value instanceof Float ? wrongType(value, what, 'an integer') : asNumber(value, what);
}

export function asNumber(value: Value, what = 'the input'): number {
  return Number(numeric(value) ?? wrongType(value, what, 'a number'));
}

export function asDict(value: Value, what = 'the input'): Dict {
  return value instanceof Dict ? value : wrongType(value, what, 'a dict');
}

export const VALUE = new Parameter((value) => value);
export const TEXT = new Parameter(asText);
export const INTEGER = new Parameter(asInteger);
/** Takes the remaining positional arguments; parameters after it can only be named. */
export const REST = new Parameter<Value[]>((value) => [value], []);

export function anyValue(fallback: Value): Parameter<Value> {
  return new Parameter((value) => value, fallback);
}

/** A parameter that may be left out or be `None`. */
export function optional<Type>(convert: Convert<Type>): Parameter<Type | null> {
  return new Parameter((value, what) => (value === null ? null : convert(value, what)), null);
}

export function among<const Choice extends string>(choices: readonly Choice[]): Convert<Choice> {
  return (value, what) => {
    const choice = choices.find((candidate) => candidate === value);
    if (choice === undefined) throw new InputError(`${what} must be one of: ${choices.join(', ')}`);
    return choice;
  };
}

/** The first choice is the default. */
export function oneOf<const Choice extends string>(...choices: [Choice, ...Choice[]]): Parameter<Choice> {
  return new Parameter(among(choices), choices[0]);
}

function parameterOf(declared: Signature[string]): Parameter<unknown> {
  if (declared instanceof Parameter) return declared;
  if (typeof declared === 'boolean') return new Parameter(truthy, declared);
  if (typeof declared === 'string') return new Parameter(asText, declared);
  return declared === null ? anyValue(null) : new Parameter(asInteger, declared);
}

/** Binds positional and keyword arguments to a signature, as Python does. */
export function binder<Declared extends Signature>(
  signature: Declared,
): (args: readonly Value[], keywords: Keywords) => Arguments<Declared> {
  const slots = Object.entries(signature).map(([name, declared], index) => {
    return { name, index, what: `"${name}"`, parameter: parameterOf(declared) };
  });
  const rest = slots.find((slot) => slot.parameter === REST);
  const positional = slots.slice(0, rest?.index);
  const required = slots.filter((slot) => slot.parameter.fallback === undefined);
  const defaults = Object.fromEntries(slots.map((slot) => [slot.name, slot.parameter.fallback]));

  return (args, keywords) => {
    if (args.length === 0 && keywords.size === 0 && required.length === 0) return defaults as Arguments<Declared>;
    const bound = { ...defaults };
    for (const { name, index, what, parameter } of positional) {
      if (index >= args.length) break;
      bound[name] = parameter.convert(args[index] ?? null, what);
    }
    if (rest) bound[rest.name] = args.slice(rest.index);
    else if (args.length > slots.length) {
      throw new InputError(`it takes at most ${slots.length} arguments, and got ${args.length}`);
    }
    for (const [name, value] of keywords) {
      const slot = slots.find((candidate) => candidate.name === name && candidate !== rest);
      if (!slot)
        throw new InputError(`it has no argument "${name}"`, { help: didYouMean(name, Object.keys(signature)) });
      if (slot.index < Math.min(args.length, positional.length)) throw new InputError(`${slot.what} is given twice`);
      bound[name] = slot.parameter.convert(value, slot.what);
    }
    for (const { name, what } of required) {
      if (bound[name] === undefined) throw new InputError(`the argument ${what} is missing`);
    }
    return bound as Arguments<Declared>;
  };
}

type Plugin<Result> = (input: Value, args: Value[], keywords: Keywords, context: CallContext) => Result;

/** Makes a filter or a test from its signature and its body. */
export function define<Declared extends Signature, Result extends Value>(
  signature: Declared,
  run: (input: Value, args: Arguments<Declared>, context: CallContext) => Result,
): Plugin<Result> {
  const bind = binder(signature);
  return (input, args, keywords, context) => run(input, bind(args, keywords), context);
}

/** A filter or a test without arguments. */
export function simple<Result extends Value>(run: (input: Value) => Result): Plugin<Result> {
  return define({}, (input) => run(input));
}

/** For a filter that takes any keyword, and reads only those of its signature. */
export function defineLeniently<Declared extends Signature, Result extends Value>(
  signature: Declared,
  run: (input: Value, args: Arguments<Declared>, context: CallContext) => Result,
): Plugin<Result> {
  const strict = define(signature, run);
  return (input, args, keywords, context) => {
    const unknown = [...keywords.keys()].filter((name) => !Object.hasOwn(signature, name));
    if (unknown.length === 0) return strict(input, args, keywords, context);
    for (const name of unknown) {
      context.warn(`The filter has no argument "${name}". ${didYouMean(name, Object.keys(signature)) ?? ''}`.trim());
    }
    return strict(input, args, new Map([...keywords].filter(([name]) => !unknown.includes(name))), context);
  };
}

export function acceptingUndefined<Callable extends object>(plugin: Callable): Callable {
  return Object.assign(plugin, { acceptsUndefined: true });
}
