import { sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import type { Change } from '../changes.ts';
import { changeAttributes, planAttributes } from '../files/attributes.ts';
import { checksum, type Look, lookAt } from '../files/look.ts';
import { pathChange, pathState } from '../files/path-change.ts';
import { replacement } from '../files/replacement.ts';
import type { Stat } from '../files/stat.ts';
import { type FileArgs, type Wanted, wantedAttributes } from '../files/wanted.ts';
import { needingAccounts, noWork, type Work } from '../files/work.ts';
import { writeFile } from '../files/write.ts';
import { ask } from '../shell/ask.ts';
import { runSteps } from '../shell/steps.ts';
import { expandingWord, pathWord, variable } from '../shell/words.ts';
import { ModuleFailure, type TaskContext, type Tell } from '../types.ts';

/** Lends a private, empty file on the host. */
export async function withTemporaryFile<Result>(
  host: Host,
  use: (path: string) => Promise<Result>,
  folder?: string,
): Promise<Result> {
  const where = folder === undefined ? sh`\${TMPDIR:-/tmp}` : expandingWord(folder);
  const { name, word } = variable();
  const made = await runSteps(host, 'make a temporary file', [
    sh`${name}=${where}`,
    sh`mktemp ${word}/.playhead-XXXXXXXX`,
  ]);
  const path = made.toString().replace(/\n$/, '');
  try {
    return await use(path);
  } finally {
    // Where the host is gone, the error that says so is the one to keep.
    await host.run(sh`rm -f ${pathWord(path)}`).catch(() => undefined);
  }
}

/** The name for a download into a folder. Whatever the server suggests, it stays inside. */
export function downloadName(url: string, disposition: string | undefined, read = (path: string) => path): string {
  const [, quoted, bare] = /(?:^|;)\s*filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/i.exec(disposition ?? '') ?? [];
  const written = url.replace(/^\w+:(\/\/[^/?#]*)?|[?#].*/gs, '');
  const suggested = (quoted?.replace(/\\(["\\])/g, '$1') ?? bare?.trim()) || read(written);
  const name = suggested.slice(suggested.lastIndexOf('/') + 1);
  return /^\.{0,2}$/.test(name) ? 'index.html' : name;
}

export interface Installed {
  changes: readonly Change[];
  path: string;
  stat: Stat | undefined;
  /** SHA-1. */
  before: string | undefined;
  after: string;
  backupFile?: string;
}

/** The work of giving a file whose content is right the attributes that the task asks for. */
export function keeping(
  host: Host,
  task: TaskContext,
  { realPath, target }: Look,
  wanted: Wanted,
): Work<Stat | undefined> {
  const commands = target ? planAttributes(target, wanted).commands : [];
  if (!target || commands.length === 0) return noWork(target);
  return needingAccounts<Stat | undefined>(wanted, task, {
    changes: [pathChange(realPath, pathState(target), pathState(target, { wanted }))],
    predict: () => target,
    apply: () => changeAttributes(host, realPath, commands),
  });
}

export function requireFolder({ path, ancestor }: Look, data?: Record<string, Plain>): void {
  const folder = path.slice(0, path.lastIndexOf('/'));
  if (ancestor && folder && ancestor.path !== folder)
    throw new ModuleFailure(`Destination ${folder} does not exist`, data);
}

/** Puts a download at its destination, with the attributes that the task asks for, unless it is there already. */
export async function install(
  host: Host,
  task: TaskContext,
  args: FileArgs & { dest: string; backup?: boolean },
  { download, name, tell }: { download: string; name: string; tell?: Tell },
): Promise<Installed> {
  const [place, source] = [lookAt(args.dest, { inside: name }), lookAt(download, { literal: true })];
  const [look, wanted, before, fetched, after] = await ask(
    host,
    place,
    wantedAttributes(place, args),
    checksum(place, 'sha1'),
    source,
    checksum(source, 'sha1'),
  );
  if (!fetched.target || after === undefined) throw new ModuleFailure(`The download has vanished from ${download}.`);
  const { path, target } = look;
  if (before === after) {
    const work = keeping(host, task, look, wanted);
    return { changes: work.changes, path, stat: await work.apply(), before, after };
  }
  requireFolder(look);
  const content = { from: 'host', path: download, size: fetched.target.size, sha1: after } as const;
  // As in Ansible, a link is replaced, and what it leads to stays.
  const write = {
    path,
    existing: target,
    content,
    wanted,
    backup: args.backup,
    unsafeWrites: args.unsafe_writes,
  };
  const changes = [replacement(write, after, { sha1: before })];
  const work = needingAccounts<Pick<Installed, 'stat' | 'backupFile'>>(wanted, task, {
    changes,
    predict: () => ({ stat: target }),
    apply: () => writeFile(host, write),
  });
  await tell?.(changes);
  const { stat, backupFile } = await work.apply();
  return { changes, path, before, after, stat, backupFile };
}
