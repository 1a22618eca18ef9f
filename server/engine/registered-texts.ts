import { Dict, Tuple, type Value } from '../values/model.ts';

/**
 * Under `--diff` a registered result holds whole files, with passwords that nothing else knows of. This leaves them out
 * of an item that is such a result, or a list with some. Any other item is given as it is.
 */
export function withoutFileTexts(item: Value): Value {
  if (!holdsResult(item)) return item;
  if (item instanceof Tuple) return new Tuple(item.items.map(withoutFileTexts));
  if (!(item instanceof Dict)) return (item as Value[]).map(withoutFileTexts);
  return new Dict(
    item.entries().map(([key, value]) => [key, key === 'diff' ? hidden(value) : withoutFileTexts(value)]),
  );
}

function holdsResult(item: Value): boolean {
  if (item instanceof Dict) return item.has('changed');
  return item instanceof Tuple ? item.items.some(holdsResult) : Array.isArray(item) && item.some(holdsResult);
}

function hidden(diff: Value): Value {
  if (Array.isArray(diff)) return diff.map(hidden);
  if (!(diff instanceof Dict)) return diff;
  const isText = (key: Value, value: Value): boolean =>
    (key === 'before' || key === 'after' || key === 'prepared') && typeof value === 'string' && value !== '';
  return new Dict(diff.entries().map(([key, value]) => [key, isText(key, value) ? '(hidden)' : value]));
}
