import { truthy } from '../values/compare.ts';
import { PyDateTime } from '../values/dates.ts';
import { InputError } from '../values/errors.ts';
import { formatValue } from '../values/format.ts';
import { Method } from '../values/method.ts';
import { Dict, OMIT, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { lipsum } from './lipsum.ts';
import { LookupFunction } from './lookup.ts';
import { update } from './methods/containers.ts';
import { intArgument, methodTable, textArgument } from './methods/table.ts';
import { Cycler, Namespace } from './objects.ts';
import { Range } from './range.ts';
import { varying } from '../values/variation.ts';
import { ownAttribute } from './access.ts';

const FUNCTIONS = methodTable<null>(
  {
    'range(start, stop?, step?)': (_, start, stop, step) =>
      stop === undefined
        ? new Range(0, intArgument(start), 1)
        : new Range(intArgument(start), intArgument(stop), intArgument(step, 1)),
    'joiner(sep?)'(_, separator = ', ') {
      let calls = 0;
      return new Method('joiner', () => (calls++ === 0 ? '' : separator));
    },
    'lipsum(n?, html?, min?, max?)': (_, count, html = true, fewest, most) =>
      lipsum(intArgument(count, 5), truthy(html), intArgument(fewest, 20), intArgument(most, 100)),
    'now(utc?, fmt?)'(_, utc = false, format = null) {
      const now = PyDateTime.at(varying(Date.now()), { utc: truthy(utc) });
      return truthy(format) ? formatValue(now, textArgument(format)) : now;
    },
    'undef(hint?)': (_, hint = null) =>
      new Undefined(truthy(hint) ? str(hint) : 'Mandatory variable has not been overridden'),
  },
  {
    namespace: (_, args, keywords) => new Namespace(update(new Dict(), args, keywords)),
    cycler(_, args, keywords) {
      if (keywords.size > 0) throw new InputError('cycler() takes no keyword arguments');
      return new Cycler(args);
    },
  },
);

class DictType extends Method {
  override attribute(name: string): Value | undefined {
    return name === 'fromkeys' ? ownAttribute(new Dict(), name) : undefined;
  }
}

/** The names that every template has, unless a variable hides them. */
export const GLOBALS: ReadonlyMap<string, Value> = new Map<string, Value>([
  ...[...FUNCTIONS].map(
    ([name, run]) => [name, new Method(name, (args, keywords) => run(null, args, keywords))] as const,
  ),
  ['dict', new DictType('dict', (args, keywords) => update(new Dict(), args, keywords))],
  ['lookup', new LookupFunction(false)],
  ['query', new LookupFunction(true)],
  ['q', new LookupFunction(true)],
  ['omit', OMIT],
]);
