import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import { findInSearchPath, searchCandidates } from '../../project/search.ts';
import { isVault } from '../../project/vault.ts';
import { messageOf } from '../../values/errors.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';

/** What a file is to hold. */
export type Content =
  | { from: 'memory'; size: number; bytes: Buffer; vaulted?: boolean }
  /** A file on the controller, which is read only while it is sent. */
  | { from: 'controller'; size: number; path: string; version: string }
  /** A file on the host. */
  | { from: 'host'; size: number; path: string; sha1: string };

/** Files up to this size are read whole. Larger ones are streamed. */
export const SMALL_FILE_BYTES = 256 * 1024;

export function inMemory(bytes: Buffer, vaulted = false): Content {
  return { from: 'memory', size: bytes.length, bytes, vaulted };
}

/** Finds a source on the controller, in Ansible's search order. */
export function findSource(task: TaskContext, subfolder: string, name: string): string {
  const path = findInSearchPath(task.searchPath, subfolder, name);
  if (path !== undefined) return path;
  const tried = searchCandidates(task.searchPath, subfolder, name).map((candidate) => `\n\t${candidate}`);
  throw new ModuleFailure(`Could not find or access '${name}' on the controller. Searched in:${tried.join('')}`);
}

/** Only Vault files are read through the project, which would otherwise keep a copy of every key and binary. */
export function onController(path: string, stats: Stats, task: TaskContext, decrypt: boolean): Content {
  if (!stats.isFile()) throw new ModuleFailure(`${path} is not a regular file`);
  if (decrypt && isVault(startOf(path))) return inMemory(task.files.readBytes(path, { from: task.position }), true);
  return { from: 'controller', size: stats.size, path, version: `${stats.ino} ${stats.size} ${stats.ctimeMs}` };
}

function startOf(path: string): Buffer {
  try {
    const descriptor = openSync(path, 'r');
    const start = Buffer.alloc(64);
    const length = readSync(descriptor, start);
    closeSync(descriptor);
    return start.subarray(0, length);
  } catch (error) {
    throw new ModuleFailure(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** The bytes, where they are in memory or are few enough to be read now. */
export function smallBytes(content: Content): Buffer | undefined {
  if (content.from === 'memory') return content.bytes;
  return content.from === 'controller' && content.size <= SMALL_FILE_BYTES ? readFileSync(content.path) : undefined;
}

export function digest(algorithm: string, bytes: Buffer): string {
  return createHash(algorithm).update(bytes).digest('hex');
}

export async function digestOfFile(algorithm: string, path: string): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** A large source is hashed once for all hosts. */
const largeSources = new Map<string, { version: string; sha1: Promise<string> }>();

export function sha1Of(content: Content): string | Promise<string> {
  if (content.from === 'host') return content.sha1;
  if (content.from === 'memory') return digest('sha1', content.bytes);
  const { path, version, size } = content;
  if (size <= SMALL_FILE_BYTES) return digest('sha1', readFileSync(path));
  const known = largeSources.get(path);
  if (known?.version === version) return known.sha1;
  const sha1 = digestOfFile('sha1', path);
  largeSources.set(path, { version, sha1 });
  return sha1;
}
