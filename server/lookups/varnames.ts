import { compileRegex } from '../values/regex.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({}, (terms, { context }) => {
  const names = [...new Set(context.scope.names())];
  return terms
    .map((term) => compileRegex(termText(term)))
    .flatMap((pattern) => names.filter((name) => pattern.search(name)));
});
