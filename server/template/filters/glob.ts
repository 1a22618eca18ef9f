import { readdirSync } from 'node:fs';
import { statOf } from '../../project/disk.ts';
import { fnmatch, hasWildcard } from '../../values/fnmatch.ts';

/** As in Python's `glob`, a leading dot must be written out, and a folder that cannot be read is empty. */
function namesIn(folder: string, pattern: string): string[] {
  if (!hasWildcard(pattern)) return [pattern];
  try {
    const names = readdirSync(folder || '.');
    return names.filter((name) => (pattern.startsWith('.') || !name.startsWith('.')) && fnmatch(name, pattern));
  } catch {
    return [];
  }
}

/** The regular files that fit a pattern, which starts at `base` (empty, or ending in a slash). */
export function globFiles(pattern: string, base = ''): string[] {
  return pattern
    .split('/')
    .reduce(
      (folders, part) => folders.flatMap((folder) => namesIn(folder, part).map((name) => `${folder}${name}/`)),
      [base],
    )
    .map((path) => path.slice(0, -1))
    .filter((path) => statOf(path)?.isFile());
}
