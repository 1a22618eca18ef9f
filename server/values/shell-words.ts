import { InputError } from './errors.ts';

/** Python's `shlex.split`. With `comments`, an unquoted `#` ends the line, even inside a word. */
export function splitWords(text: string, { comments = false }: { comments?: boolean } = {}): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const char = text.charAt(index);
    if (char === '\\' && quote !== "'") {
      if (++index === text.length) throw new InputError('No escaped character');
      const next = text.charAt(index);
      word = (word ?? '') + (quote && next !== '"' && next !== '\\' ? char + next : next);
    } else if (quote) {
      if (char === quote) quote = undefined;
      else word += char;
    } else if (char === '"' || char === "'") {
      quote = char;
      word ??= '';
    } else if (' \t\r\n'.includes(char) || (comments && char === '#')) {
      if (word !== undefined) words.push(word);
      word = undefined;
      if (char === '#') while (index < text.length && text.charAt(index) !== '\n') index++;
    } else {
      word = (word ?? '') + char;
    }
  }
  if (quote) throw new InputError('No closing quotation');
  if (word !== undefined) words.push(word);
  return words;
}
