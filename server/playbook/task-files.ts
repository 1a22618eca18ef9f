import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Position } from '../../shared/position.ts';
import { InputError } from '../values/errors.ts';
import { firstFile, nearestIn } from './paths.ts';
import type { Site, TaskFile } from './site.ts';

type Via = 'import' | 'include';

/** Where Ansible finds no file, the folders of the enclosing files are tried too. */
export function findTaskFile(name: string, position: Position, site: Site, via: Via): TaskFile {
  const beside = [...site.enclosingFiles.map(({ path }) => path), position.file].map(dirname);
  const folders = [...new Set([...foldersOfAnsible(site, via), ...beside])];
  const path = firstFile(folders, name);
  if (path) return { name, path };
  throw new InputError(`The task file "${name}" was not found in ${folders.join(', ')}.`, {
    position,
    help: nearestIn(folders, name),
  });
}

/**
 * It matters where files share a name. A role's include takes the role's own `tasks/` first, and an import the subfolder.
 * A subfolder that only several names together lead to ranks below the playbook's folder.
 */
function foldersOfAnsible({ enclosingFiles, context, inHandlers, play }: Site, via: Via): string[] {
  const role = context.role?.path;
  const part = inHandlers ? 'handlers' : 'tasks';
  const base = role ? join(role, part) : play.directory;
  const [nearest = base, ...further] = subfolders(enclosingFiles).map((folder) => resolve(base, folder));
  if (!role) return [nearest, play.directory, ...further];
  const ofRole = [base, join(role, 'tasks'), role];
  const ofPlay = [join(play.directory, part), play.directory];
  return via === 'include' || nearest === base
    ? [...ofRole, ...ofPlay, nearest, ...further]
    : [nearest, ...ofPlay, ...further, ...ofRole];
}

/** The folder in the nearest name, then that below the folder in the next name, and so on. */
function subfolders(files: readonly TaskFile[]): string[] {
  let reached = '';
  return files.map(({ name }) => (reached = isAbsolute(reached) ? reached : join(dirname(name), reached)));
}
