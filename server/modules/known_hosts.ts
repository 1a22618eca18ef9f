import { randomBytes } from 'node:crypto';
import { covers, hashed } from '../transport/ssh/known-hosts.ts';
import { defineModule } from './define.ts';
import { splitLines } from './files/lines.ts';
import { pathInfo } from './files/stat.ts';
import { TextFile } from './files/text-file.ts';
import { decisionOn } from './files/work.ts';
import { ModuleFailure } from './types.ts';

interface Entry {
  /** `@cert-authority`, `@revoked` or nothing. */
  marker: string;
  names: string;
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
  repeatable: true,
  async decide(args, host, task) {
    const name = args.name.toLowerCase();
    if (!args.key && args.state === 'present') throw new ModuleFailure('key is required with state=present');
    const all = args.key ? givenLines(args.key, name) : [];
    const given = all.filter(({ entry }) => covers(entry, name));
    const file = await TextFile.open(host, task, { path: args.path });
    let lines = splitLines(file.text ?? '');
    const entryFor = (line: string): Entry | undefined => {
      const entry = parseEntry(line);
      return entry && covers(entry, name) ? entry : undefined;
    };
    // As `ssh-keygen -R` does, this keeps authorities and revocations.
    if (!args.key) lines = lines.filter((line) => entryFor(line)?.marker !== '');
    for (const { line, entry } of given) {
      const isGiven = (old: Entry | undefined): boolean => given.some((other) => isSameEntry(old, other.entry, args));
      // A host has one key of each type, but any number of authorities and revocations.
      const isRival = (old: Entry | undefined): boolean =>
        entry.marker === '' && old?.marker === '' && old.type === entry.type;
      if (args.state === 'absent') {
        lines = lines.filter((old) => !isRival(entryFor(old)) && !isGiven(entryFor(old)));
      } else if (!lines.some((old) => isSameEntry(entryFor(old), entry, args))) {
        const kept = lines.filter((old) => !isRival(entryFor(old)) || isGiven(entryFor(old)));
        const added = args.hash_host
          ? line.replace(entry.names, () => hashed(name, randomBytes(20).toString('base64')))
          : line;
        lines = [...kept.map((old) => (old.endsWith('\n') ? old : `${old}\n`)), added];
      }
    }
    // The lines for other names, such as those of `ssh-keyscan` for the address, come along with a new key.
    if (args.state === 'present' && !args.hash_host && lines.join('') !== (file.text ?? '')) {
      const others = all.filter((each) => !given.includes(each) && !lines.includes(each.line));
      lines.push(...others.map(({ line }) => line));
    }
    const text = lines.join('');
    const beforeHeader = file.text === undefined ? '/dev/null' : file.path;
    return decisionOn(file.edit(text, { header: file.path, beforeHeader }), ({ stat }) => ({
      registeredDiff: () => ({ ...file.registeredDiff(text, true, file.path), before_header: beforeHeader }),
      data: { ...args, key: args.key ?? null, path: file.path, ...pathInfo(stat) },
    }));
  },
});

function givenLines(key: string, name: string): { line: string; entry: Entry }[] {
  if (/^\S+,\S+$/.test(name)) throw new ModuleFailure('name must be a single host, not a list separated by commas');
  const given = key.split(/\r?\n/).flatMap((line) => {
    const entry = parseEntry(line);
    return entry ? [{ line: `${line.trim()}\n`, entry }] : [];
  });
  if (given.some(({ entry }) => covers(entry, name))) return given;
  throw new ModuleFailure(`No line of the key is for the host ${name}`, { rc: 1 });
}

function parseEntry(line: string): Entry | undefined {
  const [, marker = '', names, type = '', blob = ''] = /^\s*(?:(@\S+)\s+)?([^\s#]\S*)\s+(\S+)\s+(\S+)/.exec(line) ?? [];
  return names === undefined ? undefined : { marker, names, type, blob };
}

/** Both are entries for the host. A hashed name differs each time, so only whether it is hashed counts. */
function isSameEntry(old: Entry | undefined, entry: Entry, args: { state: string; hash_host: boolean }): boolean {
  if (old?.marker !== entry.marker || old.type !== entry.type || old.blob !== entry.blob) return false;
  const hashing = args.hash_host || entry.names.startsWith('|');
  if (args.state === 'present' && entry.marker === '' && old.names.startsWith('|') !== hashing) return false;
  return old.names === entry.names || old.names.startsWith('|') || entry.names.startsWith('|');
}
