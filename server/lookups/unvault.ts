import { bytesToText } from '../values/text-bytes.ts';
import { findFile } from './controller/search.ts';
import { defineLookup, termText } from './define.ts';

export default defineLookup({}, (terms, { context }) =>
  terms.map((term) => bytesToText(context.files.readBytes(findFile(context, 'files', termText(term))))),
);
