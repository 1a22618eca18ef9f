import { randomUUID } from 'node:crypto';
import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';

export type Facts = Record<string, Plain>;

/** A family of facts: what it must see of the host, and what it makes of that. */
export interface Collector {
  /** Patterns of files to read. One process reads those of all collectors. */
  files?: readonly string[];
  /** Patterns of paths whose existence matters. */
  paths?: readonly string[];
  /** Shell code, by the name under which its output is found. Collectors may share a name, and it runs once. */
  commands?: Readonly<Record<string, string>>;
  facts(seen: Seen): Facts;
}

const FILE_BYTES = 4_000_000;

/** What the host answered. */
export class Seen {
  private readonly files = new Map<string, string>();
  private readonly paths: ReadonlySet<string>;

  constructor(private readonly outputs: ReadonlyMap<string, string>) {
    const parts = this.raw('files').split(/(?:^|\n)==> (\/.*) <==\n/);
    for (let index = 1; index < parts.length; index += 2) this.files.set(parts[index] ?? '', parts[index + 1] ?? '');
    this.paths = new Set(this.output('paths').split('\n'));
  }

  /** Trimmed. Undefined where the file is missing, empty or unreadable. */
  file(path: string): string | undefined {
    return this.files.get(path)?.trim() || undefined;
  }

  /** The first group of the pattern, for each file and path that it matches. */
  names(pattern: RegExp): string[] {
    return [...new Set([...this.files.keys(), ...this.paths].flatMap((path) => pattern.exec(path)?.[1] ?? []))];
  }

  exists(...paths: string[]): boolean {
    return paths.some((path) => this.paths.has(path) || this.files.has(path));
  }

  raw(name: string): string {
    return this.outputs.get(name) ?? '';
  }

  output(name: string): string {
    return this.raw(name).trim();
  }

  /** The outputs that a command has begun with `section "PREFIX…"`. */
  sections(prefix: string): [string, string][] {
    return [...this.outputs].flatMap(([name, text]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), text]] : [],
    );
  }
}

/** Looks at all that the collectors need in one round trip. `preamble` sets variables for their commands. */
export async function probe(host: Host, collectors: readonly Collector[], preamble: string): Promise<Seen> {
  const token = randomUUID();
  const all = (kind: 'files' | 'paths'): string =>
    [...new Set(collectors.flatMap((each) => each[kind] ?? []))].join(' ');
  const commands: Record<string, string> = Object.assign(
    {
      // With two files or more, head names each.
      files: `head -c ${FILE_BYTES} /dev/null /dev/null ${all('files')}`,
      paths: `for path in / ${all('paths')}; do [ -e "$path" ] && echo "$path"; done`,
    },
    ...collectors.map((each) => each.commands),
  );
  const script = [
    `exec 2>/dev/null; section() { printf '${token}%s\\0' "$1"; }; has() { command -v "$1" >/dev/null; }`,
    preamble,
    ...Object.entries(commands).map(([name, code]) => `section ${name}\n${code}`),
  ];
  const { stdout } = await host.run(script.join('\n'), { isolated: true });
  const sections = stdout.toString().split(token).slice(1);
  return new Seen(
    new Map(sections.map((text) => [text.slice(0, text.indexOf('\0')), text.slice(text.indexOf('\0') + 1)])),
  );
}

/** `KEY=value` or `key: value` lines, without the quotes around a value. */
export function fieldsOf(text: string | undefined, separator: '=' | ':'): Map<string, string> {
  const fields = new Map<string, string>();
  for (const line of text?.split('\n') ?? []) {
    const at = line.indexOf(separator);
    const value = line.slice(at + 1).trim();
    if (at > 0) fields.set(line.slice(0, at).trim(), value.replace(/^(["'])(.*)\1$/, '$2'));
  }
  return fields;
}

/** Where administrators' programs are, which a user's PATH often lacks. */
export const SYSTEM_PATH = 'PATH=$PATH:/sbin:/usr/sbin:/usr/local/sbin';
