import { holdsVariables } from '../template/lazy.ts';
import type { Scope, Templar } from '../template/types.ts';
import type { Plain } from '../values/convert.ts';
import { UndefinedError } from '../values/errors.ts';
import { Dict, OMIT, type Value } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';

/** What Python's `Variables` gives for a variable that reads something undefined. */
const STAND_IN = /\{\{ undef\(hint='([^']+ reads something that is undefined)'\) \}\}/;

/** A plugin may return such a stand-in without rendering it, which must not pass for the value. */
export function withoutStandIn(value: Value): Value {
  const message = typeof value === 'string' ? STAND_IN.exec(value)?.[1] : undefined;
  return message === undefined ? value : new Undefined(message);
}

/**
 * Answers Python's `Variables`, which asks by a path that starts with the name of a scope. Of a scope, `hostvars`
 * and each host in it, only the names are sent: rendering all would be slow, and would run every lookup in them.
 */
export function variableService(
  templar: Templar,
  scopeOf: (root: Value) => Scope,
  show: (value: Value, name: string) => Value = (value) => value,
): (given: Dict) => Plain {
  return (given) => {
    const [root = '', name, ...keys] = given.get('path') as string[];
    const scope = scopeOf(root);
    if (name === undefined) return ['names', [...scope.names()]];
    try {
      let value: Value | undefined = templar.variable(name, scope);
      for (const key of keys) value = value instanceof Dict ? value.get(key) : undefined;
      if (holdsVariables(value)) return ['names', value.keys()];
      if (value instanceof Undefined) value.fail();
      return value === undefined || value === OMIT
        ? ['undefined', null]
        : ['value', show(templar.resolve(value, scope), keys.at(-1) ?? name)];
    } catch (error) {
      if (error instanceof UndefinedError) return ['undefined', null];
      throw error;
    }
  };
}
