import { isUtf8 } from 'node:buffer';
import type { Position } from '../../shared/position.ts';
import { requireUtf8, textOfFile } from '../config/text.ts';
import { InputError, type Warn } from '../values/errors.ts';
import { loadJsonOrYaml, trustJson } from '../values/json-load.ts';
import { Dict, TemplateText, type Value, VaultText } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { mayNamePassword } from '../values/secret-names.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { describeDuplicate } from '../values/yaml/builder.ts';
import type { DuplicateKey, YamlOptions } from '../values/yaml-load.ts';
import type { Decoder, ProjectFiles, SourceFile } from './files.ts';
import { readProject } from './reader.ts';
import { decrypt, isVault, VaultLocked, type VaultSecret } from './vault.ts';

export interface ProjectOptions {
  vault: readonly VaultSecret[];
  /** The `vault_id_match` setting. */
  vaultIdMatch?: boolean;
  /** The `duplicate_dict_key` setting. */
  duplicateKeys?: 'warn' | 'error' | 'ignore';
  unsafeIsText?: YamlOptions['unsafeIsText'];
  warn: Warn;
  /** Each path that is read, and again if it has changed. */
  onSource?(source: SourceFile): void;
  /** Vault passwords, and what they decrypt. */
  onSecret?(text: string): void;
  /** Is told that something which was read holds what no password opens. */
  onLocked?(): void;
  /** What was parsed from a text that may hold a password in the clear. */
  onLoaded?(value: Value, file: string): void;
}

export function openProject(options: ProjectOptions): ProjectFiles {
  for (const { password } of options.vault) options.onSecret?.(password);
  return readProject(new Project(options), options.onSource);
}

class Project implements Decoder {
  private readonly encrypted = new Set<string>();
  /** A run may write a file and read it again, so a cached value counts only while the bytes are the same. */
  private readonly parsed = new Map<string, { bytes: Buffer; value: Value }>();
  private readonly texts = new Map<string, string | string[]>();
  /** Inline Vault values by their ciphertext. */
  private readonly values = new Map<string, string>();
  /** Undefined once they have been taken: later ones are warnings. */
  private duplicates: DuplicateKey[] | undefined = [];
  readonly unsafeTexts = new Map<string, Position>();

  constructor(private readonly options: ProjectOptions) {}

  plain(path: string, bytes: Buffer, from: Position | undefined): Buffer {
    if (!isVault(bytes)) return bytes;
    const plain = this.decryptFile(path, bytes, from);
    if (isUtf8(plain)) this.options.onSecret?.(plain.toString());
    return plain;
  }

  text(path: string, bytes: Buffer, from: Position | undefined): string {
    return this.decode(path, this.plain(path, bytes, from));
  }

  yaml(path: string, bytes: Buffer, from: Position | undefined): Value {
    const cached = this.parsed.get(path);
    if (cached?.bytes.equals(bytes)) return cached.value;
    const encrypted = isVault(bytes);
    const text = requireUtf8(this.decode(path, encrypted ? this.decryptFile(path, bytes, from) : bytes), path);
    const value = encrypted ? this.loadEncrypted(text, path) : this.load(text, path);
    this.parsed.set(path, { bytes, value });
    return value;
  }

  parseYaml(text: string, name: string): Value {
    return this.load(text, name);
  }

  adoptJson(value: Value, name: string): Value {
    return trustJson(value, this.yamlOptions(name));
  }

  keepSecret(value: Value): void {
    this.keepScalarsSecret(value, new Set());
  }

  sourceLine({ file, line }: Position): string | undefined {
    const text = this.texts.get(file);
    const lines = typeof text === 'string' ? text.split(/\r\n?|\n/) : text;
    if (lines) this.texts.set(file, lines);
    return lines?.[line - 1];
  }

  isEncrypted(path: string): boolean {
    return this.encrypted.has(path);
  }

  get anyEncrypted(): boolean {
    return this.encrypted.size > 0;
  }

  takeDuplicateKeys(): DuplicateKey[] {
    const found = this.duplicates ?? [];
    this.duplicates = undefined;
    return found;
  }

  private decode(path: string, bytes: Buffer): string {
    const text = textOfFile(bytes);
    if (this.encrypted.has(path)) this.texts.delete(path);
    else this.texts.set(path, text);
    return text;
  }

  private decryptFile(path: string, bytes: Buffer, from: Position | undefined): Buffer {
    this.encrypted.add(path);
    return this.decrypt(bytes, from ?? { file: path, line: 1, column: 1 }, `${path}: `);
  }

  private decrypt(data: Buffer | string, position: Position, prefix = ''): Buffer {
    try {
      return decrypt(data, this.options.vault, { matchLabel: this.options.vaultIdMatch });
    } catch (error) {
      if (error instanceof VaultLocked) {
        this.options.onLocked?.();
        throw new VaultLocked(prefix + error.message, error.tried, position);
      }
      if (!(error instanceof InputError)) throw error;
      throw new InputError(prefix + error.message, { position, help: error.help });
    }
  }

  private decryptValue(ciphertext: string, position: Position): string {
    let plain = this.values.get(ciphertext);
    if (plain === undefined) {
      this.values.set(ciphertext, (plain = bytesToText(this.decrypt(ciphertext, position))));
      this.options.onSecret?.(plain);
    }
    return plain;
  }

  /** A host may print a secret before any task has read it. */
  private learnEarly(ciphertext: string, position: Position): void {
    const { onSecret, onLocked, vault } = this.options;
    if (!onLocked && (!onSecret || vault.length === 0)) return;
    try {
      this.decryptValue(ciphertext, position);
    } catch (error) {
      // As in Ansible, a value that is never read needs no password.
      if (!(error instanceof InputError)) throw error;
    }
  }

  private load(text: string, file: string): Value {
    const value = loadJsonOrYaml(text, this.yamlOptions(file));
    if (this.options.onLoaded && mayNamePassword(text)) this.options.onLoaded(value, file);
    return value;
  }

  private yamlOptions(file: string): YamlOptions {
    return {
      file,
      trusted: true,
      unsafeIsText: this.options.unsafeIsText,
      onUnsafeText: (position) => this.unsafeTexts.set(JSON.stringify(position), position),
      decrypt: (ciphertext, position) => this.decryptValue(ciphertext, position),
      onVault: (ciphertext, position) => this.learnEarly(ciphertext, position),
      onDuplicateKey: (duplicate) => this.duplicateKey(duplicate),
    };
  }

  private loadEncrypted(text: string, path: string): Value {
    let value: Value;
    try {
      value = this.load(text, path);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The parser's own message may quote the text.
      const { position, help, exitCode } = error;
      throw new InputError('The decrypted file is not valid YAML.', { position, help, exitCode });
    }
    this.keepSecret(value);
    return value;
  }

  private keepScalarsSecret(value: Value, seen: Set<Value>): void {
    if (seen.has(value) || value === null || typeof value === 'boolean' || value instanceof VaultText) return;
    seen.add(value);
    if (Array.isArray(value) || value instanceof Dict) {
      for (const item of value.values()) this.keepScalarsSecret(item, seen);
    } else this.options.onSecret?.(value instanceof TemplateText ? value.source : str(value));
  }

  private duplicateKey(duplicate: DuplicateKey): void {
    const { duplicateKeys, warn } = this.options;
    const { position } = duplicate;
    if (duplicateKeys === 'ignore') return;
    if (duplicateKeys === 'error') throw new InputError(describeDuplicate(duplicate), { position, exitCode: 4 });
    if (this.duplicates) this.duplicates.push(duplicate);
    else warn(describeDuplicate(duplicate), position);
  }
}
