import { LIMITS } from '../../shared/limits.ts';
import { InputError } from '../values/errors.ts';

/** A limit was passed. Nothing in a template may swallow it. */
export class LimitError extends InputError {}

export function checkText(length: number): void {
  if (length > LIMITS.templateOutput) {
    throw new LimitError(`The template makes text over the limit of ${LIMITS.templateOutput} characters.`);
  }
}

export function checkItems(count: number): void {
  if (count > LIMITS.templateItems) {
    throw new LimitError(`The template makes a list over the limit of ${LIMITS.templateItems} items.`);
  }
}
