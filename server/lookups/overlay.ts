import type { Scope } from '../template/types.ts';
import type { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';

/** A scope with some variables put over those of another. */
export function overlay(scope: Scope, variables: Dict): Scope {
  return {
    get: (name) => (variables.has(name) ? variables.get(name) : scope.get(name)),
    keptIn: (name) => (variables.has(name) ? undefined : scope.keptIn?.(name)),
    action: scope.action,
    get files() {
      return scope.files;
    },
    names: () => new Set([...scope.names(), ...variables.keys().map(str)]),
    observe: (name, value) => (variables.has(name) ? undefined : scope.observe?.(name, value)),
  };
}
