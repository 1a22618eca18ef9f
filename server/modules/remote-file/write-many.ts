import { basename, dirname } from 'node:path/posix';
import { printfFormat } from '../../transport/protocol.ts';
import type { Host } from '../../transport/types.ts';
import { chmod, chown, fresh, type Wanted, wantedMode } from './attributes.ts';
import { CommandGroups } from './command-groups.ts';
import { type Content, SMALL_FILE_BYTES, smallBytes } from './content.ts';
import { inBatches } from './listing.ts';
import { argumentLists, below, pathWord, removeOnExit, runSteps, temporaryName } from './script.ts';
import type { Stat } from './stat.ts';
import { keepExtras, keepOwner, writeFile } from './write.ts';

export interface FileWrite {
  path: string;
  existing: Stat | undefined;
  content: Content;
  wanted: Wanted;
}

export interface BatchOptions {
  validate?: string;
  backup?: boolean;
  unsafeWrites?: boolean;
  /** Sources on the host are scratch files: they are moved, and so keep their times and hard links. */
  moveSources?: boolean;
}

const BATCH_BYTES = 2 * 1024 * 1024;

/** Replaces many files, each atomically. Small ones share round trips and processes. */
export async function writeFiles(host: Host, writes: readonly FileWrite[], options: BatchOptions): Promise<void> {
  const { validate, backup, unsafeWrites, moveSources } = options;
  const alone = ({ content, existing }: FileWrite): boolean =>
    !moveSources && Boolean(validate || unsafeWrites || (backup && existing) || content.size > SMALL_FILE_BYTES);
  const weigh = ({ path, content }: FileWrite): number =>
    4 * path.length + (content.from === 'host' ? 0 : content.size);
  for (const batch of inBatches(
    writes.filter((write) => !alone(write)),
    weigh,
    BATCH_BYTES,
  )) {
    const byFolder = new Map<string, FileWrite[]>();
    for (const write of batch) {
      const siblings = byFolder.get(dirname(write.path));
      if (siblings) siblings.push(write);
      else byFolder.set(dirname(write.path), [write]);
    }
    const steps = [...byFolder].flatMap(([folder, files]) => folderSteps(folder, files, options));
    await runSteps(host, 'write files', [`_t=`, removeOnExit('"$_t"'), 'umask 077', NAME_THE_CAUSE, ...steps]);
  }
  for (const write of writes.filter(alone)) await writeFile(host, { ...write, validate, backup, unsafeWrites });
}

/** The shell's own `printf` may not say why a write failed. */
const NAME_THE_CAUSE = '_failed() { head -c 65536 /dev/zero >>"$1"; exit 1; }';

/** Builds the files in a private folder beside their places, and moves them out of it. */
function folderSteps(folder: string, files: readonly FileWrite[], { moveSources }: BatchOptions): string[] {
  const staged = ({ path }: FileWrite): string => `"$_t"/${pathWord(basename(path))}`;
  const lists = (words: string[], command: (list: string) => string): string[] => argumentLists(words).map(command);
  const steps = [`_t=${pathWord(below(folder, temporaryName()))}`, 'mkdir -m 700 "$_t"'];
  const moved: string[] = [];
  const owners = new Map<string, { stat: Stat; words: string[] }>();
  const attributes = new CommandGroups();
  const replaced: string[] = [];
  for (const file of files) {
    const { content, wanted } = file;
    const word = staged(file);
    if (content.from !== 'host') {
      steps.push(`printf '${printfFormat(smallBytes(content) ?? Buffer.alloc(0))}' >${word} || _failed ${word}`);
    } else if (moveSources) moved.push(pathWord(content.path));
    else steps.push(`cat ${pathWord(content.path)} >${word}`);

    const old = file.existing?.kind === 'file' && !moveSources ? file.existing : undefined;
    if (old) {
      const same = owners.get(`${old.uid}:${old.gid}`) ?? { stat: old, words: [] };
      owners.set(`${old.uid}:${old.gid}`, same);
      same.words.push(word);
      replaced.push(pathWord(file.path));
    }
    if (file.existing?.kind === 'link') steps.push(`[ ! -d ${pathWord(file.path)} ] || rm ${pathWord(file.path)}`);
    const named = wanted.uid !== undefined || wanted.gid !== undefined;
    attributes.add([...(named ? [chown(wanted)] : []), chmod(wantedMode(old ?? fresh('file', wanted), wanted))], word);
  }
  return [
    ...steps,
    ...lists(moved, (list) => `mv ${list} "$_t"`),
    ...[...owners.values()].flatMap(({ stat, words }) => lists(words, (list) => keepOwner(stat, list))),
    ...lists(replaced, (list) => keepExtras(list, '"$_t"')),
    ...attributes.steps(),
    ...lists(files.map(staged), (list) => `mv -f ${list} ${pathWord(folder)}`),
    'rmdir "$_t"',
  ];
}
