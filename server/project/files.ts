import type { Position } from '../../shared/position.ts';
import type { Value } from '../values/model.ts';
import type { DuplicateKey } from '../values/yaml-load.ts';

/**
 * The one way in which a run reads the project. It decrypts Vault files, holds files to the size limit, and notes
 * what was read, so that a replay can show the sources as they were and a resume can tell that one has changed.
 * Paths are absolute. A failure is an `InputError` at `from`.
 */
export interface ProjectFiles {
  /** The exact bytes, decrypted unless `decrypt` is false. */
  readBytes(path: string, options?: { from?: Position; decrypt?: boolean }): Buffer;
  /** UTF-8 text without its BOM. Line endings stay as they are. */
  readText(path: string, options?: { from?: Position }): string;
  /** YAML or JSON as Ansible reads it, with positions and `TemplateText`. It is cached: do not change the result. */
  readYaml(path: string, options?: { from?: Position }): Value;
  /** The same for text that the operator wrote elsewhere, such as after `-e`. */
  parseYaml(text: string, name: string): Value;
  /** The same for the parsed output of one of the project's scripts. */
  adoptJson(value: Value, name: string): Value;
  /** Has every scalar in a value masked in all that is stored. */
  keepSecret(value: Value): void;
  /** The text of a line, for an error message; undefined in an encrypted file. */
  sourceLine(position: Position): string | undefined;
  /** Whether a file that has been read is a Vault file. */
  isEncrypted(path: string): boolean;
  /** Whether any is. */
  readonly anyEncrypted: boolean;
  /** The duplicate YAML keys met so far, for the diagnostics. Those met afterwards are warnings. */
  takeDuplicateKeys(): DuplicateKey[];
}

/** A file as it is on disk, so still encrypted if it is a Vault file. */
export interface SourceFile {
  path: string;
  bytes: Buffer;
}
