import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import type { DataFile } from '../../project/files.ts';
import { findInProject, searchCandidates } from '../../project/search.ts';
import { isVault } from '../../project/vault.ts';
import type { RunOptions } from '../../transport/types.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { ControllerFailure, ModuleFailure, type TaskContext } from '../types.ts';

/** What a file is to hold. */
export type Content =
  | { from: 'memory'; size: number; bytes: Buffer; vaulted?: boolean }
  /** A file on the controller, which is read only while it is sent. */
  | { from: 'controller'; size: number; file: DataFile }
  /** A file on the host. */
  | { from: 'host'; size: number; path: string; sha1: string };

/** Files up to this size are read whole. Larger ones are streamed. */
export const SMALL_FILE_BYTES = 256 * 1024;

/** Enough to tell a Vault file by. */
const HEADER_BYTES = 64;

export function inMemory(bytes: Buffer, vaulted = false): Content & { from: 'memory' } {
  return { from: 'memory', size: bytes.length, bytes, vaulted };
}

/** Finds a source on the controller, in Ansible's search order. */
export function findSource(task: TaskContext, subfolder: string, name: string): string {
  const path = findInProject(task.files, task.searchPath, subfolder, name);
  if (path !== undefined) return path;
  const tried = searchCandidates(task.searchPath, subfolder, name).map((candidate) => `\n\t${candidate}`);
  const judged = subfolder === 'templates' && task.settings.ansible.rules.judgesMissingTemplates;
  throw new (judged ? ModuleFailure : ControllerFailure)(
    `${MATCHED.fileMissing(name)}. These paths of the controller were tried:${tried.join('')}`,
  );
}

export function onController(
  task: TaskContext,
  path: string,
  { decrypt = true } = {},
): Exclude<Content, { from: 'host' }> {
  const from = task.position;
  const file = task.files.openData(path, { from });
  if (decrypt && isVault(file.bytes(HEADER_BYTES))) return inMemory(task.files.readBytes(path, { from }), true);
  return { from: 'controller', size: file.size, file };
}

/** The bytes, where they are in memory or are few enough to be read now. */
export function smallBytes(content: Content): Buffer | undefined {
  if (content.from === 'memory') return content.bytes;
  return content.from === 'controller' && content.size <= SMALL_FILE_BYTES ? content.file.bytes() : undefined;
}

/** Lends the content as a script's standard input. What is on the host already needs none. */
export async function withInput<T>(content: Content, use: (stdin: RunOptions['stdin']) => Promise<T>): Promise<T> {
  const bytes = smallBytes(content);
  // The host would first spool a large buffer, to see that it is whole. Whoever takes a stream checks that itself.
  const streamed = bytes && bytes.length > SMALL_FILE_BYTES ? Readable.from([bytes]) : bytes;
  const stdin = streamed ?? (content.from === 'controller' ? content.file.stream() : undefined);
  try {
    return await use(stdin);
  } finally {
    if (stdin instanceof Readable) stdin.destroy();
  }
}

export function digest(algorithm: string, bytes: Buffer): string {
  return createHash(algorithm).update(bytes).digest('hex');
}

async function digestOfStream(algorithm: string, stream: Readable): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest('hex');
}

type Sum = string | Promise<string>;

/** A source is hashed once for all hosts. */
const hashed = new Map<string, { version: string; sha1?: Sum; md5?: Sum }>();

export function sha1Of(content: Content): Sum {
  return content.from === 'host' ? content.sha1 : digestOf('sha1', content);
}

export function digestOf(algorithm: 'sha1' | 'md5', content: Exclude<Content, { from: 'host' }>): Sum {
  if (content.from === 'memory') return digest(algorithm, content.bytes);
  const { file } = content;
  let known = hashed.get(file.path);
  if (known?.version !== file.digest) hashed.set(file.path, (known = { version: file.digest }));
  if (known[algorithm]) return known[algorithm];
  const bytes = smallBytes(content);
  return (known[algorithm] = bytes ? digest(algorithm, bytes) : digestOfStream(algorithm, file.stream()));
}
