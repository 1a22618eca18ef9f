import { LIMITS } from '../../shared/limits.ts';
import { Bytes } from '../values/bytes.ts';
import { numeric } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { percentFormat } from '../values/format.ts';
import { Float, int, PyObject, Tuple, type Value } from '../values/model.ts';
import { bitLength, nearestFloat, ratioOf } from '../values/ratio.ts';
import { typeName } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { checkItems, checkText } from './budget.ts';

interface Operation {
  floats(left: number, right: number): number;
  ints(left: bigint, right: bigint): Value;
}

/** Applies an operator to two numbers, or to an object that defines it. */
function apply(operator: string, operation: Operation, left: Value, right: Value): Value {
  const first = numeric(left);
  const second = numeric(right);
  if (first !== undefined && second !== undefined) {
    if (!(left instanceof Float) && !(right instanceof Float)) {
      return operation.ints(BigInt(first), BigInt(second));
    }
    return new Float(operation.floats(toDouble(first), toDouble(second)));
  }
  if (left instanceof Undefined) left.fail();
  if (right instanceof Undefined) right.fail();
  const result =
    (left instanceof PyObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof PyObject ? right.operate?.(operator, left, true) : undefined);
  if (result !== undefined) return result;
  throw new InputError(`unsupported operand type(s) for ${operator}: '${typeName(left)}' and '${typeName(right)}'`);
}

function toDouble(value: number | bigint): number {
  const double = Number(value);
  if (typeof value === 'bigint' && !Number.isFinite(double)) throw new InputError('int too large to convert to float');
  return double;
}

function divisor<Kind extends number | bigint>(value: Kind): Kind {
  if (value === 0 || value === 0n) throw new InputError('division by zero');
  return value;
}

const ADD: Operation = { floats: (left, right) => left + right, ints: (left, right) => int(left + right) };

export function add(left: Value, right: Value): Value {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left + right)) return left + right;
  if (typeof left === 'string' && typeof right === 'string') {
    checkText(left.length + right.length);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right)) return joined(left, right);
  if (left instanceof Tuple && right instanceof Tuple) return new Tuple(joined(left.items, right.items));
  if (left instanceof Bytes && right instanceof Bytes) {
    checkText(left.buffer.length + right.buffer.length);
    return new Bytes(Buffer.concat([left.buffer, right.buffer]));
  }
  if ((typeof left === 'string' || Array.isArray(left) || left instanceof Tuple) && !(right instanceof Undefined)) {
    const name = typeName(left);
    throw new InputError(`can only concatenate ${name} (not "${typeName(right)}") to ${name}`);
  }
  return apply('+', ADD, left, right);
}

function joined(left: readonly Value[], right: readonly Value[]): Value[] {
  checkItems(left.length + right.length);
  return left.concat(right);
}

const SUBTRACT: Operation = { floats: (left, right) => left - right, ints: (left, right) => int(left - right) };

export function subtract(left: Value, right: Value): Value {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left - right)) return left - right;
  return apply('-', SUBTRACT, left, right);
}

function checkBits(count: number): void {
  if (count > LIMITS.integerBits) throw new InputError(`The number is over the limit of ${LIMITS.integerBits} bits.`);
}

const MULTIPLY: Operation = {
  floats: (left, right) => left * right,
  ints(left, right) {
    checkBits(bitLength(left) + bitLength(right));
    return int(left * right);
  },
};

export function multiply(left: Value, right: Value): Value {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left * right)) {
    return left * right + 0;
  }
  return repeat(left, right) ?? repeat(right, left) ?? apply('*', MULTIPLY, left, right);
}

