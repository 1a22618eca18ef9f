import type { InputError } from '../values/errors.ts';
import { PyObject, type Value } from '../values/model.ts';
import { Undefined, UndefinedUse } from '../values/undefined.ts';
import type { Keywords } from './types.ts';

/**
 * A variable whose template failed. Like an undefined one it does harm only where it is used, as in the branch that
 * `ternary` takes. Unlike an undefined one, `default` and `is defined` do not hide it.
 */
export class Failed extends Undefined {
  constructor(private readonly error: InputError) {
    super(error.message);
  }
  override fail(): never {
    throw this.error;
  }
}

class MissingElse extends PyObject {
  readonly typeName = 'Undefined';
  repr(): string {
    return 'Undefined';
  }
  override str(): string {
    return '';
  }
  override truthy(): boolean {
    return false;
  }
  override items(): Value[] {
    return [];
  }
}

/** What `a if b` gives when `b` is false: nothing inside text, and an error as a whole result. */
export const MISSING_ELSE: PyObject = new MissingElse();

export function firstUndefined(args: readonly Value[], keywords: Keywords): Undefined | undefined {
  for (const value of args) if (value instanceof Undefined) return value;
  if (keywords.size > 0) for (const value of keywords.values()) if (value instanceof Undefined) return value;
  return undefined;
}

/** Where work stopped at an undefined value, that value is its result. Any other error goes on. */
export function recover(error: unknown): Undefined {
  if (error instanceof UndefinedUse) return error.value;
  throw error;
}
