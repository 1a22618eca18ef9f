import { join, relative, sep } from 'node:path';
import type { VarsFolder } from '../inventory/vars-folders.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { ownersOf, readable } from './inventory-values.ts';
import { type Finding, listed, type Subject, shortPath } from './rule.ts';

/** The `host_vars` or `group_vars` folder inside `folder` that holds a file, if there is one. */
export function strayFolderOf(folder: VarsFolder, file: string): string | undefined {
  const parts = relative(folder.path, file).split(sep).slice(0, -1);
  const depth = parts.findIndex((part, index) => index > 0 && (part === 'host_vars' || part === 'group_vars'));
  return depth === -1 ? undefined : join(folder.path, ...parts.slice(0, depth + 1));
}

/** Every file below `group_vars/GROUP/` applies to the whole group, whatever its folder and its name suggest. */
export function* misplacedHostVars(subject: Subject): Iterable<Finding> {
  for (const folder of subject.varsFolders) {
    for (const owner of ownersOf(folder, subject.inventory)) {
      const strays = new Map<string, string[]>();
      for (const file of folder.files(owner)) {
        const stray = strayFolderOf(folder, file);
        if (stray)
          strays
            .set(stray, strays.get(stray) ?? [])
            .get(stray)
            ?.push(file);
      }
      for (const [stray, files] of strays) yield describe(subject, folder, owner, stray, files);
    }
  }
}

function describe({ inventory }: Subject, folder: VarsFolder, owner: string, stray: string, files: string[]): Finding {
  const kind = stray.endsWith('host_vars') ? 'host_vars' : 'group_vars';
  const hosts = folder.kind === 'group_vars' ? (inventory.groups().get(owner) ?? []) : [owner];
  const straying = new Set(files);
  const layers = readable(() => folder.layers(owner)).filter(({ position }) => straying.has(position?.file ?? ''));
  const nameOf = (file: string | undefined): string => relative(stray, file ?? stray);
  const whom = folder.kind === 'group_vars' ? `every host of the group ${owner}` : 'the host';
  const effects = [...winners(layers)].map(
    ([layer, names]) => `${listed(names, 20)} from ${nameOf(layer.position?.file)}`,
  );
  return {
    severity: 'error',
    message:
      `${shortPath(folder, stray)} is not read as ${kind}. Its files (${listed(files.map(nameOf), 20)}) all apply to ` +
      `${whom} (${listed(hosts, 20) || 'none yet'}), and the last one wins.` +
      (effects.length > 0 ? ` Each gets ${listed(effects)}.` : ''),
    help: `Move the files from ${stray} to ${join(folder.base, kind)}.`,
    position: { file: files.at(-1) ?? stray, line: 1, column: 1 },
    related: files
      .slice(0, -1)
      .slice(0, 20)
      .map((file) => ({
        message: `${nameOf(file)} also applies to ${whom}.`,
        position: { file, line: 1, column: 1 },
      })),
  };
}

/** For each layer, the variables that no later one sets. */
function winners(layers: readonly VarLayer[]): Map<VarLayer, string[]> {
  const last = new Map(layers.flatMap((layer) => layer.vars.keys().map((key) => [str(key), layer] as const)));
  const byLayer = new Map<VarLayer, string[]>();
  for (const [name, layer] of last)
    byLayer
      .set(layer, byLayer.get(layer) ?? [])
      .get(layer)
      ?.push(name);
  return byLayer;
}
