import { basename, dirname } from 'node:path/posix';
import { normalise } from '../template/filters/paths.ts';
import { sh } from '../transport/sh.ts';
import { fnmatch } from '../values/fnmatch.ts';
import { compileRegex } from '../values/regex.ts';
import { str } from '../values/repr.ts';
import { defineModule, done } from './define.ts';
import { inBatches } from './files/batches.ts';
import { containing } from './files/containing.ts';
import { checksumsOf, findBelow, statsOf } from './files/listing.ts';
import { lookAt, type Place } from './files/look.ts';
import { parseMode } from './files/mode.ts';
import type { Stat } from './files/stat.ts';
import { statValues } from './files/stat-values.ts';
import { MATCHED } from '../values/matched-words.ts';
import { ask, NOTHING, outputOf, type Question } from './shell/ask.ts';
import { CHECKSUMS } from './shell/dialects.ts';
import { below } from './shell/words.ts';
import { type Args, ModuleFailure } from './types.ts';

const options = {
  paths: { type: 'strings', required: true, aliases: ['name', 'path'] },
  patterns: { type: 'strings', aliases: ['pattern'] },
  excludes: { type: 'strings', aliases: ['exclude'] },
  use_regex: { type: 'bool', default: false },
  contains: { type: 'str' },
  read_whole_file: { type: 'bool', default: false },
  encoding: { type: 'str' },
  file_type: { type: 'str', choices: ['any', 'directory', 'file', 'link'], default: 'file' },
  age: { type: 'str' },
  age_stamp: { type: 'str', choices: ['atime', 'ctime', 'mtime'], default: 'mtime' },
  size: { type: 'str' },
  mode: { type: 'raw' },
  exact_mode: { type: 'bool', default: true },
  recurse: { type: 'bool', default: false },
  depth: { type: 'int' },
  hidden: { type: 'bool', default: false },
  follow: { type: 'bool', default: false },
  get_checksum: { type: 'bool', default: false },
  checksum_algorithm: { type: 'str', choices: CHECKSUMS, default: 'sha1', aliases: ['checksum', 'checksum_algo'] },
  limit: { type: 'int' },
} as const;

type Given = Args<typeof options>;

const PATHS_A_TRIP = 5000;

