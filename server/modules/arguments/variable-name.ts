import type { Value } from '../../values/model.ts';
import { repr } from '../../values/repr.ts';
import { ModuleFailure } from '../types.ts';

const VARIABLE_NAME = /^(?!(?:[Tt]rue|[Ff]alse|[Nn]one|not)$)[A-Za-z_]\w*$/;

export function checkVariableName(name: Value): void {
  if (typeof name === 'string' && VARIABLE_NAME.test(name)) return;
  throw new ModuleFailure(
    `Invalid variable name ${repr(name)}. Use letters, digits and underscores, and do not start with a digit.`,
  );
}
