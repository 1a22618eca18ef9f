import { createWriteStream } from 'node:fs';
import { chmod, mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { expandPath } from '../config/paths.ts';
import { statOf } from '../project/disk.ts';
import type { Host } from '../transport/types.ts';
import { messageOf } from '../values/errors.ts';
import { defineModule } from './define.ts';
import { digestOfFile } from './remote-file/content.ts';
import { ask, checksum, lookAt } from './remote-file/probe.ts';
import { pathWord, runSteps, temporaryName } from './remote-file/script.ts';
import { ModuleFailure, type TaskContext } from './types.ts';

export default defineModule({
  options: {
    src: { type: 'path', required: true },
    dest: { type: 'str', required: true },
    flat: { type: 'bool', default: false },
    fail_on_missing: { type: 'bool', default: true },
    validate_checksum: { type: 'bool', default: true },
  },
  checkMode: false,
  async: false,
  async run(args, host, task) {
    const [{ path, target }, remote] = await ask(host, lookAt(args.src), checksum('sha1'));
    if (remote === undefined) {
      const cause = !target ? 'does not exist' : target.kind === 'directory' ? 'is a directory' : 'cannot be read';
      const msg = `the remote file ${cause}, not transferring`;
      if (args.fail_on_missing) throw new ModuleFailure(`${msg}: ${path}`, { file: path });
      return { data: { msg: `${msg}, ignored`, file: path } };
    }
    const dest = destination(path, args, task);
    if (statOf(dest)?.isFile() && (await digestOfFile('sha1', dest)) === remote) {
      return { data: { md5sum: await digestOfFile('md5', dest), file: path, dest, checksum: remote } };
    }
    const sha1 = await download(host, path, dest, args.validate_checksum ? remote : undefined);
    const md5sum = await digestOfFile('md5', dest);
    return {
      changed: true,
      data: { md5sum, file: path, dest, remote_md5sum: null, checksum: sha1, remote_checksum: remote },
    };
  },
});

function destination(source: string, args: { dest: string; flat: boolean }, task: TaskContext): string {
  const base = resolve(task.playbookDir, expandPath(args.dest));
  if (args.flat && !args.dest.endsWith('/')) {
    if (!statOf(base)?.isDirectory()) return base;
    throw new ModuleFailure(`dest ${base} is a directory: end it with a slash to fetch into it`);
  }
  const folder = args.flat ? base : join(base, task.hostName);
  const dest = join(folder, args.flat ? basename(source) : source);
  // The host chooses what `~` and `$VARIABLES` in the source stand for.
  if (dest.startsWith(join(folder, '/')) && dest.startsWith(join(base, '/'))) return dest;
  throw new ModuleFailure(`Detected directory traversal: ${dest} is outside ${folder}`);
}

/** Streams into a private file beside `dest`, which takes its place only once it is whole. */
async function download(host: Host, path: string, dest: string, expected: string | undefined): Promise<string> {
  const cannotWrite = (error: unknown): never => {
    throw new ModuleFailure(`Cannot write ${dest}: ${messageOf(error)}`);
  };
  await mkdir(dirname(dest), { recursive: true }).catch(cannotWrite);
  const temporary = join(dirname(dest), temporaryName());
  const file = createWriteStream(temporary, { flags: 'wx', mode: 0o600 });
  const written = finished(file).catch(cannotWrite);
  try {
    await Promise.all([
      written,
      runSteps(host, `read ${path}`, [`cat ${pathWord(path)}`], { stdoutTo: file }).then(() => file.end()),
    ]);
    const sha1 = await digestOfFile('sha1', temporary);
    if (expected !== undefined && sha1 !== expected) {
      throw new ModuleFailure('checksum mismatch', { file: path, dest, checksum: sha1, remote_checksum: expected });
    }
    await chmod(temporary, statOf(dest)?.mode ?? 0o666 & ~process.umask()).catch(cannotWrite);
    await rename(temporary, dest).catch(cannotWrite);
    return sha1;
  } finally {
    file.destroy();
    await written.catch(() => undefined);
    await rm(temporary, { force: true });
  }
}
