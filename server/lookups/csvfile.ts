import { InputError } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { readTableFile } from './controller/table-file.ts';
import { defineLookup, requireTerms, splitTerm, termText } from './define.ts';

const OPTIONS = { file: 'ansible.csv', delimiter: 'TAB', encoding: 'utf-8', col: 1, keycol: 0, default: null };

/** As Python's csv module reads it: only a quote at the start of a field opens one, and empty lines are no rows. */
function* rowsOf(text: string, delimiter: string): Generator<string[]> {
  const separator = `\\u{${delimiter.codePointAt(0)?.toString(16)}}`;
  const fields = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"?)?([^${separator}\\r\\n]*)(${separator}|[\\r\\n]+|$)`, 'guy');
  let row: string[] = [];
  for (const [, quoted, plain = '', end] of text.matchAll(fields)) {
    row.push((quoted?.replaceAll('""', '"') ?? '') + plain);
    if (end === delimiter) continue;
    if (row.length > 1 || quoted !== undefined || plain !== '') yield row;
    row = [];
  }
}

export default defineLookup(OPTIONS, (terms, { optionsWith, context }) => {
  // The options in a term stay in force for those after it.
  let given = new Map<string, Value>();
  return requireTerms(terms).flatMap((term) => {
    const { subject, words } = splitTerm(termText(term));
    if (subject === '') throw new InputError('the key to search for is missing');
    const options = optionsWith((given = new Map([...given, ...words])));
    const delimiter = options.delimiter === 'TAB' ? '\t' : options.delimiter;
    if (Array.from(delimiter).length !== 1) throw new InputError('"delimiter" must be one character, or TAB');
    const cell = (row: string[], column: number): string => {
      const value = row.at(column);
      if (value === undefined) throw new InputError(`a row of ${options.file} has no column ${column}`);
      return value;
    };
    for (const row of rowsOf(readTableFile(context, options), delimiter)) {
      if (cell(row, options.keycol) === subject) return [cell(row, options.col)];
    }
    return options.default ?? [];
  });
});