export default defineModule({
  options,
  repeatable: true,
  async decide(args, host, task) {
    const { limit = Number.POSITIVE_INFINITY } = args;
    if (limit <= 0) throw new ModuleFailure(`limit cannot be ${limit}: leave it out to get every match`);
    const fits = statFilter(args);
    const skipped: Record<string, string> = {};
    let whole = true;
    const skip = (path: string, problem: string, counts = true): void => {
      whole &&= !counts;
      skipped[path] = problem;
      task.warn(`Skipped all or part of '${path}': ${problem}`);
    };
    const files = [];
    let examined = 0;
    for (const root of args.paths) {
      const place = lookAt(root);
      const [look, now, { listing, errors }] = await ask(
        host,
        place,
        args.age ? outputOf(sh`date +%s`) : NOTHING,
        namesBelow(place, args),
      );
      if (look.target?.kind !== 'directory') skip(look.path, `'${look.path}' is not a directory`);
      for (const error of errors) {
        const name = /^find: '?\.\/(.*?)'?: [^:]+$/.exec(error)?.[1] ?? '';
        // Ansible's message takes no notice of a folder that is closed to the user.
        skip(below(look.path, name), error, !/Permission denied$|can't cd/.test(error));
      }
      examined += listing.length;
      const named = listing.filter((name) => nameFits(name, args)).map((name) => below(look.path, name));
      for (const paths of inBatches(named, () => 1, PATHS_A_TRIP)) {
        if (files.length >= limit) break;
        const [stats] = await ask(host, statsOf(paths));
        const candidates = [...stats].filter(([, stat]) => fits(stat, Number(now)));
        const fitting =
          args.contains === undefined || args.file_type !== 'file'
            ? candidates
            : await containing(host, candidates, { ...args, contains: args.contains }, (problem) =>
                skip(look.path, problem),
              );
        const matches: [string, Stat][] = fitting.slice(0, limit - files.length);
        const summed = args.get_checksum
          ? matches.filter(([, stat]) => stat.kind === 'file').map(([path]) => path)
          : [];
        const [sums] = summed.length > 0 ? await ask(host, checksumsOf(summed, args.checksum_algorithm)) : [];
        for (const [path, stat] of matches) {
          files.push({
            ...statValues(normalise(path), stat, { gr_name: stat.group ?? '', pw_name: stat.owner ?? '' }),
            checksum: sums?.get(path),
          });
        }
      }
    }
    const ended = whole ? 'All paths examined' : MATCHED.findIncomplete;
    const msg = files.length >= limit ? 'Limit of matches reached' : ended;
    return done({ data: { files, changed: false, msg, matched: files.length, examined, skipped_paths: skipped } });
  },
});

/** The entries below a folder: its own files, its own folders, and then what is in those. */
function namesBelow(
  place: Place,
  { recurse, depth, follow }: Given,
): Question<{ listing: string[]; errors: string[] }> {
  // Ansible counts one level more than `depth` as examined.
  const deepest = recurse ? depth && depth + 1 : 1;
  // A folder is printed twice.
  return findBelow(place, follow, sh`${deepest ? ['-maxdepth', deepest] : []} -print0 -type d -print0`, (answers) => {
    const byFolder = new Map<string, { files: string[]; folders: string[] }>();
    for (let path = answers.field(); path !== ''; path = answers.field()) {
      const [name, siblings] = [path.slice(2), byFolder.get(dirname(path)) ?? { files: [], folders: [] }];
      byFolder.set(dirname(path), siblings);
      if (siblings.files.at(-1) === name) siblings.folders.push(...siblings.files.splice(-1));
      else siblings.files.push(name);
    }
    return [...byFolder.values()].flatMap(({ files, folders }) => [...files, ...folders]);
  });
}

function nameFits(path: string, { depth, hidden, patterns, excludes, use_regex }: Given): boolean {
  if (depth && path.split('/').length > depth) return false;
  const name = basename(path);
  const matches = (pattern: string): boolean =>
    use_regex ? Boolean(compileRegex(pattern).match(name)) : fnmatch(name, pattern);
  return (hidden || !name.startsWith('.')) && (!patterns?.length || patterns.some(matches)) && !excludes?.some(matches);
}

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const BYTES = { b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };

/** `2w` means at least that much, and `-2w` at most. */
function bound(option: string, text: string | undefined, units: Record<string, number>): (amount: number) => boolean {
  if (text === undefined) return () => true;
  const [, digits, unit] = /^(-?\d+)([a-z])?$/.exec(text.toLowerCase()) ?? [];
  const limit = Number(digits) * (unit === undefined ? 1 : (units[unit] ?? Number.NaN));
  if (Number.isNaN(limit)) {
    throw new ModuleFailure(
      `failed to process ${option} "${text}": give a whole number and one of ${Object.keys(units).join(', ')}`,
    );
  }
  return (amount) => (limit >= 0 ? amount >= limit : amount <= -limit);
}

function statFilter(args: Given): (stat: Stat, now: number) => boolean {
  const [ageFits, sizeFits] = [bound('age', args.age, SECONDS), bound('size', args.size, BYTES)];
  if (args.mode !== undefined && typeof args.mode !== 'string') {
    throw new ModuleFailure(`argument 'mode' must be quoted: it was read as ${str(args.mode)}`);
  }
  const mode = args.mode ? parseMode(args.mode)(0, false, 0) : undefined;
  return (stat, now) =>
    (args.file_type === 'any' || args.file_type === stat.kind) &&
    ageFits(now - Math.floor(stat[args.age_stamp].seconds)) &&
    (stat.kind !== 'file' || sizeFits(stat.size)) &&
    (mode === undefined || (args.exact_mode ? stat.mode === mode : (stat.mode & mode) !== 0));
}
