import type { VariableOrigin, VariableReading } from '../../shared/events.ts';
import type { Position } from '../../shared/position.ts';
import type { Settings } from '../config/settings.ts';
import type { ProjectFiles } from '../project/files.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { positionOfKey, type VarLayer } from '../values/origin.ts';
import { repr, str } from '../values/repr.ts';
import { flatten } from './layers.ts';
import type { Inventory } from './types.ts';

const HIDDEN = '(hidden)';
export const SECRET_NAME = /^ansible_\w*(?:pass|password|passphrase|private_key|token|secret_key)$/;

export interface Described {
  inventory: Inventory;
  files: ProjectFiles;
  settings: Settings;
}

/** One place that sets a variable. */
export interface Assignment {
  layer: VarLayer;
  value: Value;
  position?: Position;
}

/** A host's groups, and its variables as they are written, by name. Secrets are hidden, and nothing is rendered. */
export function describeHost(
  project: Described,
  name: string,
  playbookDirs: readonly string[] = [],
): { name: string; groups: string[]; variables: VariableReading[] } {
  const { inventory } = project;
  if (!inventory.has(name)) throw new InputError(`The inventory has no host ${name}.`);
  const assignments = new Map<string, Assignment[]>();
  for (const layer of inventory.layers(name, playbookDirs).toReversed()) {
    for (const [key, value] of layer.vars.entries()) {
      const known = assignments.get(str(key)) ?? [];
      known.push({ layer, value, position: positionOfKey(layer.vars, key) ?? layer.position });
      assignments.set(str(key), known);
    }
  }
  const variables = [...assignments.keys()]
    .sort()
    .flatMap((key) => describeVariable(project, key, assignments.get(key) ?? []) ?? []);
  return { name, groups: [...inventory.groupNames(name)], variables };
}

/** `assignments` has the winner first. */
export function describeVariable(
  { files, settings }: Described,
  name: string,
  assignments: readonly Assignment[],
): VariableReading | undefined {
  const origins = assignments.map(
    ({ layer, value, position }): VariableOrigin => ({
      level: layer.level,
      position,
      value: isConcealed(files, name, position) ? HIDDEN : repr(value),
    }),
  );
  const [winner, ...overrides] = origins;
  if (!winner) return undefined;
  if (overrides.length === 0) return { name, ...winner };
  if (settings.hashBehaviour === 'merge' && origins.every(({ value }) => value !== HIDDEN)) {
    const layers = assignments.map(({ layer, value }) => ({ ...layer, vars: new Dict([[name, value]]) })).reverse();
    winner.value = repr(flatten(layers, settings).get(name) ?? null);
  }
  return { name, ...winner, overrides };
}

/** Whether a whole value is secret, by its name or its file. An inline vault value conceals itself. */
export function isConcealed(files: ProjectFiles, name: string, position: Position | undefined): boolean {
  return SECRET_NAME.test(name) || (position !== undefined && files.isEncrypted(position.file));
}
