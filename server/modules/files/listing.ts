import { lines, type Script, sh } from '../../transport/sh.ts';
import { type Answers, END_FIELD, type Question } from '../shell/ask.ts';
import { type Algorithm, printChecksum, printStat, unescapedPath } from '../shell/dialects.ts';
import { argumentLists, pathWord, variable } from '../shell/words.ts';
import { ModuleFailure } from '../types.ts';
import type { Place } from './look.ts';
import { parseStat, STAT_LINE, type Stat, unexpectedStat } from './stat.ts';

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
  // A `stat` that garbles a name would otherwise hide that path and all after it.
  if (offset < output.length) throw unexpectedStat(output.slice(offset).split('\n', 1).join(''));
  return stats;
}

/** The entries of those paths that exist. */
export function statsOf(paths: readonly string[]): Question<Map<string, Stat>> {
  const commands = argumentLists(paths.map(pathWord)).map(
    (list) => sh`${printStat(list, { named: true })} 2>/dev/null`,
  );
  return { script: lines(commands, END_FIELD), read: (answers) => readStats(answers.field(), paths) };
}

/** The digests of those paths that are readable files. */
export function checksumsOf(paths: readonly string[], algorithm: Algorithm): Question<Map<string, string>> {
  // Reading a pipe would never end, so a list that holds one is taken file by file.
  const [sum, { name, word }] = [variable().name, variable()];
  const define = sh`${sum}() { for ${name}; do [ -f ${word} ] || [ ! -e ${word} ] || {
for ${name}; do [ -f ${word} ] && ${printChecksum(algorithm, word)}; done; return; }; done; ${printChecksum(algorithm, sh`"$@"`)}; }`;
  const commands = argumentLists(paths.map(pathWord)).map((list) => sh`${sum} ${list} 2>/dev/null`);
  return {
    script: lines(define, commands, END_FIELD),
    read(answers) {
      const output = answers.field();
      const sums = new Map<string, string>();
      const start = /\\?([\da-f]+) [ *]?/y;
      let offset = 0;
      for (const path of paths) {
        start.lastIndex = offset;
        const [, digest] = start.exec(output) ?? [];
        if (!digest) break;
        const name = asPrinted(path);
        const printed = output.startsWith(`${name}\n`, start.lastIndex)
          ? name
          : output.slice(start.lastIndex, output.indexOf('\n', start.lastIndex));
        if (printed !== name && unescapedPath(printed) !== name) continue;
        sums.set(path, digest);
        offset = start.lastIndex + printed.length + 1;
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
  const { name, word } = variable();
  const each = sh`[ -L ${word} ] && readlink -n ${word}; ${END_FIELD}; [ -L ${word} ] && [ -d ${word} ] && readlink -fn ${word}; ${END_FIELD}`;
  return {
    script: paths.length === 0 ? sh`` : sh`for ${name} in ${paths.map(pathWord)}; do ${each}; done`,
    read(answers) {
      const links = new Map<string, Link>();
      for (const path of paths) {
        const [text, folder] = [answers.field(), answers.field()];
        if (text !== '') links.set(path, { text, folder: folder || undefined });
      }
      return links;
    },
  };
}

/** What a path of a tree leads to, with the link's own entry where one was followed. */
export type TreeEntry = Stat & { link?: Stat };

interface TreeOptions {
  follow?: boolean;
  /** For a tree that cannot be read whole. */
  Failure?: new (
    message: string,
  ) => Error;
}

/** Everything below a folder, parents first, by its path from there. */
export function treeBelow(
  folder: Place,
  { follow = false, Failure = ModuleFailure }: TreeOptions = {},
): Question<Map<string, TreeEntry>> {
  const all = sh`"$@"`;
  // `find` passes in silence over a folder that can be listed but not entered.
  const tellOfHidden = sh`for f; do [ ! -d "\${f%/*}" ] || [ -x "\${f%/*}" ] || printf '%s: Permission denied\n' "$f" >&2; done`;
  const report = lines(
    sh`printf '%s\0' $# "$@"; ${printStat(all, { named: true })} 2>/dev/null || ${tellOfHidden}; ${END_FIELD}`,
    follow && sh`for f; do [ -L "$f" ] && { ${printStat(all, { named: true, follow })} 2>/dev/null; break; }; done`,
    END_FIELD,
  );
  const found = findBelow(folder, follow, sh`-exec sh -c ${String(report)} sh {} +`, (answers) => {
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
      if (errors.length > 0) throw new Failure(`Not all of the folder can be read: ${errors.slice(0, 10).join('\n')}`);
      return listing;
    },
  };
}

/** Runs `find` in a folder. `read` must stop after an empty field. A link back up is no error. */
export function findBelow<T>(
  folder: Place,
  follow: boolean,
  expression: Script,
  read: (answers: Answers) => T,
): Question<{ listing: T; errors: string[] }> {
  const { name, word } = variable();
  const find = sh`cd ${folder.word} && find ${follow ? ['-L'] : []} . -mindepth 1 ${expression} >&3`;
  return {
    script: sh`${name}=; [ -d ${folder.word} ] && { ${name}=$({ ${find}; } 2>&1); } 3>&1; printf '\0%s\0' ${word}`,
    read(answers) {
      const listing = read(answers);
      const complaints = answers.field().split('\n');
      const errors = complaints.filter(
        (line) => line && !/File system loop|levels of symbolic links|Symbolic link loop/.test(line),
      );
      return { listing, errors };
    },
  };
}
