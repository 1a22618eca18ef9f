import { equals, numeric } from '../../values/compare.ts';
import { Dict, type Value } from '../../values/model.ts';
import { isSequence, itemsOf } from './members.ts';

/** Alike for equal values, and seldom for others. */
function fingerprint(value: Value): string {
  if (isSequence(value)) return `[${itemsOf(value).map(fingerprint).join()}]`;
  if (value instanceof Dict) return `{${value.entries().map(fingerprint).sort().join()}}`;
  return typeof value === 'object' && value !== null && 'str' in value ? value.str() : String(numeric(value) ?? value);
}

/** A set under Python's equality that also holds lists and dicts, without comparing each to all others. */
export class ValueSet {
  private readonly texts = new Set<string>();
  private readonly others = new Map<string, Value[]>();

  constructor(values: readonly Value[] = []) {
    for (const value of values) this.add(value);
  }

  has(value: Value): boolean {
    if (typeof value === 'string') return this.texts.has(value);
    return this.others.get(fingerprint(value))?.some((other) => equals(value, other)) ?? false;
  }

  /** Whether the value was new. */
  add(value: Value): boolean {
    if (typeof value === 'string') return this.texts.size < this.texts.add(value).size;
    const key = fingerprint(value);
    const alike = this.others.get(key) ?? [];
    if (alike.some((other) => equals(value, other))) return false;
    this.others.set(key, [...alike, value]);
    return true;
  }
}
