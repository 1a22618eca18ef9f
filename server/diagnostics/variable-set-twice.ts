import type { VarsFolder } from '../inventory/vars-folders.ts';
import { positionOfKey, type VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { clash, ownersOf, readable } from './inventory-values.ts';
import { strayFolderOf } from './misplaced-host-vars.ts';
import { type Finding, type Subject, shortPath } from './rule.ts';

/** Between two files of one group or host, only the alphabet decides. */
export function* variableSetTwice(subject: Subject): Iterable<Finding> {
  for (const folder of subject.varsFolders) {
    for (const owner of ownersOf(folder, subject.inventory)) {
      if (folder.files(owner).length > 1) yield* clashes(subject, folder, owner);
    }
  }
}

function* clashes({ settings }: Subject, folder: VarsFolder, owner: string): Iterable<Finding> {
  const setBy = new Map<string, VarLayer>();
  const fileOf = (layer: VarLayer): string => layer.position?.file ?? '';
  for (const layer of readable(() => folder.layers(owner))) {
    if (strayFolderOf(folder, fileOf(layer))) continue;
    for (const [key, value] of layer.vars.entries()) {
      const earlier = setBy.get(str(key));
      setBy.set(str(key), layer);
      if (!earlier || !clash(earlier.vars.get(key) ?? null, value, settings)) continue;
      const position = positionOfKey(earlier.vars, key);
      yield {
        severity: 'warning',
        message: `${str(key)} is set by both ${shortPath(folder, fileOf(earlier))} and ${shortPath(folder, fileOf(layer))}. The second wins, by its name.`,
        help: 'Set it in one of them.',
        position: positionOfKey(layer.vars, key) ?? layer.position,
        related: position && [{ message: 'This value is lost.', position }],
      };
    }
  }
}
