import { acceptingUndefined, anyValue } from '../template/filters/signature.ts';
import { Undefined } from '../values/undefined.ts';
import { defineLookup, termText } from './define.ts';

export default acceptingUndefined(
  defineLookup({ default: anyValue('') }, (terms, { options, context }) =>
    terms.map((term) => {
      const name = termText(context.templar.resolve(term, context.scope)).trim().replace(/\s.*/s, '');
      if (Object.hasOwn(process.env, name)) return process.env[name] ?? '';
      return options.default instanceof Undefined
        ? new Undefined(`The environment variable '${name}' is not set.`)
        : options.default;
    }),
  ),
);
