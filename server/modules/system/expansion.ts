import { lines, type Script, sh } from '../../transport/sh.ts';
import { expandingWord, textWord, variable } from '../shell/words.ts';

/** Ansible expands `~` and `$VARIABLES` in every word that a module hands to a program. */
export function isExpanded(word: string): boolean {
  return /^~|\$/.test(word);
}

/** The words of a command as the host expands them, for a script that starts with `assignments`. */
export function expandedWords(given: readonly string[]): { assignments: Script; words: Script[] } {
  const assignments: Script[] = [];
  const words = given.map((text) => {
    if (!isExpanded(text)) return textWord(text);
    const { name, word } = variable();
    assignments.push(sh`${name}=${expandingWord(text)}`);
    return word;
  });
  return { assignments: lines(assignments), words };
}
