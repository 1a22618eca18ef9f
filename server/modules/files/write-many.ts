import { basename, dirname } from 'node:path/posix';
import { printfFormat } from '../../transport/protocol.ts';
import { raw, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { keepExtras, restoreLabels } from '../shell/dialects.ts';
import { removeOnExit, runSteps } from '../shell/steps.ts';
import { argumentLists, below, pathWord, temporaryName, textWord, type Variable, variable } from '../shell/words.ts';
import { chmod, chown, fresh, namesOwner, wantedMode } from './attributes.ts';
import { inBatches } from './batches.ts';
import { CommandGroups } from './command-groups.ts';
import { SMALL_FILE_BYTES, smallBytes } from './content.ts';
import type { FileWrite } from './replacement.ts';
import type { Stat } from './stat.ts';
import { keepOwner, writeFile } from './write.ts';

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
  const together = writes.filter((write) => !alone(write));
  for (const batch of inBatches(together, weigh, BATCH_BYTES)) {
    const stage = variable();
    const steps = [...grouped(batch, ({ path }) => dirname(path))].flatMap(([folder, files]) =>
      folderSteps(folder, files, stage, options),
    );
    await runSteps(host, 'write files', [sh`${stage.name}=`, removeOnExit(stage.word), sh`umask 077`, ...steps]);
  }
  for (const write of writes.filter(alone))
    await writeFile(host, { ...write, validate, backup, unsafeWrites, keepTimes: true });
}

/** Builds the files in a private folder beside their places, and moves them out of it. */
function folderSteps(
  folder: string,
  files: readonly FileWrite[],
  stage: Variable,
  { moveSources }: BatchOptions,
): Script[] {
  const staged = ({ path }: FileWrite): Script => sh`${stage.word}/${textWord(basename(path))}`;
  const placed = ({ path }: FileWrite): Script => pathWord(path);
  const oldOf = ({ existing }: FileWrite): Stat | undefined =>
    existing?.kind === 'file' && !moveSources ? existing : undefined;
  const steps = [sh`${stage.name}=${pathWord(below(folder, temporaryName()))}`, sh`mkdir -m 700 ${stage.word}`];
  const moved: Script[] = [];
  const attributes = new CommandGroups();
  for (const file of files) {
    const { content, wanted } = file;
    if (content.from !== 'host') steps.push(printInto(staged(file), smallBytes(content) ?? Buffer.alloc(0)));
    else if (moveSources) moved.push(pathWord(content.path));
    else
      steps.push(
        sh`cat ${pathWord(content.path)} >${staged(file)}; touch -r ${pathWord(content.path)} ${staged(file)}`,
      );
    if (file.existing?.kind === 'link') steps.push(sh`[ ! -d ${placed(file)} ] || rm ${placed(file)}`);
    const mode = wantedMode(oldOf(file) ?? fresh('file', wanted), wanted);
    attributes.add([...(namesOwner(wanted) ? [chown(wanted)] : []), chmod(mode)], staged(file));
  }
  const replacing = files.flatMap((file) => {
    const old = oldOf(file);
    return old ? [{ file, old }] : [];
  });
  const byOwner = grouped(replacing, ({ old }) => JSON.stringify([old.uid, old.gid]));
  return [
    ...steps,
    ...argumentLists(moved).map((list) => sh`mv ${list} ${stage.word}`),
    ...[...byOwner.values()].flatMap((same) =>
      argumentLists(same.map(({ file }) => staged(file))).map((list) => keepOwner(same[0].old, list)),
    ),
    ...argumentLists(replacing.map(({ file }) => placed(file))).map((list) => keepExtras(list, stage.word)),
    ...attributes.steps(),
    ...argumentLists(files.map(staged)).map((list) => sh`mv -f ${list} ${pathWord(folder)}`),
    // A file that is moved keeps the label of the folder that it was made in.
    ...argumentLists(files.filter((file) => !oldOf(file)).map(placed)).map(restoreLabels),
    sh`rmdir ${stage.word}`,
  ];
}

/** The shell's own `printf` may not say why a write failed, so `head` tries again to name the cause. */
function printInto(file: Script, bytes: Buffer): Script {
  return sh`printf '${raw(printfFormat(bytes))}' >${file} || { head -c 65536 /dev/zero >>${file}; exit 1; }`;
}

/** `Map.groupBy` needs Node 21. */
function grouped<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
