import { Undefined } from '../values/undefined.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({ default: null }, (terms, { options, context }) =>
  terms.map(termText).map((name) => {
    const value = context.templar.variable(name, context.scope);
    return value === undefined ? (options.default ?? new Undefined(`No variable named '${name}' was found.`)) : value;
  }),
);
