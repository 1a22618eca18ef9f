const compiled = new Map<string, RegExp>();

/** An OpenSSH pattern, in which only `*` and `?` are special. */
export function wildcard(pattern: string): RegExp {
  let regex = compiled.get(pattern);
  if (!regex) {
    const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&');
    regex = new RegExp(`^${escaped.replace(/\*+/g, '.*').replaceAll('?', '.')}$`);
    compiled.set(pattern, regex);
  }
  return regex;
}

/** True where a pattern matches and none that starts with `!` does. */
export function matchesPatterns(name: string, patterns: readonly string[]): boolean {
  let matched = false;
  for (const pattern of patterns) {
    if (!pattern.startsWith('!'))
      matched ||= pattern === name || (/[*?]/.test(pattern) && wildcard(pattern).test(name));
    else if (wildcard(pattern.slice(1)).test(name)) return false;
  }
  return matched;
}
