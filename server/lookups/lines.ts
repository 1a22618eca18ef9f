import { byteLines, commandOutput } from './controller/shell.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({}, (terms, { context }) =>
  terms.flatMap((term) => byteLines(commandOutput(termText(term), context))),
);
