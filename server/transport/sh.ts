/** Shell text that is already quoted. */
export class Raw {
  constructor(readonly text: string) {}
}

/** Marks text as shell code, so that `sh` leaves it as it is. */
export function raw(text: string): Raw {
  return new Raw(text);
}

/** Quotes one word for a POSIX shell. */
export function quote(word: string): string {
  if (word.includes('\0')) throw new Error('a NUL character cannot be passed to a command');
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

type Part = string | number | Raw | readonly string[];

/** Builds a script in which each interpolated string is one quoted word, and each array is several. */
export function sh(code: TemplateStringsArray, ...parts: Part[]): string {
  return code.reduce((script, text, index) => script + render(parts[index - 1] ?? []) + text);
}

function render(part: Part): string {
  if (part instanceof Raw) return part.text;
  return typeof part === 'object' ? part.map(quote).join(' ') : quote(String(part));
}
