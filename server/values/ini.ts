import type { Position } from '../../shared/position.ts';
import { InputError } from './errors.ts';

export interface IniEntry {
  /** Null for a key that stands alone. */
  value: string | null;
  line: number;
}

export type IniSection = Map<string, IniEntry>;

export interface IniOptions {
  file: string;
  /** ` ;` starts a comment in the middle of a line too. */
  inlineComments?: boolean;
  caseSensitive?: boolean;
  allowNoValue?: boolean;
  /** The section of the keys that stand before any header. */
  firstSection?: string;
  exitCode?: number;
}

const COMMON = 'DEFAULT';

/**
 * Python's configparser, without interpolation. A line that is indented further continues a value, and every section
 * has the keys of `[DEFAULT]`, which is among the sections too.
 */
export function parseIni(text: string, options: IniOptions): Map<string, IniSection> {
  const common: IniSection = new Map();
  const sections = new Map([[COMMON, common]]);
  let section: IniSection | undefined;
  if (options.firstSection !== undefined) sections.set(options.firstSection, (section = new Map()));
  let last: { entry: IniEntry; indent: number; blankLines: number } | undefined;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*[#;]/.test(line)) continue;
    const content = (options.inlineComments ? line.replace(/\s;.*/s, '') : line).trim();
    const indent = line.search(/\S/);
    const position: Position = { file: options.file, line: index + 1, column: indent + 1 };
    const refuse = (problem: string): InputError => new InputError(problem, { position, exitCode: options.exitCode });
    const header = /^\[(.+)\]/.exec(content)?.[1];
    if (content === '') {
      if (last) last.blankLines++;
    } else if (last && last.entry.value !== null && indent > last.indent) {
      last.entry.value += '\n'.repeat(last.blankLines + 1) + content;
      last.blankLines = 0;
    } else if (header !== undefined) {
      if (header !== COMMON && sections.has(header)) throw refuse(`The section [${header}] appears twice.`);
      sections.set(header, (section = sections.get(header) ?? new Map()));
      last = undefined;
    } else {
      const [, written = '', value] = /^([^=:]*)(?:[=:](.*))?$/s.exec(content) ?? [];
      const key = options.caseSensitive ? written.trim() : written.trim().toLowerCase();
      if (!section) throw refuse('A key stands before any section.');
      if (key === '' || (value === undefined && !options.allowNoValue)) throw refuse('Expected key = value.');
      if (section.has(key)) throw refuse(`${key} is set twice in one section.`);
      last = { entry: { value: value?.trim() ?? null, line: position.line }, indent, blankLines: 0 };
      section.set(key, last.entry);
    }
  }
  return new Map([...sections].map(([name, own]) => [name, new Map([...common, ...own])]));
}

const INTERPOLATION_DEPTH = 10;

/** A key's value, in which `%(name)s` is that of another key and `%%` a percent sign. */
export function interpolated(
  section: IniSection,
  key: string,
  { caseSensitive, help }: { caseSensitive?: boolean; help?: string } = {},
): string | null {
  const expand = (own: string, depth: number): string | null => {
    const value = section.get(own)?.value ?? null;
    if (value === null) return value;
    if (depth > INTERPOLATION_DEPTH) throw new InputError(`the value of "${own}" refers to itself`);
    return value.replace(/%(?:%|\(([^)]+)\)s)?/g, (all, written?: string) => {
      if (all === '%%') return '%';
      const name = caseSensitive ? written : written?.toLowerCase();
      if (name !== undefined && section.has(name)) return expand(name, depth + 1) ?? '';
      throw new InputError(`the value of "${own}" has a % that names no other key`, { help });
    });
  };
  return expand(key, 0);
}
