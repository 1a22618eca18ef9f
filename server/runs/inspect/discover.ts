import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../../../shared/api.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { loadSettings } from '../../config/load.ts';
import { statOf } from '../../project/disk.ts';
import { Dict, type Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { loadYaml } from '../../values/yaml-load.ts';
import { isInside } from '../confine.ts';

const DEPTH = 6;
/** Folders that hold neither playbooks to launch nor inventories. */
const SKIPPED = '**/{node_modules,roles,group_vars,host_vars,ansible_collections,site-packages,templates,files}/**';
const INVENTORY_NAME = /^(?:hosts|inventory|inventories)(?:$|[._-])/;
const PLAY_KEY = /(?:^|[\s{"'])(?:hosts|(?:ansible\.builtin\.)?import_playbook)["']?[ \t]*:/m;

/** Leaves out what a launch would refuse: a link that leads out of the project. */
function readCandidate(directory: string, path: string): string | undefined {
  try {
    const real = realpathSync(join(directory, path));
    const stats = statOf(real);
    if (!stats?.isFile() || stats.size > LIMITS.keptSourceBytes || !isInside(directory, real)) return undefined;
    return new TextDecoder().decode(readFileSync(real));
  } catch {
    return undefined;
  }
}

function parse(text: string, file: string): Value | undefined {
  try {
    return loadYaml(text, { file, trusted: false });
  } catch {
    return undefined;
  }
}

/** The names of the plays, if the file is a playbook. A broken one is listed too, so that its error can be seen. */
function playsIn(text: string, file: string): string[] | undefined {
  if (!PLAY_KEY.test(text) || !/^[ \t]*[-[]/m.test(text.replace(/^---.*/m, ''))) return undefined;
  const document = parse(text, file);
  if (document === undefined) return /^- /m.test(text) ? [] : undefined;
  const entries = Array.isArray(document) ? document.filter((entry) => entry instanceof Dict) : [];
  const targets = entries.map(
    (entry) => entry.get('hosts') ?? entry.get('import_playbook') ?? entry.get('ansible.builtin.import_playbook'),
  );
  if (targets.every((target) => target === undefined)) return undefined;
  return entries.map((entry, index) => str(entry.get('name') ?? targets[index] ?? ''));
}

function isInventory(directory: string, path: string, text: string): boolean {
  const named = path.split('/').some((part) => INVENTORY_NAME.test(part));
  const extension = extname(path);
  if (['.yml', '.yaml', '.json'].includes(extension)) {
    if (!/\b(?:hosts|children|plugin)["']?[ \t]*:/.test(text)) return false;
    const document = parse(text, path);
    if (!(document instanceof Dict)) return document === undefined && named;
    const isGroup = (group: Value): boolean =>
      group instanceof Dict && group.size > 0 && group.keys().every((key) => /^(?:hosts|children|vars)$/.test(str(key)));
    return (named && document.has('plugin')) || document.values().some(isGroup);
  }
  if (text.startsWith('#!')) return named;
  if (extension !== '' && extension !== '.ini') return false;
  if (named || /\bansible_\w+=|^\[[\w-]+:(?:children|vars)\]/m.test(text)) return true;
  // Such as `production` beside `group_vars`.
  const besideVariables = statOf(join(directory, dirname(path), 'group_vars')) !== undefined;
  return extension === '' && besideVariables && /^\[[\w-]+\]\s*$/m.test(text);
}

/** Finds playbooks and inventories by what is in them. It runs none of them. */
export function discoverProject(directory: string): Project {
  const playbooks: Project['playbooks'] = [];
  const inventories = new Set<string>();
  for (const path of globSync('**', { cwd: directory, deep: DEPTH, ignore: [SKIPPED] }).sort()) {
    const text = /^(?:\.(?:ya?ml|json|ini|py|sh))?$/.test(extname(path)) ? readCandidate(directory, path) : undefined;
    if (text === undefined) continue;
    const plays = /\.ya?ml$/.test(path) ? playsIn(text, path) : undefined;
    if (plays) playbooks.push({ path, plays });
    else if (isInventory(directory, path, text)) {
      // The folder is a source too, unless it only gathers several environments.
      const folder = dirname(path);
      if (basename(folder) === 'inventory' || INVENTORY_NAME.test(basename(dirname(folder)))) inventories.add(folder);
      inventories.add(path);
    }
  }
  const { inventory } = loadSettings({ directory, env: process.env, warn: () => {} });
  const defaultInventory = inventory
    .filter((path) => statOf(path))
    .map((path) => (isInside(directory, path) ? relative(directory, path) : path));
  return { name: basename(directory), directory, playbooks, inventories: [...inventories].sort(), defaultInventory };
}
