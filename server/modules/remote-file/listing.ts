import { LIMITS } from '../../../shared/limits.ts';
import { quote } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { ModuleFailure } from '../types.ts';
import { type Algorithm, type Answers, END_FIELD, type Question } from './probe.ts';
import { argumentLists, pathWord, runSteps, temporaryName } from './script.ts';
import { parseStat, STAT_LINE, STAT_NAMED, type Stat } from './stat.ts';

// Questions about many paths at once. Names may hold newlines, so output is matched against the names that were asked.

const asPrinted = (path: string): string => (path.startsWith('/') ? path : `./${path}`);

function readStats(output: string, paths: readonly string[]): Map<string, Stat> {
  const stats = new Map<string, Stat>();
  let offset = 0;
  for (const path of paths) {
    const heading = `${asPrinted(path)}\n`;
    if (!output.startsWith(heading, offset)) continue;
    const end = output.indexOf('\n', offset + heading.length);
    const line = output.slice(offset + heading.length, end);
    if (!STAT_LINE.test(line)) continue;
    stats.set(path, parseStat(line));
    offset = end + 1;
  }
  return stats;
}

/** The entries of those paths that exist. */
export function statsOf(paths: readonly string[]): Question<Map<string, Stat>> {
  const commands = argumentLists(paths.map(pathWord)).map((list) => `${STAT_NAMED} ${list} 2>/dev/null\n`);
  return { script: commands.join('') + END_FIELD, read: (answers) => readStats(answers.field(), paths) };
}

/** The digests of those paths that are readable files. */
export function checksumsOf(paths: readonly string[], algorithm: Algorithm): Question<Map<string, string>> {
  // Reading a pipe would never end, so a list that holds one is taken file by file.
  const define = `_sum() { for _f; do [ -f "$_f" ] || [ ! -e "$_f" ] || {
for _f; do [ -f "$_f" ] && ${algorithm}sum "$_f"; done; return; }; done; ${algorithm}sum "$@"; }\n`;
  const commands = argumentLists(paths.map(pathWord)).map((list) => `_sum ${list} 2>/dev/null\n`);
  return {
    script: define + commands.join('') + END_FIELD,
    read(answers) {
      const output = answers.field();
      const sums = new Map<string, string>();
      const start = /(\\?)([\da-f]+) [ *]/y;
      let offset = 0;
      for (const path of paths) {
        start.lastIndex = offset;
        const [, escaped, sum = ''] = start.exec(output) ?? [];
        // Coreutils mark a line whose name they have escaped with a backslash.
        const name = escaped
          ? asPrinted(path).replace(/[\\\n\r]/g, (char) => JSON.stringify(char).slice(1, -1))
          : asPrinted(path);
        if (!sum || !output.startsWith(`${name}\n`, start.lastIndex)) continue;
        sums.set(path, sum);
        offset = start.lastIndex + name.length + 1;
      }
      return sums;
    },
  };
}

export interface Link {
  text: string;
  /** The folder that it leads to, if it leads to one. */
  folder: string | undefined;
}

/** Those of the paths that are links. */
export function linksOf(paths: readonly string[]): Question<Map<string, Link>> {
  const each = String.raw`[ -L "$_f" ] && readlink "$_f"; printf '\0'; [ -L "$_f" ] && [ -d "$_f" ] && readlink -f "$_f"; printf '\0'`;
  return {
    script: paths.length === 0 ? '' : `for _f in ${paths.map(pathWord).join(' ')}; do ${each}; done`,
    read(answers) {
      const links = new Map<string, Link>();
      for (const path of paths) {
        const [text, folder] = [answers.line(), answers.line()];
        if (text !== '') links.set(path, { text, folder: folder || undefined });
      }
      return links;
    },
  };
}

/** What a path of a tree leads to, with the link's own entry where one was followed. */
export type TreeEntry = Stat & { link?: Stat };

/** Everything below the folder last looked at, parents first, by its path from there. */
export function treeBelow({ follow = false } = {}): Question<Map<string, TreeEntry>> {
  const targets = follow ? `for f; do [ -L "$f" ] && { ${STAT_NAMED} -L "$@" 2>/dev/null; break; }; done;` : '';
  const report = String.raw`printf '%s\0' $# "$@"; ${STAT_NAMED} "$@" 2>/dev/null; printf '\0'; ${targets} printf '\0'`;
  const found = findBelow(follow, `-exec sh -c ${quote(report)} sh {} +`, (answers) => {
    const tree = new Map<string, TreeEntry>();
    for (let count = answers.field(); count !== ''; count = answers.field()) {
      const names = Array.from({ length: Number(count) }, () => answers.field().slice(2));
      const [entries, followed] = [readStats(answers.field(), names), readStats(answers.field(), names)];
      for (const [name, entry] of entries) {
        const target = entry.kind === 'link' ? followed.get(name) : undefined;
        tree.set(name, target ? { ...target, link: entry } : entry);
      }
    }
    return tree;
  });
  return {
    script: found.script,
    read(answers) {
      const { listing, errors } = found.read(answers);
      if (errors) throw new ModuleFailure(errors);
      return listing;
    },
  };
}

/** Runs `find` in the folder last looked at. `read` must stop after an empty field. A link back up is no error. */
export function findBelow<T>(
  follow: boolean,
  expression: string,
  read: (answers: Answers) => T,
): Question<{ listing: T; errors: string }> {
  const find = `find ${follow ? '-L ' : ''}. -mindepth 1 ${expression}`;
  return {
    script: String.raw`_e=; [ -d "$_p" ] && { _e=$({ cd "$_p" && ${find} >&3; } 2>&1); } 3>&1; printf '\0%s\0' "$_e"`,
    read(answers) {
      const listing = read(answers);
      const lines = answers.field().split('\n');
      const faults = lines.filter((line) => !/File system loop|levels of symbolic links|Symbolic link loop/.test(line));
      return { listing, errors: faults.slice(0, 10).join('\n') };
    },
  };
}

const READ_BATCH_BYTES = 8 * 1024 * 1024;

/** The content of files, several to a round trip. It is undefined for one that cannot be read. */
export async function* readFiles(
  host: Host,
  files: readonly [string, Stat][],
): AsyncGenerator<[string, Buffer | undefined]> {
  const mark = temporaryName();
  for (const batch of inBatches(files, ([, stat]) => stat.size + 1024, READ_BATCH_BYTES)) {
    const steps = batch.map(([path, { size }]) => {
      if (size <= LIMITS.remoteFileBytes)
        return `cat ${pathWord(path)} 2>/dev/null && printf ${mark}y || printf ${mark}n`;
      throw new ModuleFailure(`${path} is larger than the limit of ${LIMITS.remoteFileBytes} bytes`);
    });
    const output = await runSteps(host, 'read files', steps);
    let offset = 0;
    for (const [path] of batch) {
      const end = output.indexOf(mark, offset);
      const read = output.toString('latin1', end + mark.length, end + mark.length + 1) === 'y';
      yield [path, read ? output.subarray(offset, end) : undefined];
      offset = end + mark.length + 1;
    }
  }
}

/** Cuts a list into runs that each weigh about `limit`. */
export function* inBatches<T>(items: Iterable<T>, weigh: (item: T) => number, limit: number): Generator<T[]> {
  let batch: T[] = [];
  let weight = 0;
  for (const item of items) {
    batch.push(item);
    weight += weigh(item);
    if (weight < limit) continue;
    yield batch;
    [batch, weight] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
