import type { ApiError } from '../../shared/api.ts';
import { InputError } from '../values/errors.ts';

export type RefusalKind =
  | 'invalid'
  | 'unknown-caller'
  | 'forbidden'
  | 'missing'
  | 'conflict'
  | 'too-large'
  | 'incomplete'
  | 'unavailable'
  | 'too-fast'
  | 'unreachable';

/** A request that cannot be met, with a reason for whoever made it. */
export class Refusal extends InputError {
  constructor(
    readonly kind: RefusalKind,
    message: string,
    readonly details: Omit<ApiError, 'error'> = {},
  ) {
    super(message, { help: details.help });
  }
}

export function noSuchRun(id: string): Refusal {
  return new Refusal('missing', `There is no run ${id}.`);
}
