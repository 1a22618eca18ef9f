import type { Settings } from '../config/settings.ts';
import type { VarsFolder } from '../inventory/vars-folders.ts';
import type { Inventory } from '../inventory/types.ts';
import { equals } from '../values/compare.ts';
import { toJsonValue } from '../values/convert.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';

/** A file that cannot be read stops a run only if the run needs it, so a rule passes over it. */
export function readable(read: () => readonly VarLayer[]): readonly VarLayer[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Whether the later of two values takes something away from the earlier. Nothing is decrypted for this. */
export function clash(earlier: Value, later: Value, settings: Settings): boolean {
  if (settings.hashBehaviour === 'merge' && earlier instanceof Dict && later instanceof Dict) {
    return later.entries().some(([key, value]) => earlier.has(key) && clash(earlier.get(key) ?? null, value, settings));
  }
  return !equals(earlier, later) && JSON.stringify(toJsonValue(earlier)) !== JSON.stringify(toJsonValue(later));
}

/** The hosts or groups that a folder has entries for. */
export function ownersOf(folder: VarsFolder, { graph }: Inventory): string[] {
  const known = folder.kind === 'group_vars' ? graph.groups : graph.hosts;
  return [...new Set([...folder.entries].map((entry) => (known.has(entry) ? entry : folder.nameOf(entry))))].filter(
    (name) => known.has(name),
  );
}
