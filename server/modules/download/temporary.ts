import type { Host } from '../../transport/types.ts';
import { type FileArgs, planAttributes, wantedAttributes } from '../remote-file/attributes.ts';
import { ask, checksum, lookAt } from '../remote-file/probe.ts';
import { expandingWord, pathWord, runSteps } from '../remote-file/script.ts';
import type { Stat } from '../remote-file/stat.ts';
import { changeAttributes, writeFile } from '../remote-file/write.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';

/** Lends a private, empty file on the host. */
export async function withTemporaryFile<Result>(
  host: Host,
  use: (path: string) => Promise<Result>,
  folder?: string,
): Promise<Result> {
  const where = folder === undefined ? '${TMPDIR:-/tmp}' : expandingWord(folder);
  const made = await runSteps(host, 'make a temporary file', [`_f=${where}`, 'mktemp "$_f/.playhead-XXXXXXXX"']);
  const path = made.toString().replace(/\n$/, '');
  try {
    return await use(path);
  } finally {
    // Where the host is gone, the error that says so is the one to keep.
    await host.run(`rm -f ${pathWord(path)}`).catch(() => undefined);
  }
}

/** The name for a download into a folder. Whatever the server suggests, it stays inside. */
export function downloadName(url: string, disposition: string | undefined): string {
  const suggested = /filename="?([^";]+)/i.exec(disposition ?? '')?.[1] ?? new URL(url).pathname;
  const name = suggested.slice(suggested.lastIndexOf('/') + 1);
  return /^\.{0,2}$/.test(name) ? 'index.html' : name;
}

export interface Installed {
  changed: boolean;
  path: string;
  stat: Stat | undefined;
  /** SHA-1. */
  before: string | undefined;
  after: string | undefined;
  backupFile?: string;
}

/** Puts a download at its destination, with the attributes that the task asks for, unless it is there already. */
export async function install(
  host: Host,
  task: TaskContext,
  args: FileArgs & { dest: string; backup?: boolean },
  { download, name }: { download: string | undefined; name?: string },
): Promise<Installed> {
  const [look, wanted, before, , after] = await ask(
    host,
    lookAt(args.dest, { inside: name }),
    wantedAttributes(args, task),
    checksum('sha1'),
    lookAt(download ?? '', { literal: true }),
    checksum('sha1'),
  );
  const { path, realPath, target } = look;
  if (download !== undefined && before !== after) {
    const folder = path.slice(0, path.lastIndexOf('/'));
    if (look.ancestor && folder && look.ancestor.path !== folder)
      throw new ModuleFailure(`Destination ${folder} does not exist`);
    const content = { from: 'script', script: `cat ${pathWord(download)} >"$_t"` } as const;
    const write = {
      path: realPath,
      existing: target,
      content,
      wanted,
      backup: args.backup,
      unsafeWrites: args.unsafe_writes,
    };
    return { changed: true, path, before, after, ...(await writeFile(host, write)) };
  }
  const commands = target ? planAttributes(target, wanted).commands : [];
  const stat = commands.length > 0 && !task.check ? await changeAttributes(host, realPath, commands) : target;
  return { changed: commands.length > 0, path, stat, before, after };
}
