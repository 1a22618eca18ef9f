import { sublist } from '../template/filters/dicts.ts';
import { itemsOf } from '../template/filters/members.ts';
import { asDict, asText } from '../template/filters/signature.ts';
import { asBoolean } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { Dict, Tuple, type Value } from '../values/model.ts';
import { defineLookup } from './define.ts';

/** Unlike the filter, the lookup takes the list out of the element that it pairs the items with. */
function without(element: Dict, [key = '', ...deeper]: string[]): Dict {
  const copy = element.copy();
  const inner = copy.get(key);
  if (deeper.length === 0) copy.delete(key);
  else if (inner instanceof Dict) copy.set(key, without(inner, deeper));
  return copy;
}

function leadsToDict(value: Value | undefined, [key, ...deeper]: string[]): boolean {
  return value instanceof Dict && (key === undefined || leadsToDict(value.get(key), deeper));
}

function isSkipped(result: Dict): boolean {
  return (result.get('skipped') ?? false) !== false;
}

function elementsOf(source: Value): Value[] {
  if (!(source instanceof Dict)) return itemsOf(source);
  return isSkipped(source) ? [] : source.values();
}

export default defineLookup({ skip_missing: false }, (terms, { options }) => {
  const [source, path, flags = new Dict()] = terms;
  if (source === undefined || path === undefined || terms.length > 3) {
    throw new InputError('it takes a list of dicts, the key of their sublists, and perhaps a dict of flags');
  }
  const keys = asText(path, 'the key').split('.');
  const skipMissing = asBoolean(asDict(flags, 'the third term').get('skip_missing') ?? options.skip_missing) ?? false;
  return elementsOf(source).flatMap((value) => {
    const element = asDict(value, 'each element');
    if (isSkipped(element) || (skipMissing && !leadsToDict(element, keys.slice(0, -1)))) return [];
    const rest = without(element, keys);
    return sublist(element, keys, skipMissing).map((item) => new Tuple([rest, item]));
  });
});
