import { Undefined } from '../values/undefined.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({ default: null }, (terms, { options, context }) =>
  terms.map(termText).map((name) => {
    const value = context.templar.variable(name, context.scope);
    if (value === undefined) return options.default ?? new Undefined(`No variable named '${name}' was found.`);
    // Before 2.19 the default also stands in for a variable that refers to an undefined one.
    return value instanceof Undefined && !context.settings.ansible.rules.lazyTemplates
      ? (options.default ?? value)
      : value;
  }),
);
