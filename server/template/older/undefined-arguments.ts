import { Method } from '../../values/method.ts';
import type { Value } from '../../values/model.ts';
import { shortName } from '../../values/plugin-names.ts';
import { Undefined } from '../../values/undefined.ts';

// Before 2.19 an undefined argument fails only where it is used. These may merely keep one, or never need it.
const STORING = new Set(['append', 'dict', 'format', 'insert', 'namespace', 'update']);
const WITH_FALLBACK = new Set(['get', 'pop', 'setdefault']);
const FILTERS = new Set(['float', 'format', 'int', 'map', 'reject', 'rejectattr', 'select', 'selectattr']);

export function methodTakesUndefined(target: Value, [key]: readonly Value[]): target is Method {
  if (!(target instanceof Method)) return false;
  return STORING.has(target.name) || (WITH_FALLBACK.has(target.name) && !(key instanceof Undefined));
}

export function filterTakesUndefined(name: string): boolean {
  return FILTERS.has(shortName(name));
}
