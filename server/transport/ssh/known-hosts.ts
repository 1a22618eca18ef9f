import { createHash, createHmac, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { matchesPatterns } from './patterns.ts';

export interface HostKey {
  type: string;
  /** In base64. */
  data: string;
}

export interface KnownKey extends HostKey {
  names: string;
  /** `file:line` */
  place: string;
}

export function hostKeyOf(blob: Buffer): HostKey {
  return { type: blob.toString('latin1', 4, 4 + blob.readUInt32BE(0)), data: blob.toString('base64') };
}

export function fingerprint({ data }: HostKey): string {
  return `SHA256:${createHash('sha256').update(data, 'base64').digest('base64').replace(/=+$/, '')}`;
}

export function hashed(name: string, salt: string): string {
  return `|1|${salt}|${createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64')}`;
}

export function covers({ names }: Pick<KnownKey, 'names'>, name: string): boolean {
  if (names.startsWith('|')) return names === hashed(name, names.split('|')[2] ?? '');
  return matchesPatterns(name, names.toLowerCase().split(','));
}

function versionOf(path: string): string | undefined {
  const status = statSync(path, { throwIfNoEntry: false });
  return status?.isFile() ? `${status.ino} ${status.size} ${status.mtimeMs}` : undefined;
}

function push<T>(index: Map<string, T[]>, key: string, item: T): void {
  if (!index.get(key)?.push(item)) index.set(key, [item]);
}

/**
 * One `known_hosts` file. A hashed name can be found only by hashing again for each line, so the usual question,
 * whether this key is that host's, is answered from an index of keys.
 */
export class KnownHostsFile {
  private readonly byName = new Map<string, KnownKey[]>();
  private readonly byKey = new Map<string, KnownKey[]>();
  private readonly patterned: KnownKey[] = [];
  private readonly hashed: KnownKey[] = [];
  private readonly revoked: KnownKey[] = [];
  private readonly authorities: KnownKey[] = [];
  private endsLine: boolean;
  private lines = 0;
  private version: string | undefined;

  constructor(readonly path: string) {
    this.version = versionOf(path);
    const text = this.version ? readFileSync(path, 'utf8') : '';
    this.endsLine = text === '' || text.endsWith('\n');
    if (text) for (const line of text.trimEnd().split(/\r\n?|\n/)) this.index(line);
  }

  changed(): boolean {
    return this.version !== versionOf(this.path);
  }

  trusts(name: string, key: HostKey): boolean {
    const same = (known: KnownKey): boolean => known.data === key.data;
    if (this.byName.get(name)?.some(same)) return true;
    return this.byKey.get(key.data)?.some((known) => covers(known, name)) ?? false;
  }

  revocation(name: string, key: HostKey): KnownKey | undefined {
    return this.revoked.find((known) => known.data === key.data && covers(known, name));
  }

  hasAuthority(name: string): boolean {
    return this.authorities.some((known) => covers(known, name));
  }

  keysOf(name: string, { withHashed }: { withHashed: boolean }): KnownKey[] {
    const others = withHashed ? [...this.patterned, ...this.hashed] : this.patterned;
    return [...(this.byName.get(name) ?? []), ...others.filter((known) => covers(known, name))];
  }

  /** The key holds for this run even where the file cannot be written, which throws. */
  add(name: string, key: HostKey, hash: boolean): void {
    const line = `${hash ? hashed(name, randomBytes(20).toString('base64')) : name} ${key.type} ${key.data}`;
    this.index(line);
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    appendFileSync(this.path, `${this.endsLine ? '' : '\n'}${line}\n`, { mode: 0o600 });
    this.endsLine = true;
    this.version = versionOf(this.path);
  }

  private index(line: string): void {
    const place = `${this.path}:${++this.lines}`;
    const fields = line.trim().split(/\s+/);
    const marker = fields[0]?.startsWith('@') ? fields.shift() : undefined;
    const [names, type, data] = fields;
    if (!names || !type || !data || names.startsWith('#')) return;
    const known: KnownKey = { names, type, data, place };
    if (marker === '@revoked') this.revoked.push(known);
    if (marker === '@cert-authority') this.authorities.push(known);
    if (marker) return;
    if (names.startsWith('|')) this.hashed.push(known);
    else if (/[*?!]/.test(names)) this.patterned.push(known);
    else {
      for (const name of names.toLowerCase().split(',')) push(this.byName, name, known);
      return;
    }
    push(this.byKey, data, known);
  }
}
