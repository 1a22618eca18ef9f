import { printfFormat } from '../../transport/protocol.ts';
import { newName, quote, raw, type Script, sh } from '../../transport/sh.ts';
import { hasEscapedBytes, textToBytes } from '../../values/text-bytes.ts';
import { ModuleFailure } from '../types.ts';

/** Text as one shell word. It may hold bytes that are not UTF-8. */
export function textWord(text: string): Script {
  if (text.includes('\0')) throw new ModuleFailure('a path cannot hold a NUL character');
  if (!hasEscapedBytes(text)) return raw(quote(text));
  const [, name = '', newlines = ''] = /^(.*?)(\n*)$/s.exec(text) ?? [];
  return raw(`"$(printf '${printfFormat(textToBytes(name))}')"'${newlines}'`);
}

/** A path as one shell word that no program takes for an option. */
export function pathWord(path: string): Script {
  return textWord(path.startsWith('/') ? path : `./${path}`);
}

/** A shell sets these for itself, also where the environment lacks them. */
const SHELLS_OWN =
  /^(BASH\w*|DIRSTACK|EPOCH(REALTIME|SECONDS)|E?UID|FUNCNAME|GROUPS|HISTCMD|HOSTNAME|(HOST|MACH|OS)TYPE|IFS|LINENO|OPT(ERR|IND)|PIPESTATUS|PPID|PS[1-4]|S?RANDOM|SECONDS|SHELLOPTS)$/;

/** The right side of an assignment in which the host expands `~`, `~user` and the `$VARIABLES` of its environment. */
export function expandingWord(text: string): Script {
  const home = /^~[\w.-]*(?:\/|$)/.exec(text)?.[0] ?? '';
  const parts = text.slice(home.length).split(/(\$(?:[A-Za-z_]\w*|\{[A-Za-z_]\w*\}))/);
  const words = parts.map((part, index) => {
    if (index % 2 === 0) return part && textWord(part);
    const name = part.replace(/\W/g, '');
    if (SHELLS_OWN.test(name)) return `"$(printenv ${name} || echo '${part}')"`;
    return `\${${name}-${part.replace(/\W/g, '\\$&')}}`;
  });
  return raw(home + words.join(''));
}

/** A shell variable that no other part of a script uses, unless it is handed this. */
export interface Variable {
  readonly name: Script;
  /** Its value, as one word. */
  readonly word: Script;
}

export function variable(): Variable {
  const name = newName();
  return { name, word: sh`"$${name}"` };
}

/** `path/name`, without doubling a slash. Unlike `join`, it leaves `..` to the host, where links may change its meaning. */
export function below(path: string, name: string): string {
  return name === '' || path.endsWith('/') ? path + name : `${path}/${name}`;
}

const BATCH_CHARACTERS = 60_000;

/** Joins words into as many argument lists as keep each command well below the system's limit. */
export function argumentLists(words: readonly Script[]): Script[] {
  const lists: Script[] = [];
  let list = '';
  for (const word of words) {
    list += list === '' ? word : ` ${word}`;
    if (list.length < BATCH_CHARACTERS) continue;
    lists.push(raw(list));
    list = '';
  }
  return list === '' ? lists : [...lists, raw(list)];
}

/** A hidden name that nobody can guess. It ends like `name`, since some validators go by the extension. */
export function temporaryName(name = ''): string {
  return `.playhead-${crypto.randomUUID().slice(-12)}${/\.\w{1,16}$/.exec(name)?.[0] ?? ''}`;
}
