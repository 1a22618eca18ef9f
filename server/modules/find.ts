import { basename, dirname } from 'node:path/posix';
import type { Host } from '../transport/types.ts';
import { fnmatch } from '../values/fnmatch.ts';
import { compileRegex } from '../values/regex.ts';
import { str } from '../values/repr.ts';
import { defineModule } from './define.ts';
import { splitLines } from './remote-file/edit.ts';
import { codecFor, UTF8 } from './remote-file/encoding.ts';
import { checksumsOf, findBelow, inBatches, readFiles, statsOf } from './remote-file/listing.ts';
import { parseMode } from './remote-file/mode.ts';
import { ask, CHECKSUMS, lookAt, NOTHING, outputOf, type Question } from './remote-file/probe.ts';
import { below } from './remote-file/script.ts';
import type { Stat } from './remote-file/stat.ts';
import { statValues } from './remote-file/stat-values.ts';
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
  checkMode: true,
  async run(args, host, task) {
    const { limit = Number.POSITIVE_INFINITY } = args;
    if (limit <= 0) throw new ModuleFailure(`limit cannot be ${limit}: leave it out to get every match`);
    const fits = statFilter(args);
    const skipped: Record<string, string> = {};
    const files = [];
    let examined = 0;
    for (const root of args.paths) {
      const [look, now, { listing, errors }] = await ask(
        host,
        lookAt(root),
        args.age ? outputOf('date +%s') : NOTHING,
        namesBelow(args),
      );
      const problem = look.target?.kind === 'directory' ? errors : `'${look.path}' is not a directory`;
      if (problem) {
        skipped[look.path] = problem;
        task.warn(`Skipped all or part of '${look.path}': ${problem}`);
      }
      examined += listing.length;
      const named = listing.filter((name) => nameFits(name, args)).map((name) => below(look.path, name));
      for (const paths of inBatches(named, () => 1, PATHS_A_TRIP)) {
        if (files.length >= limit) break;
        const [stats] = await ask(host, statsOf(paths));
        const candidates = [...stats].filter(([, stat]) => fits(stat, Number(now)));
        const matches: [string, Stat][] = (await withContent(host, candidates, args)).slice(0, limit - files.length);
        const summed = args.get_checksum
          ? matches.filter(([, stat]) => stat.kind === 'file').map(([path]) => path)
          : [];
        const [sums] = summed.length > 0 ? await ask(host, checksumsOf(summed, args.checksum_algorithm)) : [];
        for (const [path, stat] of matches) {
          files.push({
            ...statValues(path, stat),
            pw_name: stat.owner ?? '',
            gr_name: stat.group ?? '',
            checksum: sums?.get(path),
          });
        }
      }
    }
    const whole =
      Object.keys(skipped).length === 0 ? 'All paths examined' : 'Not all paths examined, check warnings for details';
    const msg = files.length >= limit ? 'Limit of matches reached' : whole;
    return { data: { files, matched: files.length, examined, msg, skipped_paths: skipped } };
  },
});

/** The entries below the folder last looked at, a folder's own before those of its subfolders. */
function namesBelow({ recurse, depth, follow }: Given): Question<{ listing: string[]; errors: string }> {
  // Ansible counts one level more than `depth` as examined.
  const deepest = recurse ? depth && depth + 1 : 1;
  return findBelow(follow, `${deepest ? `-maxdepth ${deepest} ` : ''}-print0`, (answers) => {
    const byFolder = new Map<string, string[]>([['.', []]]);
    for (let name = answers.field(); name !== ''; name = answers.field()) {
      const siblings = byFolder.get(dirname(name));
      if (siblings) siblings.push(name.slice(2));
      else byFolder.set(dirname(name), [name.slice(2)]);
    }
    return [...byFolder.values()].flat();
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

async function withContent(host: Host, files: [string, Stat][], args: Given): Promise<[string, Stat][]> {
  if (args.contains === undefined || args.file_type !== 'file') return files;
  const pattern = compileRegex(args.contains);
  const codec = args.encoding === undefined ? UTF8 : await codecFor(args.encoding);
  const matching = new Set<string>();
  for await (const [path, bytes] of readFiles(host, files)) {
    if (!bytes) continue;
    const text = codec.decode(bytes).replace(/\r\n?/g, '\n');
    if (args.read_whole_file ? pattern.search(text) : splitLines(text).some((line) => pattern.match(line)))
      matching.add(path);
  }
  return files.filter(([path]) => matching.has(path));
}
