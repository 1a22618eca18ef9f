import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagesOfAnsible } from '../config/installed-ansible.ts';
import { findCollection, splitFullName } from '../playbook/paths.ts';
import { statOf } from '../project/disk.ts';
import type { BridgeOptions } from './bridge.ts';

const BUILTIN_ROUTING = 'config/ansible_builtin_runtime.yml';

/**
 * The full name of a module without an action plugin, where the files alone show it. They mostly do, and a run then need
 * not wait for Python to load its playbook. Where a collection's routing so much as names it, Python is asked.
 */
export function plainModule(name: string, options: BridgeOptions): string | undefined {
  const full = /^\w+$/.test(name) ? movedTo(name, options.env) : name;
  return full !== undefined && isPlain(full, options) ? full : undefined;
}

/** Where Ansible's routing says nothing of a short name but which collection has its module now. */
function movedTo(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const root = bundled('ansible.builtin', env, true);
  if (root === undefined || !statOf(join(root, BUILTIN_ROUTING))) return undefined;
  if (['modules', 'plugins/action'].some((folder) => statOf(join(root, folder, `${name}.py`)))) return undefined;
  const routing = readFileSync(join(root, BUILTIN_ROUTING), 'utf8');
  const section = (kind: string): string => routing.split(`\n  ${kind}:\n`)[1]?.split(/^ {0,2}\w/m, 1)[0] ?? '';
  if (names(section('action'), name)) return undefined;
  return new RegExp(`^ {4}${name}:\n {6}redirect: ([\\w.]+)\n(?! {5})`, 'm').exec(section('modules'))?.[1];
}

function names(routing: string, resource: string): boolean {
  return routing.includes(resource) && new RegExp(`(?<![\\w.])${resource}["']?\\s*:`).test(routing);
}

function isPlain(name: string, { folders, settings, env }: BridgeOptions): boolean {
  const { collection, resource } = splitFullName(name) ?? {};
  if (collection === undefined || resource === undefined || resource.includes('/')) return false;
  const own = findCollection(collection, folders, settings);
  const root = own ?? bundled(collection, env, settings.collectionsScanSysPath);
  if (root === undefined) return false;
  const [modules, routing] =
    collection === 'ansible.builtin' ? ['modules', BUILTIN_ROUTING] : ['plugins/modules', 'meta/runtime.yml'];
  const has = (path: string): boolean => statOf(join(root, path)) !== undefined;
  if (!has(`${modules}/${resource}.py`) || has(`plugins/action/${resource}.py`)) return false;
  return !has(routing) || !names(readFileSync(join(root, routing), 'utf8'), resource);
}

function bundled(collection: string, env: NodeJS.ProcessEnv, scanned: boolean): string | undefined {
  const packages = packagesOfAnsible(env);
  if (packages === undefined) return undefined;
  if (collection === 'ansible.builtin') return join(packages, 'ansible');
  return scanned ? join(packages, 'ansible_collections', ...collection.split('.')) : undefined;
}
