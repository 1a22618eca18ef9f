import type { Readable } from 'node:stream';
import type { Position } from '../../shared/position.ts';
import type { Value } from '../values/model.ts';
import type { DuplicateKey } from '../values/yaml-load.ts';

/**
 * The one way in which a run reads the project. It decrypts Vault files, holds files to the size limit, and notes
 * what was read, so that a replay can show the sources as they were and a resume can tell that one has changed.
 * Paths are absolute. A failure is an `InputError` at `from`.
 */
export interface ProjectFiles extends ProjectValues {
  /** The exact bytes, decrypted unless `decrypt` is false. */
  readBytes(path: string, options?: { from?: Position; decrypt?: boolean }): Buffer;
  /** Text without its BOM. Line endings, and bytes that are not UTF-8, stay as they are. */
  readText(path: string, options?: { from?: Position }): string;
  /** YAML or JSON as Ansible reads it, with positions and `TemplateText`. It is cached: do not change the result. */
  readYaml(path: string, options?: { from?: Position }): Value;
  /** A file of any size that is only passed on. It is not decrypted, and the run keeps none of its text. */
  openData(path: string, options?: { from?: Position }): DataFile;
  /** What a path leads to. Undefined for whatever cannot be reached, as Python's `os.path.exists` has it. */
  stat(path: string): PathFacts | undefined;
  /** The same where a playbook asks, which it often does before it makes the file. So a resume does not mind. */
  probe(path: string): PathFacts | undefined;
  /** A folder's entries, sorted by name. */
  list(path: string, options?: { from?: Position }): FolderEntry[];
  /** The path with every link resolved. */
  realPath(path: string): string;
  /** The same files, through a view that also tells `note` of each read, even a failed one. */
  watched(note: (read: Read) => void): ProjectFiles;
  /** The digest that a read would note now. It notes nothing, and hashes a file again only if that has changed. */
  digestOf(path: string): string;
}

/** What is known of the project without reading a file. */
export interface ProjectValues {
  /** As `readYaml`, for text that the operator wrote elsewhere, such as after `-e`. */
  parseYaml(text: string, name: string): Value;
  /** As `readYaml`, for the parsed output of one of the project's scripts. */
  adoptJson(value: Value, name: string): Value;
  /** Has every scalar in a value masked in all that is stored. */
  keepSecret(value: Value): void;
  /** The text of a line, for an error message; undefined in an encrypted file. */
  sourceLine(position: Position): string | undefined;
  /** Whether a file that has been read is a Vault file. */
  isEncrypted(path: string): boolean;
  /** Whether any is. */
  readonly anyEncrypted: boolean;
  /** Before 2.19, where a scalar with the tag `!unsafe` has been read that is no text from then on. */
  readonly unsafeTexts: ReadonlyMap<string, Position>;
  /** The duplicate YAML keys met so far, for the diagnostics. Those met afterwards are warnings. */
  takeDuplicateKeys(): DuplicateKey[];
}

/** Makes sense of the bytes that were read from a path. */
export interface Decoder extends ProjectValues {
  /** The bytes themselves, unless they are a Vault file. */
  plain(path: string, bytes: Buffer, from: Position | undefined): Buffer;
  text(path: string, bytes: Buffer, from: Position | undefined): string;
  yaml(path: string, bytes: Buffer, from: Position | undefined): Value;
}

export interface PathFacts {
  kind: 'file' | 'directory' | 'other';
  size: number;
  /** The permission bits. */
  mode: number;
}

export interface FolderEntry {
  name: string;
  /** The text of a link. */
  link: string | undefined;
}

export interface DataFile extends PathFacts {
  path: string;
  digest: string;
  /** Its first bytes; by default all. */
  bytes(atMost?: number): Buffer;
  stream(): Readable;
}

export interface Read {
  path: string;
  /** Of a file's bytes, of a folder's entries, or of there being nothing. */
  digest: string;
}

/** A path as it is on disk, so still encrypted if it is a Vault file. */
export interface SourceFile extends Read {
  /** Missing for a folder, a missing file and a file that is only passed on. */
  bytes?: Buffer;
}
