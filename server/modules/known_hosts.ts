import { createHmac, randomBytes } from 'node:crypto';
import { fnmatch } from '../values/fnmatch.ts';
import { defineModule } from './define.ts';
import { splitLines, TextFile } from './remote-file/edit.ts';
import { pathInfo } from './remote-file/stat.ts';
import { ModuleFailure } from './types.ts';

interface Entry {
  /** `@cert-authority`, `@revoked` or nothing. */
  marker: string;
  hosts: string;
  type: string;
  blob: string;
}

export default defineModule({
  options: {
    name: { type: 'str', required: true, aliases: ['host'] },
    key: { type: 'str' },
    path: { type: 'path', default: '~/.ssh/known_hosts' },
    hash_host: { type: 'bool', default: false },
    state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  },
  checkMode: true,
  async run(args, host, task) {
    const name = args.name.toLowerCase();
    if (!args.key && args.state === 'present') throw new ModuleFailure('No key specified when adding a host');
    const given = args.key ? givenLines(args.key, name) : [];
    const file = await TextFile.open(host, task, { path: args.path });
    let lines = splitLines(file.text ?? '');
    const entryFor = (line: string): Entry | undefined => {
      const entry = parseEntry(line);
      return entry && listsHost(entry.hosts, name) ? entry : undefined;
    };
    // As `ssh-keygen -R` does, this keeps authorities and revocations.
    if (!args.key) lines = lines.filter((line) => entryFor(line)?.marker !== '');
    for (const { line, entry } of args.state === 'absent' ? given : []) {
      lines = lines.filter((old) => !isSameKey(entryFor(old), entry) && old !== line);
    }
    for (const { line, entry } of args.state === 'present' ? given : []) {
      if (lines.some((old) => isSameKey(entryFor(old), entry))) continue;
      const isReplaced = (old: Entry | undefined): boolean =>
        entry.marker === '' &&
        old?.marker === '' &&
        old.type === entry.type &&
        !given.some((other) => isSameKey(old, other.entry));
      lines = lines.filter((old) => !isReplaced(entryFor(old))).map((old) => (old.endsWith('\n') ? old : `${old}\n`));
      lines.push(args.hash_host ? line.replace(entry.hosts, () => hashed(name, randomBytes(20))) : line);
    }
    const { changed, diff, stat } = await file.save(lines.join(''));
    return { changed, diff, data: { ...args, key: args.key ?? null, path: file.path, ...pathInfo(stat) } };
  },
});

function givenLines(key: string, name: string): { line: string; entry: Entry }[] {
  if (/^\S+,\S+$/.test(name)) throw new ModuleFailure('name must be a single host, not a list separated by commas');
  const given = key.split(/\r?\n/).flatMap((line) => {
    const entry = parseEntry(line);
    return entry ? [{ line: `${line.trim()}\n`, entry }] : [];
  });
  if (given.some(({ entry }) => listsHost(entry.hosts, name)))
    return given.filter(({ entry }) => listsHost(entry.hosts, name));
  throw new ModuleFailure('Host parameter does not match hashed host field in supplied key');
}

function parseEntry(line: string): Entry | undefined {
  const [, marker = '', hosts, type = '', blob = ''] = /^\s*(?:(@\S+)\s+)?([^\s#]\S*)\s+(\S+)\s+(\S+)/.exec(line) ?? [];
  return hosts === undefined ? undefined : { marker, hosts, type, blob };
}

function isSameKey(old: Entry | undefined, entry: Entry): boolean {
  return old?.marker === entry.marker && old.type === entry.type && old.blob === entry.blob;
}

function hashed(name: string, salt: Buffer): string {
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

function listsHost(hosts: string, name: string): boolean {
  if (hosts.startsWith('|1|')) return hosts === hashed(name, Buffer.from(hosts.split('|')[2] ?? '', 'base64'));
  const matches = (pattern: string): boolean => fnmatch(name, pattern.replaceAll('[', '[[]'));
  const patterns = hosts.toLowerCase().split(',');
  return patterns.some(matches) && !patterns.some((pattern) => pattern.startsWith('!') && matches(pattern.slice(1)));
}
