import { numeric } from './compare.ts';
import { InputError } from './errors.ts';
import { Method } from './method.ts';
import { Float, int, PyObject, type Value } from './model.ts';

export const SECOND = 1_000_000n;
export const DAY = 86_400n * SECOND;

/** Division that rounds down, as Python's. */
export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return dividend % divisor !== 0n && dividend < 0n !== divisor < 0n ? quotient - 1n : quotient;
}

export function pad(number: number, width = 2): string {
  return String(number).padStart(width, '0');
}

/** Python's `datetime.timedelta`. */
export class TimeDelta extends PyObject {
  readonly typeName = 'timedelta';
  constructor(readonly microseconds: bigint) {
    super();
  }

  private fields(): { days: number; seconds: number; microseconds: number } {
    const days = floorDivide(this.microseconds, DAY);
    const rest = this.microseconds - days * DAY;
    return { days: Number(days), seconds: Number(rest / SECOND), microseconds: Number(rest % SECOND) };
  }

  repr(): string {
    const parts = Object.entries(this.fields()).flatMap(([name, size]) => (size === 0 ? [] : [`${name}=${size}`]));
    return `datetime.timedelta(${parts.join(', ') || '0'})`;
  }
  override str(): string {
    const { days, seconds, microseconds } = this.fields();
    const clock = `${Math.floor(seconds / 3600)}:${pad(Math.floor(seconds / 60) % 60)}:${pad(seconds % 60)}`;
    const fraction = microseconds === 0 ? '' : `.${pad(microseconds, 6)}`;
    return (days === 0 ? '' : `${days} day${Math.abs(days) === 1 ? '' : 's'}, `) + clock + fraction;
  }
  override truthy(): boolean {
    return this.microseconds !== 0n;
  }
  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }
  override compare(other: Value): number | undefined {
    return other instanceof TimeDelta ? Math.sign(Number(this.microseconds - other.microseconds)) : undefined;
  }
  override attribute(name: string): Value | undefined {
    if (name === 'total_seconds') return new Method(name, () => new Float(Number(this.microseconds) / 1e6));
    return name === 'days' || name === 'seconds' || name === 'microseconds' ? this.fields()[name] : undefined;
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (other instanceof TimeDelta) return reflected ? undefined : this.withDuration(operator, other.microseconds);
    const factor = numeric(other);
    if (factor === undefined || !Number.isFinite(Number(factor))) return undefined;
    const size = Number(this.microseconds);
    if (operator === '*') {
      return new TimeDelta(
        other instanceof Float ? BigInt(Math.round(size * other.value)) : this.microseconds * BigInt(factor),
      );
    }
    if (reflected) return undefined;
    if (operator === '/') return new TimeDelta(BigInt(Math.round(size / nonZero(Number(factor)))));
    if (operator !== '//' || other instanceof Float) return undefined;
    return new TimeDelta(floorDivide(this.microseconds, nonZero(BigInt(factor))));
  }

  private withDuration(operator: string, other: bigint): Value | undefined {
    const own = this.microseconds;
    if (operator === '+') return new TimeDelta(own + other);
    if (operator === '-') return new TimeDelta(own - other);
    if (operator === '/') return new Float(Number(own) / Number(nonZero(other)));
    if (operator === '//') return int(floorDivide(own, nonZero(other)));
    return operator === '%' ? new TimeDelta(own - floorDivide(own, nonZero(other)) * other) : undefined;
  }
}

function nonZero<Divisor extends number | bigint>(divisor: Divisor): Divisor {
  if (Number(divisor) === 0) throw new InputError('division by zero');
  return divisor;
}
