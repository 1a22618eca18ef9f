import { InputError } from '../../values/errors.ts';
import type { Value } from '../../values/model.ts';
import { typeName } from '../../values/repr.ts';
import type { Keywords } from '../types.ts';

export type Given = Value | undefined;
export type MethodBody<Self> = (self: Self, args: Value[], keywords: Keywords) => Value;
export type MethodTable<Self> = ReadonlyMap<string, MethodBody<Self>>;

/** Entries are written as `'name(first, second?)'`. Those in `variadic` take the arguments as they come. */
export function methodTable<Self>(
  declared: Record<string, (self: Self, ...args: Given[]) => Value>,
  variadic: Record<string, MethodBody<Self>> = {},
): MethodTable<Self> {
  const table = new Map(Object.entries(variadic));
  for (const [written, run] of Object.entries(declared)) {
    const signature = new Signature(written);
    table.set(signature.name, (self, args, keywords) => run(self, ...signature.bind(args, keywords)));
  }
  return table;
}

/** The parameters of a function, written as `name(first, second?)`. */
export class Signature {
  readonly name: string;
  private readonly parameters: string[];
  private readonly required: number;

  constructor(written: string) {
    const [name = '', ...parameters] = written.match(/\w+\??/g) ?? [];
    this.name = name;
    this.parameters = parameters.map((parameter) => parameter.replace('?', ''));
    this.required = parameters.filter((parameter) => !parameter.endsWith('?')).length;
  }

  /** The arguments in the order of the parameters. */
  bind(args: Value[], keywords: Keywords): Given[] {
    const { name, parameters, required } = this;
    if (args.length > parameters.length) {
      throw new InputError(`${name}() takes at most ${parameters.length} argument(s) (${args.length} given)`);
    }
    if (keywords.size === 0 && args.length >= required) return args;
    const bound: Given[] = [...args];
    for (const [keyword, value] of keywords) {
      const index = parameters.indexOf(keyword);
      if (index < args.length) throw new InputError(`${name}() got an unexpected keyword argument '${keyword}'`);
      bound[index] = value;
    }
    const missing = parameters.slice(0, required).find((_, index) => bound[index] === undefined);
    if (missing) throw new InputError(`${name}() is missing the argument '${missing}'`);
    return bound;
  }
}

export function textArgument(value: Given): string {
  if (typeof value !== 'string') throw new InputError(`The argument must be str, not ${typeName(value ?? null)}.`);
  return value;
}

export function intArgument(value: Given, fallback = 0): number {
  if (value === undefined) return fallback;
  if (typeof value !== 'string' && typeof value !== 'object') return Number(value);
  throw new InputError(`'${typeName(value)}' object cannot be interpreted as an integer`);
}
