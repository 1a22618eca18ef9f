import { InputError } from '../values/errors.ts';

export interface IniEntry {
  value: string;
  line: number;
}

const BAD_OPTIONS = 5;

/** `ansible.cfg` as Python's configparser reads it, by `section.key`. ` ;` starts a comment, and indented lines go on. */
export function parseConfig(text: string, file: string): Map<string, IniEntry> {
  const entries = new Map<string, IniEntry>();
  const sections = new Set<string>();
  let section: string | undefined;
  let last: { entry: IniEntry; indent: number } | undefined;
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const content = raw.replace(/(?:^|\s);.*/, '').trim();
    if (content === '' || content.startsWith('#')) continue;
    const indent = raw.search(/\S/);
    const refuse = (problem: string): InputError =>
      new InputError(problem, { position: { file, line: index + 1, column: indent + 1 }, exitCode: BAD_OPTIONS });
    if (last && indent > last.indent) {
      last.entry.value = `${last.entry.value}\n${content}`.trim();
      continue;
    }
    const header = /^\[(.+)\]/.exec(content)?.[1];
    if (header !== undefined) {
      if (sections.has(header)) throw refuse(`The section [${header}] appears twice.`);
      sections.add(header);
      [section, last] = [header, undefined];
      continue;
    }
    const separator = content.search(/[=:]/);
    if (section === undefined) throw refuse('A setting stands before any section, such as [defaults].');
    if (separator < 1) throw refuse('Expected key = value.');
    const key = content.slice(0, separator).trim().toLowerCase();
    if (entries.has(`${section}.${key}`)) throw refuse(`${key} is set twice in [${section}].`);
    last = { entry: { value: content.slice(separator + 1).trim(), line: index + 1 }, indent };
    entries.set(`${section}.${key}`, last.entry);
  }
  return entries;
}
