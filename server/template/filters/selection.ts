import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { iterate } from '../../values/iterate.ts';
import type { Value } from '../../values/model.ts';
import type { CallContext, Filter, Keywords } from '../types.ts';
import { attributeReader } from './members.ts';
import { asText, binder, VALUE } from './signature.ts';

const bindAttribute = binder({ attribute: VALUE, default: null });

function applying([name = null, ...args]: Value[], keywords: Keywords, context: CallContext): (item: Value) => Value {
  const filter = context.filter(asText(name, 'the name of the filter'));
  return (item) => filter(item, args, keywords, context);
}

function map(input: Value, args: Value[], keywords: Keywords, context: CallContext): Value[] {
  if (!truthy(input)) return [];
  if (args.length > 0) return Array.from(iterate(input), applying(args, keywords, context));
  const bound = bindAttribute(args, keywords);
  return Array.from(iterate(input), attributeReader(bound.attribute, bound.default));
}

function testing([name, ...args]: Value[], keywords: Keywords, context: CallContext): (value: Value) => boolean {
  if (name === undefined) return truthy;
  const test = context.test(asText(name, 'the name of the test'));
  return (value) => test(value, args, keywords, context);
}

function selecting(wanted: boolean, by: 'item' | 'attribute'): Filter {
  return (input, args, keywords, context) => {
    if (!truthy(input)) return [];
    if (by === 'attribute' && args.length === 0) throw new InputError('the name of the attribute is missing');
    const read = attributeReader(by === 'attribute' ? (args[0] ?? null) : null);
    const passes = testing(by === 'attribute' ? args.slice(1) : args, keywords, context);
    return iterate(input).filter((item) => passes(read(item)) === wanted);
  };
}

export const selectionFilters: Record<string, Filter> = {
  map,
  reject: selecting(false, 'item'),
  rejectattr: selecting(false, 'attribute'),
  select: selecting(true, 'item'),
  selectattr: selecting(true, 'attribute'),
};
