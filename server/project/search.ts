import { basename, dirname, join } from 'node:path';
import { expandPath } from '../config/paths.ts';
import { statOf } from './disk.ts';
import type { ProjectFiles } from './files.ts';

/** The first of `searchCandidates` that exists. */
export function findInSearchPath(searchPath: readonly string[], subfolder: string, name: string): string | undefined {
  return searchCandidates(searchPath, subfolder, name).find((path) => statOf(path) !== undefined);
}

/** The same through the port, so that a file which is later put earlier in the path counts as a change. */
export function findInProject(
  files: ProjectFiles,
  searchPath: readonly string[],
  subfolder: string,
  name: string,
): string | undefined {
  return searchCandidates(searchPath, subfolder, name).find((path) => files.stat(path) !== undefined);
}

/**
 * Where Ansible looks for a file that a task names: in each folder of the search path (roles, the task's own folder,
 * the playbook's), first below `subfolder` and then in the folder itself. `place` puts a relative name into a folder.
 */
export function searchCandidates(
  searchPath: readonly string[],
  subfolder: string,
  name: string,
  place: (folder: string, name: string) => string = join,
): string[] {
  if (name === '') return [];
  if (name.startsWith('/') || name.startsWith('~')) return [join(expandPath(name))];
  const below = name.split('/')[0] === subfolder ? [] : [subfolder];
  const candidates = searchPath.flatMap((folder) => {
    const parent = dirname(folder);
    // A task file below a role's tasks/ also sees the role's own subfolder.
    const inRole = basename(parent) === 'tasks' && (searchPath.includes(dirname(parent)) || isRole(dirname(parent)));
    const folders = inRole
      ? [join(dirname(parent), subfolder), parent, join(folder, subfolder), folder]
      : [...below, ''].map((part) => join(folder, part));
    return folders.map((each) => place(each, name));
  });
  return [...new Set(candidates)];
}

function isRole(folder: string): boolean {
  return ['tasks', 'meta'].some((part) =>
    ['main.yml', 'main.yaml', 'main'].some((file) => statOf(join(folder, part, file))),
  );
}

/** Where `first_found` looks: Ansible guesses it from the name of the task's module. */
export function subfolderFor(action: string): string {
  return action.includes('template') ? 'templates' : action.includes('var') ? 'vars' : 'files';
}
