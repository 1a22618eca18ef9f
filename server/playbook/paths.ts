import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { resolvePath } from '../config/paths.ts';
import type { Settings } from '../config/settings.ts';
import { statOf } from '../project/disk.ts';
import { didYouMean } from '../values/errors.ts';

export function isFile(path: string): boolean {
  return statOf(path)?.isDirectory() === false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true;
}

export function firstFile(folders: readonly string[], name: string): string | undefined {
  const folder = folders.find((each) => isFile(resolvePath(name, each)));
  return folder === undefined ? undefined : resolvePath(name, folder);
}

/** `Did you mean` among what lies where `name` was looked for. */
export function nearestIn(folders: readonly string[], name: string): string | undefined {
  const parents = folders.map((folder) => dirname(resolvePath(name, folder))).filter(isFolder);
  const others = parents.flatMap((parent) => readdirSync(parent)).filter((other) => other !== basename(name));
  return didYouMean(basename(name), others);
}

/** The folder of the collection `namespace.name`. One beside the playbook comes first. */
export function findCollection(name: string, directories: readonly string[], settings: Settings): string | undefined {
  if (!/^\w+\.\w+$/.test(name)) return undefined;
  return [...directories.map((directory) => join(directory, 'collections')), ...settings.collectionsPath]
    .map((root) => (basename(root) === 'ansible_collections' ? root : join(root, 'ansible_collections')))
    .map((root) => join(root, ...name.split('.')))
    .find(isFolder);
}

/** Splits `namespace.collection.a.b` into the collection and the path `a/b`. */
export function splitFullName(name: string): { collection: string; resource: string } | undefined {
  const [, collection, resource] = /^(\w+\.\w+)\.(\w+(?:\.\w+)*)$/.exec(name) ?? [];
  return collection && resource ? { collection, resource: resource.replaceAll('.', '/') } : undefined;
}
