import { bytesToText } from '../values/text-bytes.ts';
import { findFile } from './controller/search.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({ lstrip: false, rstrip: true }, (terms, { options, context }) =>
  terms.map((term) => {
    const whole = bytesToText(context.files.readBytes(findFile(context, 'files', termText(term))));
    const text = options.lstrip ? whole.trimStart() : whole;
    return options.rstrip ? text.trimEnd() : text;
  }),
);
