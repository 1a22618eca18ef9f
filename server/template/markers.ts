import { InputError } from '../values/errors.ts';
import { PyObject, UnhashableError, type Value } from '../values/model.ts';
import { Undefined, UndefinedUse } from '../values/undefined.ts';
import { LimitError } from './budget.ts';
import type { Keywords } from './types.ts';

/** The errors that have been put off, which may be put off again. */
const deferred = new WeakSet<object>();

/**
 * The result of a variable, call, filter or test that failed. Like an undefined value it does harm only where it is
 * used, as in the branch that `ternary` takes. Unlike one, it is not hidden by `default` and `is defined`.
 */
export class Failed extends Undefined {
  constructor(private readonly error: InputError) {
    super(error.message);
    deferred.add(error);
  }
  override fail(): never {
    throw this.error;
  }
}

/** A vault value that could not be decrypted. */
export class Sealed extends Failed {}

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

/** Puts off an error until its value is used. A limit, or a fault of Playhead's own, is never put off. */
export function defer(error: unknown): Undefined {
  if (error instanceof UndefinedUse) return error.value;
  if (error instanceof UnhashableError) return new Failed(new InputError(error.message));
  if (error instanceof InputError && !(error instanceof LimitError)) return new Failed(error);
  throw error;
}

/** Where work stopped at an undefined or failed value, that value is its result. Any other error goes on. */
export function recover(error: unknown): Undefined {
  if (error instanceof UndefinedUse || (error instanceof InputError && deferred.has(error))) return defer(error);
  throw error;
}
