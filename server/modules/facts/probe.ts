import { randomUUID } from 'node:crypto';
import type { AnsibleVersion } from '../../config/versions.ts';
import { lines, raw, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { causeOf } from '../shell/steps.ts';
import { variable } from '../shell/words.ts';
import { has } from '../system/tools.ts';
import { ModuleFailure } from '../types.ts';

export type Facts = Record<string, Plain>;

export type Rules = AnsibleVersion['rules'];

export interface ProbeOptions {
  factPath?: string;
  /** Commands as their words. The first that is a Python is described. */
  pythons?: readonly (readonly string[])[];
  /** For a command that may hang. */
  seconds?: number;
}

export interface Asked extends ProbeOptions {
  /** Begins a further output, under a name that is a shell word. */
  section(name: string | Script): Script;
}

/** A family of facts: what it must see of the host, and what it makes of that. */
export interface Collector {
  /** Patterns of files to read. One process reads those of all collectors. */
  files?: readonly string[];
  /** Patterns of paths whose existence matters. */
  paths?: readonly string[];
  /** Shell code, by the name under which its output is found. Collectors may share a name, and it runs once. */
  commands?(asked: Asked): Readonly<Record<string, Script>>;
  facts(seen: Seen, rules: Rules, warn?: (message: string) => void): Facts;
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

  /** The outputs that a command has begun with `section`, under a name with this prefix. */
  sections(prefix: string): [string, string][] {
    return [...this.outputs].flatMap(([name, text]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), text]] : [],
    );
  }
}

/** Looks at all that the collectors need in one round trip. */
export async function probe(host: Host, collectors: readonly Collector[], options: ProbeOptions = {}): Promise<Seen> {
  const token = randomUUID();
  const [begin, path] = [variable().name, variable()];
  const section: Asked['section'] = (name) => sh`${begin} ${name}`;
  const all = (kind: 'files' | 'paths'): Script[] =>
    [...new Set(collectors.flatMap((each) => each[kind] ?? []))].map(raw);
  const commands: Record<string, Script> = Object.assign(
    {
      // With two files or more, head names each.
      files: sh`head -c ${FILE_BYTES} /dev/null /dev/null ${all('files')}`,
      paths: sh`for ${path.name} in / ${all('paths')}; do [ -e ${path.word} ] && echo ${path.word}; done`,
    },
    ...collectors.map((each) => each.commands?.({ ...options, section })),
  );
  const script = lines(
    sh`exec 2>/dev/null; ${begin}() { printf '%s%s\0' ${token} "$1"; }`,
    // The probes need the standard tools, whatever PATH the task has.
    sh`${has('uname')} && ${has('head')} || PATH=$PATH:/usr/bin:/bin`,
    Object.entries(commands).map(([name, code]) => lines(section(name), code)),
    sh`exit 0`,
  );
  const result = await host.run(script, { isolated: true });
  if (result.rc !== 0) throw new ModuleFailure(`Gathering facts was cut short: ${causeOf(result)}`);
  const { stdout } = result;
  const sections = stdout.toString().split(token).slice(1);
  return new Seen(
    new Map(sections.map((text) => [text.slice(0, text.indexOf('\0')), text.slice(text.indexOf('\0') + 1)])),
  );
}

/** `KEY=value` or `key: value` lines, without the quotes around a value. */
export function fieldsOf(text: string | undefined, separator: '=' | ':' | ' '): Map<string, string> {
  const fields = new Map<string, string>();
  for (const line of text?.split('\n') ?? []) {
    const at = line.indexOf(separator);
    const value = line.slice(at + 1).trim();
    if (at > 0) fields.set(line.slice(0, at).trim(), value.replace(/^(["'])(.*)\1$/, '$2'));
  }
  return fields;
}
