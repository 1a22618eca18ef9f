import { str } from '../values/repr.ts';
import { commandOutput } from './controller/shell.ts';
import { defineLookup } from './define.ts';

export default defineLookup({}, (terms, { context }) =>
  terms.map((term) => commandOutput(str(term), context).trimEnd()),
);
