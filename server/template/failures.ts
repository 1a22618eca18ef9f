import type { Position } from '../../shared/position.ts';
import { InputError } from '../values/errors.ts';
import { UnhashableError } from '../values/model.ts';
import { LimitError } from './budget.ts';

/** Makes what a template caused an `InputError` with a position, unless it has one from further in. */
export function located(error: unknown, position: Position | undefined): unknown {
  if (error instanceof UnhashableError) return new InputError(error.message, { position });
  // JavaScript's own bounds on the stack, strings and arrays, where they come before a stated limit.
  if (error instanceof RangeError) {
    return new LimitError(`The template is too deep or too large: ${error.message}.`, { position });
  }
  if (error instanceof InputError) error.position ??= position;
  return error;
}
