/** A line of a `.list` file, which may be commented out. */
interface Source {
  enabled: boolean;
  /** With single spaces. */
  source: string;
  comment: string;
}

export function parseSource(line: string): Source | undefined {
  const [, hash, source, comment = ''] = /^\s*(#?)\s*(deb(?:-src)?\s[^#]+)(?:#(.*))?$/s.exec(line) ?? [];
  return source ? { enabled: !hash, source: source.trim().split(/\s+/).join(' '), comment: comment.trim() } : undefined;
}

/** Ansible's name for a source's file, without the ending: the words of its address, less scheme and credentials. */
export function suggestedName(source: string): string {
  const address = source.replace(/\[[^\]]+\]/g, '').split(/\s+/)[1] ?? '';
  const words = address
    .replace(/^.*:\/\//, '')
    .replace(/^.*@/, '')
    .match(/[A-Za-z0-9]+/g);
  return words?.join('_') ?? 'source';
}

/** The new text of each file that must change for a source to be there or not. `home` is the file for a new one. */
export function editSources(
  files: ReadonlyMap<string, string>,
  source: string,
  present: boolean,
  home: string,
): Map<string, string> {
  const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
  const textOf = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  const found = [...files].flatMap(([path, text]) =>
    linesOf(text).flatMap((line, at) => {
      const parsed = parseSource(line);
      return parsed?.source === source ? { ...parsed, path, at } : [];
    }),
  );
  const linesAt = (path: string): string[] => linesOf(files.get(path) ?? '');
  const active = found.filter(({ enabled }) => enabled);
  if (!present) {
    const kept = (path: string): string[] =>
      linesAt(path).filter((_line, at) => !active.some((each) => each.path === path && each.at === at));
    return new Map(active.map(({ path }) => [path, textOf(kept(path))]));
  }
  if (active.length > 0) return new Map();
  const [disabled] = found;
  if (!disabled) return new Map([[home, textOf([...linesAt(home), source])]]);
  const { path, at, comment } = disabled;
  return new Map([[path, textOf(linesAt(path).with(at, comment ? `${source} # ${comment}` : source))]]);
}
