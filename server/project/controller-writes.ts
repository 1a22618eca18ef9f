import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { chmod, mkdir, realpath, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { InputError, messageOf } from '../values/errors.ts';
import { statOf } from './disk.ts';

// The one way in which a module writes on the controller. What it writes is no source of the run, and is not noted.

export interface Sums {
  sha1: string;
  md5: string;
}

/** A file that a run is about to write, or has written. */
export interface OutputFile extends Sums {
  mode: number;
}

/** Undefined where there is no file. */
export async function outputFileAt(path: string): Promise<OutputFile | undefined> {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  return { ...(await sumsOf(createReadStream(path)).catch(failing('read', path))), mode: stats.mode & 0o7777 };
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/**
 * Has `fill` write a private file beside `path`, which takes its place only once it is whole and `accept` has not
 * thrown. Missing folders are made. It keeps the mode of a file that it replaces, and a link to that file.
 */
export async function writeOnController(
  given: string,
  fill: (file: Writable) => Promise<unknown>,
  { accept, mode = 0o666 & ~process.umask() }: { accept?(sums: Sums): void; mode?: number } = {},
): Promise<OutputFile> {
  const cannotWrite = failing('write', given);
  const path = statOf(given)?.isFile() ? await realpath(given).catch(cannotWrite) : given;
  await mkdir(dirname(path), { recursive: true }).catch(cannotWrite);
  const temporary = join(dirname(path), `.playhead-${randomUUID()}`);
  const file = createWriteStream(temporary, { flags: 'wx', mode: 0o600 });
  const written = finished(file).catch(cannotWrite);
  try {
    await Promise.all([written, fill(file).then(() => file.end())]);
    const sums = await sumsOf(createReadStream(temporary));
    accept?.(sums);
    const kept = (statOf(path)?.mode ?? mode) & 0o7777;
    await chmod(temporary, kept).catch(cannotWrite);
    await rename(temporary, path).catch(cannotWrite);
    return { ...sums, mode: kept };
  } finally {
    file.destroy();
    await written.catch(() => undefined);
    await rm(temporary, { force: true });
  }
}

async function sumsOf(stream: Readable): Promise<Sums> {
  const [sha1, md5] = [createHash('sha1'), createHash('md5')];
  for await (const chunk of stream) for (const hash of [sha1, md5]) hash.update(chunk);
  return { sha1: sha1.digest('hex'), md5: md5.digest('hex') };
}

function failing(verb: string, path: string): (error: unknown) => never {
  return (error) => {
    throw new InputError(`Cannot ${verb} ${path}: ${messageOf(error)}`);
  };
}
