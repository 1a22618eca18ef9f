import { numeric, truthy } from '../../../values/compare.ts';
import { didYouMean, InputError } from '../../../values/errors.ts';
import { contains, length } from '../../../values/iterate.ts';
import { toJson } from '../../../values/json.ts';
import { Dict, Float, type Value } from '../../../values/model.ts';
import { str } from '../../../values/repr.ts';
import { add, divide } from '../../arithmetic.ts';
import { readFloat, readInteger } from '../conversions.ts';
import { reverse } from '../lists.ts';
import { absolute } from '../math.ts';
import { isSequence, itemsOf } from '../members.ts';
import { sortedBy } from '../ordering.ts';
import { asDict, asNumber } from '../signature.ts';

/** An argument written as `&expression`. */
type Expression = (item: Value) => Value;

export function kindOf(value: Value): string {
  if (value === null) return 'null';
  if (typeof value === 'boolean') return 'boolean';
  if (numeric(value) !== undefined) return 'number';
  return isSequence(value) ? 'array' : value instanceof Dict ? 'object' : 'string';
}

/** Unlike in Python, 0 is true. */
export function isTrue(value: Value): boolean {
  return kindOf(value) === 'number' || truthy(value);
}

/** Kinds joined by `|`. `number[]` is an array of numbers. */
function fits(value: Value | Expression, kinds: string): boolean {
  if (typeof value === 'function') return kinds === 'expression';
  return kinds.split('|').some((kind) => {
    if (kind.endsWith('[]'))
      return isSequence(value) && itemsOf(value).every((item) => kindOf(item) === kind.slice(0, -2));
    return kind === 'any' || kind === kindOf(value);
  });
}

const SORTABLE = 'number[]|string[]';

function sorted(list: Value, keyOf: Expression, descending = false): Value[] {
  const items = itemsOf(list);
  if (!fits(items.map(keyOf), SORTABLE)) throw new InputError('the keys must be all numbers or all strings');
  return sortedBy(items, keyOf, descending);
}

function total(list: Value): Value {
  return itemsOf(list).reduce((sum, item) => add(sum, item), 0);
}

function toNumber(value: Value): Value {
  if (typeof value !== 'string') return kindOf(value) === 'number' ? value : null;
  const number = readFloat(value);
  return readInteger(value) ?? (number === undefined ? null : new Float(number));
}

/** `all` holds the arguments that are values, starting with `first`. */
type Body = (first: Value, call: { all: Value[]; second: Value; expression: Expression }) => Value;

/** The kinds of each parameter, the last with `...` if it repeats, and the body. */
const FUNCTIONS = new Map(
  Object.entries<[string, Body]>({
    abs: ['number', absolute],
    avg: ['number[]', (list) => (length(list) === 0 ? null : divide(total(list), length(list)))],
    ceil: ['number', (number) => Math.ceil(asNumber(number)) + 0],
    contains: ['array|string any', (subject, { second }) => contains(subject, second)],
    ends_with: ['string string', (text, { second }) => str(text).endsWith(str(second))],
    floor: ['number', (number) => Math.floor(asNumber(number))],
    join: ['string string[]', (glue, { second }) => itemsOf(second).map(str).join(str(glue))],
    keys: ['object', (object) => asDict(object).keys()],
    length: ['string|array|object', length],
    map: ['expression array', (list, { expression }) => itemsOf(list).map(expression)],
    max: [SORTABLE, (list, { expression }) => sorted(list, expression, true)[0] ?? null],
    max_by: ['array expression', (list, { expression }) => sorted(list, expression, true)[0] ?? null],
    merge: ['object...', (_first, { all }) => new Dict(all.flatMap((object) => asDict(object).entries()))],
    min: [SORTABLE, (list, { expression }) => sorted(list, expression)[0] ?? null],
    min_by: ['array expression', (list, { expression }) => sorted(list, expression)[0] ?? null],
    not_null: ['any...', (_first, { all }) => all.find((value) => value !== null) ?? null],
    reverse: ['array|string', reverse],
    sort: [SORTABLE, (list, { expression }) => sorted(list, expression)],
    sort_by: ['array expression', (list, { expression }) => sorted(list, expression)],
    starts_with: ['string string', (text, { second }) => str(text).startsWith(str(second))],
    sum: ['number[]', total],
    to_array: ['any', (value) => (isSequence(value) ? value : [value])],
    to_number: ['any', toNumber],
    to_string: ['any', (value) => (typeof value === 'string' ? value : toJson(value, { separators: [',', ':'] }))],
    type: ['any', kindOf],
    values: ['object', (object) => asDict(object).values()],
  }),
);

export function callFunction(name: string, args: (Value | Expression)[]): Value {
  const [signature, body] = FUNCTIONS.get(name) ?? [];
  if (!signature || !body)
    throw new InputError(`JMESPath has no function ${name}()`, { help: didYouMean(name, FUNCTIONS.keys()) });
  const kinds = signature.replace('...', '').split(' ');
  const countFits = signature.endsWith('...') ? args.length >= kinds.length : args.length === kinds.length;
  if (!countFits || !args.every((arg, index) => fits(arg, kinds[index] ?? kinds.at(-1) ?? ''))) {
    const given = args.map((arg) => (typeof arg === 'function' ? 'expression' : kindOf(arg)));
    throw new InputError(`${name}() takes (${signature.replace(' ', ', ')}), and got (${given.join(', ')})`);
  }
  const all = args.filter((arg) => typeof arg !== 'function');
  const expression = args.find((arg) => typeof arg === 'function') ?? ((item: Value): Value => item);
  return body(all[0] ?? null, { all, second: all[1] ?? null, expression });
}