function repeat(sequence: Value, times: Value): Value | undefined {
  const count = times instanceof Float ? undefined : numeric(times);
  if (count === undefined) return undefined;
  const copies = Math.max(0, Number(count));
  if (typeof sequence === 'string') {
    checkText(sequence.length * copies);
    return sequence.repeat(copies);
  }
  if (sequence instanceof Bytes) {
    checkText(sequence.buffer.length * copies);
    return new Bytes(Buffer.alloc(sequence.buffer.length * copies, sequence.buffer));
  }
  const items = sequence instanceof Tuple ? sequence.items : sequence;
  if (!Array.isArray(items)) return undefined;
  checkItems(items.length * copies);
  // The copies share their text until the list is printed.
  if (copies > 1)
    checkText(
      items.reduce((size: number, item: Value) => size + (typeof item === 'string' ? item.length : 0), 0) * copies,
    );
  const repeated = Array.from({ length: items.length * copies }, (_, index): Value => items[index % items.length]);
  return sequence instanceof Tuple ? new Tuple(repeated) : repeated;
}

const DIVIDE: Operation = {
  floats: (left, right) => left / divisor(right),
  ints: (left, right) => new Float(nearestFloat(left, divisor(right))),
};

export function divide(left: Value, right: Value): Value {
  return apply('/', DIVIDE, left, right);
}

const MODULO = {
  floats(left: number, right: number): number {
    const rest = left % divisor(right);
    if (rest === 0) return right < 0 ? -0 : 0;
    return rest < 0 === right < 0 ? rest : rest + right;
  },
  ints: (left: bigint, right: bigint): number | bigint => int(((left % divisor(right)) + right) % right),
};

export function modulo(left: Value, right: Value): Value {
  if (typeof left === 'number' && typeof right === 'number' && left >= 0 && right > 0) return left % right;
  return typeof left === 'string' ? percentFormat(left, right) : apply('%', MODULO, left, right);
}

const FLOOR_DIVIDE: Operation = {
  floats(left, right) {
    const rest = left % divisor(right);
    const whole = (left - rest) / right - (rest !== 0 && rest < 0 !== right < 0 ? 1 : 0);
    const quotient = Math.floor(whole) + (whole - Math.floor(whole) > 0.5 ? 1 : 0);
    // Zero takes the sign of the true quotient.
    return quotient === 0 ? Math.trunc(left / right) : quotient;
  },
  ints: (left, right) => int((left - BigInt(MODULO.ints(left, right))) / right),
};

export function floorDivide(left: Value, right: Value): Value {
  return apply('//', FLOOR_DIVIDE, left, right);
}

const LARGEST_EXACT_EXPONENT = 400;

/** V8's power is often off in the last digit, as in `10 ** -5`, so whole powers are worked out exactly. */
function floatPower(base: number, exponent: number): number {
  const exact = Number.isInteger(exponent) && Math.abs(exponent) <= LARGEST_EXACT_EXPONENT;
  if (!exact || base === 0 || !Number.isFinite(base)) return base ** exponent;
  const [top = 1n, bottom = 1n] = ratioOf(base).map((part) => part ** BigInt(Math.abs(exponent)));
  return exponent < 0 ? nearestFloat(bottom, top) : nearestFloat(top, bottom);
}

const POWER: Operation = {
  floats(base, exponent) {
    if (base === 0 && exponent < 0) throw new InputError('0.0 cannot be raised to a negative power');
    if (base === 1) return 1;
    const result = floatPower(base, exponent);
    if (Number.isFinite(result) || !Number.isFinite(base) || !Number.isFinite(exponent)) return result;
    throw new InputError(Number.isNaN(result) ? 'The power is a complex number.' : 'Numerical result out of range');
  },
  ints(base, exponent) {
    if (exponent < 0n) return new Float(POWER.floats(toDouble(base), toDouble(exponent)));
    checkBits((bitLength(base) - 1) * Number(exponent));
    return int(base ** exponent);
  },
};

export function power(left: Value, right: Value): Value {
  return apply('**', POWER, left, right);
}

export function negate(value: Value): Value {
  if (value instanceof Float) return new Float(-value.value);
  if (value instanceof PyObject && value.operate) return multiply(value, -1);
  return subtract(0, operand('-', value));
}

export function positive(value: Value): Value {
  return value instanceof Float ? value : operand('+', value);
}

function operand(operator: string, value: Value): number | bigint {
  if (value instanceof Undefined) value.fail();
  const number = numeric(value);
  if (number === undefined) throw new InputError(`bad operand type for unary ${operator}: '${typeName(value)}'`);
  return number;
}
