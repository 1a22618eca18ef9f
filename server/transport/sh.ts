import { randomBytes } from 'node:crypto';

/** Code for a POSIX shell. Text becomes code only through `sh`, which quotes it, or through `raw`. */
class Script {
  readonly #text: string;
  constructor(text: string) {
    this.#text = text;
  }
  toString(): string {
    return this.#text;
  }
}
export type { Script };

/** Takes text for code as it is: a user's shell command, or what has been quoted otherwise. */
export function raw(text: string): Script {
  return new Script(text);
}

/** Quotes one word for a POSIX shell. */
export function quote(word: string): string {
  if (word.includes('\0')) throw new Error('a NUL character cannot be passed to a command');
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A string or a number is one quoted word, and a script is code. */
export type Word = string | number | Script;

/**
 * Builds a script. The words of an array are set apart by spaces. A backslash is the shell's, as in
 * sh`printf '\0'`, except before `${` and a backquote, where JavaScript needs it.
 */
export function sh(code: TemplateStringsArray, ...parts: (Word | readonly Word[])[]): Script {
  let texts = unescaped.get(code);
  if (!texts) unescaped.set(code, (texts = code.raw.map((text) => text.replace(/\\(\$\{|`)/g, '$1'))));
  return new Script(texts.reduce((script, text, index) => script + render(parts[index - 1] ?? []) + text));
}

/** JavaScript hands over the same array each time that it comes to one template. */
const unescaped = new WeakMap<TemplateStringsArray, string[]>();

/** A script, or the result of a condition that left it out. */
export type Step = Script | false | undefined;

/** One script after the other, each on a line of its own. */
export function lines(...steps: readonly (Step | readonly Step[])[]): Script {
  return new Script(steps.flat().filter(Boolean).join('\n'));
}

/** No text that a playbook gives can pass for one of these names. */
const OWN_NAME = `_${randomBytes(4).toString('hex')}_`;
const OWN_NAMES = new RegExp(`${OWN_NAME}[\\da-z]+`, 'g');
let names = 0;

/** For a variable or function. No other part of any script has it. */
export function newName(): Script {
  return new Script(OWN_NAME + (names++).toString(36));
}

/** Equal for scripts that differ only in what `newName` gave them. */
export function withPlainNames(script: Script): string {
  const numbers = new Map<string, number>();
  return String(script).replace(OWN_NAMES, (name) => {
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    return `${OWN_NAME}${numbers.get(name)}`;
  });
}

function render(part: Word | readonly Word[]): string {
  if (part instanceof Script) return part.toString();
  return typeof part === 'object' ? part.map(render).join(' ') : quote(String(part));
}
