import { compileRegex } from '../../values/regex.ts';

/** A line of configuration, placed by its indentation. */
export interface Line {
  text: string;
  /** With its indentation. */
  written: string;
  /** From the outermost. */
  parents: readonly Line[];
  /** Its text and that of its parents, which is what makes two lines the same. */
  path: string;
}

/** Comments, and what a device prints above its configuration. */
const NOT_CONFIGURATION =
  /^(?:[!#]|\/\*|\*\/|echo\b|Building configuration|Current configuration ?:|Using \d+ out of \d+ bytes)/;

/** `ignored` are Python patterns for the start of lines to leave out. */
export function readOutline(configuration: string, ignored: readonly string[] = []): Line[] {
  const patterns = ignored.map((pattern) => compileRegex(pattern));
  const lines: Line[] = [];
  const open: { line: Line; indent: number }[] = [];
  for (const written of configuration.split(/\r?\n/)) {
    const text = written.trim();
    if (!text || NOT_CONFIGURATION.test(text) || patterns.some((pattern) => pattern.match(text))) continue;
    const indent = written.length - written.trimStart().length;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parents = open.map(({ line }) => line);
    const line = { text, written, parents, path: `${parents.at(-1)?.path ?? ''}\n${text}` };
    lines.push(line);
    open.push({ line, indent });
  }
  return lines;
}

/** The configuration without comments and headings, as two are compared. */
export function comparable(configuration: string, ignored: readonly string[] | undefined): string {
  return readOutline(configuration, ignored)
    .map(({ written }) => `${written.trimEnd()}\n`)
    .join('');
}

/** Takes out the banners, whose text is no configuration. They are keyed like `banner motd`. */
export function splitBanners(configuration: string): { rest: string; banners: Map<string, string> } {
  const banners = new Map<string, string>();
  const rest = configuration
    .replaceAll('\r\n', '\n')
    .replace(/^(banner [\w-]+) (\^C|\S)([^]*?)\2/gm, (_all, name: string, _delimiter, text: string) => {
      banners.set(name, text.replace(/^\s*\n/, '').trimEnd());
      return '';
    });
  return { rest, banners };
}
