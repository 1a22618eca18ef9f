import type { Actions } from '../engine/world.ts';
import { loadNative, nativeName, nativeNames } from '../modules/registry.ts';
import type { Action } from '../modules/types.ts';

/** The modules that a run can use. */
export function createActions(): Actions {
  const loaded = new Map<string, Promise<Action>>();
  return {
    resolve: (name) => nativeName(name),
    names: nativeNames,
    isBridged: () => false,
    inGroup: () => false,
    load(name: string): Promise<Action> {
      let action = loaded.get(name);
      if (!action) loaded.set(name, (action = loadNative(name)));
      return action;
    },
  };
}
