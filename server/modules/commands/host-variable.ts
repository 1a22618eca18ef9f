import { str } from '../../values/repr.ts';
import type { TaskContext } from '../types.ts';

/** A variable such as `ansible_remote_tmp`, rendered. */
export function hostVariable({ scope, templar }: TaskContext, name: string): string | undefined {
  const value = scope.get(name) ?? null;
  return value === null ? undefined : str(templar.resolve(value, scope));
}
