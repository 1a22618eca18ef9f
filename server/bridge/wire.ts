/** Values as JSON, without loss. The other half is python/playhead_bridge/wire.py. */
import { Bytes } from '../values/bytes.ts';
import { type Plain, toValue } from '../values/convert.ts';
import { PyDate, PyDateTime } from '../values/dates.ts';
import { TimeDelta } from '../values/durations.ts';
import { InputError } from '../values/errors.ts';
import { Dict, Float, int, OMIT, PyObject, Tuple, type Value } from '../values/model.ts';
import { reprFloat } from '../values/repr.ts';

type Clock = [number, number, number, number, number, number, number, offset: number | null];

export type Wire =
  | null
  | boolean
  | string
  | number
  | Wire[]
  | { int: string }
  | { float: string }
  | { bytes: string }
  | { dict: [Wire, Wire][] }
  | { tuple: Wire[]; names?: string[] }
  | { date: [number, number, number] }
  | { datetime: Clock }
  | { timedelta: string }
  | { network: [text: string, addresses: string[] | null] }
  | { omit: string }
  | { undefined: number }
  | { variables: [path: Wire, names: Wire] };

export type Message =
  | ['call', method: string, parameters: Wire]
  | ['result', Wire]
  | ['error', kind: 'failed' | 'undefined' | 'unreachable', message: string];

export type Parameters = { readonly [name: string]: Plain };

/** Stands for a dict of variables, of which Python asks for each by this path and its name. It goes only to Python. */
export class VariablesReference extends PyObject {
  readonly typeName = 'dict';
  constructor(
    readonly path: Value[],
    readonly names: Value[],
  ) {
    super();
  }
  repr(): string {
    return '<variables>';
  }
}

/** Stands for an undefined value among a plugin's arguments, by its number in that call. */
export class UndefinedReference extends PyObject {
  readonly typeName = 'Undefined';
  constructor(readonly index: number) {
    super();
  }
  repr(): string {
    return '<undefined>';
  }
}

/** An IP network of Python's. It prints as its text, and a loop goes through its addresses. */
class Network extends PyObject {
  readonly typeName = 'IPNetwork';
  constructor(
    private readonly text: string,
    private readonly addresses: string[] | null,
  ) {
    super();
  }
  repr(): string {
    return this.text;
  }
  override serialised(): Value {
    return this.text;
  }
  override items(): Value[] {
    if (!this.addresses) throw new InputError(`The network ${this.text} has too many addresses to list.`);
    return this.addresses;
  }
}

export function callMessage(method: string, parameters: Parameters): Message {
  return ['call', method, encode(toValue(parameters))];
}

export function encode(value: Value): Wire {
  if (typeof value === 'bigint') return { int: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(encode);
  if (value instanceof Float) return { float: reprFloat(value.value) };
  if (value instanceof Tuple) return { tuple: value.items.map(encode) };
  if (value instanceof PyObject) return encodeObject(value);
  return { dict: value.entries().map(([key, member]) => [encode(key), encode(member)]) };
}

function encodeObject(object: PyObject): Wire {
  if (object instanceof VariablesReference) return { variables: [encode(object.path), encode(object.names)] };
  if (object instanceof UndefinedReference) return { undefined: object.index };
  if (object === OMIT) return { omit: object.str() };
  if (object instanceof Bytes) return { bytes: object.buffer.toString('base64') };
  if (object instanceof TimeDelta) return { timedelta: String(object.microseconds) };
  if (object instanceof PyDate) return { date: [object.fields.year, object.fields.month, object.fields.day] };
  if (object instanceof PyDateTime) {
    const { year, month, day, hour, minute, second, microsecond, offset = null } = object.fields;
    return { datetime: [year, month, day, hour, minute, second, microsecond, offset] };
  }
  return encode(object.serialised() ?? object.items?.() ?? object.str());
}

/** Text comes back as plain strings, so nothing that Python returns is ever rendered. */
export function decode(wire: Wire): Value {
  if (typeof wire !== 'object' || wire === null) return wire;
  if (Array.isArray(wire)) return wire.map(decode);
  if ('dict' in wire) return new Dict(wire.dict.map(([key, member]) => [decode(key), decode(member)]));
  if ('int' in wire) return int(BigInt(wire.int));
  if ('float' in wire) return new Float(Number(wire.float));
  if ('bytes' in wire) return new Bytes(Buffer.from(wire.bytes, 'base64'));
  if ('tuple' in wire) return new Tuple(wire.tuple.map(decode), wire.names);
  if ('date' in wire) return new PyDate(...wire.date);
  if ('timedelta' in wire) return new TimeDelta(BigInt(wire.timedelta));
  if ('undefined' in wire) return new UndefinedReference(wire.undefined);
  if ('network' in wire) return new Network(...wire.network);
  if ('omit' in wire) return OMIT;
  if ('variables' in wire) throw new Error('Python has sent a reference to variables.');
  const [year, month, day, hour, minute, second, microsecond, offset] = wire.datetime;
  return new PyDateTime({ year, month, day, hour, minute, second, microsecond, offset: offset ?? undefined });
}
