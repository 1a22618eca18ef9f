import { InputError } from '../values/errors.ts';
import { PyObject, type Value } from '../values/model.ts';
import { typeName } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { checkItems } from './budget.ts';

/** Python's `range`. */
export class Range extends PyObject {
  readonly typeName = 'range';
  readonly length: number;

  constructor(
    readonly start: number,
    readonly stop: number,
    readonly step: number,
  ) {
    super();
    if (step === 0) throw new InputError('The step of a range or slice cannot be zero.');
    this.length = Math.max(0, Math.ceil((stop - start) / step));
  }

  /** The indices that a slice takes from a sequence of this size. */
  static ofSlice(size: number, start: number | undefined, stop: number | undefined, step = 1): Range {
    const [low, high] = step < 0 ? [-1, size - 1] : [0, size];
    function clamp(index: number | undefined, fallback: number): number {
      return index === undefined ? fallback : Math.min(high, Math.max(low, index < 0 ? index + size : index));
    }
    return new Range(clamp(start, step < 0 ? high : low), clamp(stop, step < 0 ? low : high), step);
  }

  at(index: number): number | undefined {
    const offset = index < 0 ? index + this.length : index;
    return offset >= 0 && offset < this.length ? this.start + offset * this.step : undefined;
  }
  select({ start, stop, step }: Range): Range {
    return new Range(this.start + start * this.step, this.start + stop * this.step, this.step * step);
  }
  repr(): string {
    return `range(${this.start}, ${this.stop}${this.step === 1 ? '' : `, ${this.step}`})`;
  }
  override truthy(): boolean {
    return this.length > 0;
  }
  override equals(other: Value): boolean {
    if (!(other instanceof Range) || other.length !== this.length) return false;
    return other.at(0) === this.at(0) && other.at(1) === this.at(1);
  }
  override attribute(name: string): Value | undefined {
    return name === 'start' || name === 'stop' || name === 'step' ? this[name] : undefined;
  }
  override items(): Value[] {
    checkItems(this.length);
    return Array.from({ length: this.length }, (_, index) => this.start + index * this.step);
  }
}

/** One end of a slice; undefined where it is left out. */
export function bound(value: Value | undefined): number | undefined {
  if (value === null || value === undefined) return undefined;
  if (value instanceof Undefined) value.fail();
  if (typeof value === 'string' || typeof value === 'object') {
    throw new InputError(`slice indices must be integers or None, not ${typeName(value)}`);
  }
  return Number(value);
}
