// A request names files by paths that must stay inside the project, and cannot say how to connect.
import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { LaunchSettings } from '../../shared/api.ts';
import { splitPattern } from '../inventory/patterns.ts';
import type { AdHocTask } from '../playbook/types.ts';
import { Refusal } from '../store/refusal.ts';
import type { Launch } from '../workspace/launch.ts';
import { checkKind } from './launchable.ts';

export function isInside(directory: string, path: string): boolean {
  const way = relative(directory, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

function leaves(what: string, path: string): Refusal {
  return new Refusal('invalid', `The ${what} ${path} is outside the project.`);
}

/** A folder of inventory is read with all that is in it. */
async function checkLinks(directory: string, folder: string, seen: Set<string>): Promise<void> {
  if (seen.has(folder)) return;
  seen.add(folder);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.') || entry.isFile()) continue;
    const path = join(folder, entry.name);
    const real = await realpath(path).catch(() => undefined);
    if (real === undefined) continue;
    if (!isInside(directory, real)) throw leaves('target of the link', relative(directory, path));
    if ((await stat(real)).isDirectory()) await checkLinks(directory, real, seen);
  }
}

/** Gives the path in its plainest form. `directory` has no links in it. */
export async function confinePath(directory: string, path: string, what: 'playbook' | 'inventory'): Promise<string> {
  const absolute = resolve(directory, path);
  if (!isInside(directory, absolute)) throw leaves(what, path);
  const real = await realpath(absolute).catch(() => {
    const help = path.includes(',') ? 'A list of hosts is not accepted here: name a file or a folder.' : undefined;
    throw new Refusal('invalid', `The project has no ${what} ${path}.`, { help });
  });
  if (!isInside(directory, real)) throw leaves(what, path);
  const stats = await stat(real);
  if (what === 'inventory' && stats.isDirectory()) await checkLinks(directory, real, new Set());
  else if (!stats.isFile()) throw new Refusal('invalid', `The ${what} ${path} is not a file.`);
  const plain = relative(directory, absolute) || '.';
  await checkKind(directory, plain, what);
  return plain;
}

export function confineInventory(directory: string, paths: string[]): Promise<string[]> {
  return Promise.all(paths.map((path) => confinePath(directory, path, 'inventory')));
}

/** The settings of a command on hosts, which a route makes of a request. */
export type CommandSettings = Omit<LaunchSettings, 'playbook'> &
  Pick<Launch, 'onlyConnection' | 'become' | 'becomeUser'> & { adHoc: AdHocTask; playbook?: undefined };

export async function confineLaunch(
  directory: string,
  settings: Omit<LaunchSettings, 'project'> | Omit<CommandSettings, 'project'>,
): Promise<Launch> {
  const { playbook, inventory, ...rest } = settings;
  if (/(?:^|[\s,:!&])@/.test(settings.limit ?? '')) {
    throw new Refusal('invalid', 'A limit cannot name a file with "@" here: list the hosts.');
  }
  if (settings.limit && splitPattern(settings.limit).length === 0) {
    throw new Refusal('invalid', 'The limit names no host. Leave it out to run on all hosts.');
  }
  checkExtraVars(settings.extraVars);
  return {
    ...rest,
    directory,
    playbooks: playbook === undefined ? [] : [await confinePath(directory, playbook, 'playbook')],
    inventory: await confineInventory(directory, inventory),
  };
}

export function isConnectionVariable(name: string): boolean {
  return /^ansible_|^playhead_host_id$/i.test(name);
}

/** These say no more than a request's own fields for passwords do. */
export function isLoginPassword(name: string): boolean {
  return /^ansible_(?:(?:ssh|become|sudo|su)_)?pass(?:word)?$/.test(name);
}

export function checkExtraVars(extraVars: LaunchSettings['extraVars']): void {
  const setting = Object.keys(extraVars ?? {}).find(isConnectionVariable);
  if (setting !== undefined) {
    throw new Refusal('invalid', `The variable ${setting} cannot be set through the API.`, {
      help: 'playhead_host_id and names that start with ansible_ decide which hosts are reached, and how: set them in the inventory.',
    });
  }
}
