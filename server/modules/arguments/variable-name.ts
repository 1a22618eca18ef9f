import { isVariableName } from '../../playbook/entry.ts';
import type { Value } from '../../values/model.ts';
import { repr } from '../../values/repr.ts';
import { ModuleFailure } from '../types.ts';

export function checkVariableName(name: Value): void {
  if (isVariableName(name)) return;
  throw new ModuleFailure(
    `Invalid variable name ${repr(name)}. Use letters, digits and underscores, and do not start with a digit.`,
  );
}
