import {
  closeSync,
  createReadStream,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { LIMITS } from '../../shared/limits.ts';
import type { Position } from '../../shared/position.ts';
import { InputError, messageOf } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { DuplicateKey } from '../values/yaml-load.ts';
import { Digests, digestOfEntries, entriesOf } from './digests.ts';
import { statOf } from './disk.ts';
import type { DataFile, Decoder, FolderEntry, PathFacts, ProjectFiles, Read, SourceFile } from './files.ts';

type From = { from?: Position };

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Reads the project from disk. `onSource` hears of a path once, and again only if there is more to tell. */
export function readProject(decoder: Decoder, onSource?: (source: SourceFile) => void): ProjectFiles {
  const told = new Map<string, { digest: string; withBytes: boolean }>();
  return new Reader(decoder, new Digests(), (source) => {
    const before = told.get(source.path);
    if (before?.digest === source.digest && (before.withBytes || !source.bytes)) return;
    told.set(source.path, { digest: source.digest, withBytes: source.bytes !== undefined });
    onSource?.(source);
  });
}

class Reader implements ProjectFiles {
  constructor(
    private readonly decoder: Decoder,
    private readonly digests: Digests,
    private readonly record: (source: SourceFile) => void,
    private readonly watchers: readonly ((read: Read) => void)[] = [],
  ) {}

  readBytes(path: string, { from, decrypt = true }: From & { decrypt?: boolean } = {}): Buffer {
    const bytes = this.read(path, from);
    return decrypt ? this.decoder.plain(path, bytes, from) : bytes;
  }

  readText(path: string, { from }: From = {}): string {
    return this.decoder.text(path, this.read(path, from), from);
  }

  readYaml(path: string, { from }: From = {}): Value {
    return this.decoder.yaml(path, this.read(path, from), from);
  }

  openData(path: string, { from }: From = {}): DataFile {
    const stats = this.explained(path, from, () => {
      const found = statSync(path);
      if (!found.isFile()) throw new Error('it is not a regular file');
      return found;
    });
    const digest = this.digests.of(path, stats);
    this.note({ path, digest });
    return {
      ...factsOf(stats),
      path,
      digest,
      bytes: (atMost) =>
        this.explained(path, from, () => (atMost === undefined ? readFileSync(path) : startOf(path, atMost))),
      stream: () => createReadStream(path),
    };
  }

  stat(path: string): PathFacts | undefined {
    const stats = statOf(path);
    this.note({ path, digest: this.digests.of(path, stats) });
    return stats && factsOf(stats);
  }

  probe(path: string): PathFacts | undefined {
    const stats = statOf(path);
    for (const watcher of this.watchers) watcher({ path, digest: this.digests.of(path, stats) });
    return stats && factsOf(stats);
  }

  list(path: string, { from }: From = {}): FolderEntry[] {
    const entries = this.explained(path, from, () => entriesOf(path));
    this.note({ path, digest: digestOfEntries(entries) });
    return entries;
  }

  realPath(path: string): string {
    return this.explained(path, undefined, () => realpathSync(path));
  }

  watched(note: (read: Read) => void): ProjectFiles {
    return new Reader(this.decoder, this.digests, this.record, [...this.watchers, note]);
  }

  digestOf(path: string): string {
    return this.digests.of(path);
  }

  parseYaml(text: string, name: string): Value {
    return this.decoder.parseYaml(text, name);
  }

  adoptJson(value: Value, name: string): Value {
    return this.decoder.adoptJson(value, name);
  }

  keepSecret(value: Value): void {
    this.decoder.keepSecret(value);
  }

  sourceLine(position: Position): string | undefined {
    return this.decoder.sourceLine(position);
  }

  isEncrypted(path: string): boolean {
    return this.decoder.isEncrypted(path);
  }

  get anyEncrypted(): boolean {
    return this.decoder.anyEncrypted;
  }

  get unsafeTexts(): ReadonlyMap<string, Position> {
    return this.decoder.unsafeTexts;
  }

  takeDuplicateKeys(): DuplicateKey[] {
    return this.decoder.takeDuplicateKeys();
  }

  private note(source: SourceFile): void {
    this.record(source);
    for (const watcher of this.watchers) watcher({ path: source.path, digest: source.digest });
  }

  private read(path: string, from: Position | undefined): Buffer {
    const { stats, bytes } = this.explained(path, from, () => {
      const found = statSync(path);
      if (found.size > LIMITS.fileBytes) throw new Error(`it is larger than the limit of ${LIMITS.fileBytes} bytes`);
      if (found.isCharacterDevice() && !/^\/dev\/(?:null|stdin)$/.test(path)) throw new Error('it is a device');
      return { stats: found, bytes: readFileSync(path) };
    });
    const digest = stats.isFile() ? this.digests.ofFile(path, stats, () => bytes) : this.digests.of(path, stats);
    this.note({ path, digest, bytes });
    return bytes;
  }

  private explained<T>(path: string, from: Position | undefined, read: () => T): T {
    try {
      return read();
    } catch (error) {
      this.note({ path, digest: this.digests.of(path) });
      const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
      throw new InputError(`Cannot read ${path}: ${cause}.`, { position: from });
    }
  }
}

function factsOf(stats: Stats): PathFacts {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : 'other';
  return { kind, size: stats.size, mode: stats.mode & 0o7777 };
}

export function startOf(path: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  const descriptor = openSync(path, 'r');
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}
