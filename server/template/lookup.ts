import { truthy } from '../values/compare.ts';
import { InputError, UndefinedError } from '../values/errors.ts';
import { PyObject, type Value } from '../values/model.ts';
import { repr } from '../values/repr.ts';
import { Undefined, UndefinedUse } from '../values/undefined.ts';
import { beginExcursion, LimitError, offTheClock } from './budget.ts';
import { defined, finish } from './finish.ts';
import { firstUndefined } from './markers.ts';
import { pluginFailure } from './plugins.ts';
import type { CallContext, Keywords, Lookup } from './types.ts';

export interface LookupContext extends CallContext {
  lookup(name: string): Lookup;
  /** Makes a value from outside the template fit to be read by it. */
  adopt(value: Value, name: string): Value;
}

/** `lookup()`, or with `alwaysList` `query()`. */
export class LookupFunction extends PyObject {
  readonly typeName = 'function';
  constructor(private readonly alwaysList: boolean) {
    super();
  }
  repr(): string {
    return `<function ${this.alwaysList ? 'query' : 'lookup'}>`;
  }

  run([name = null, ...terms]: Value[], keywords: Keywords, context: LookupContext): Value {
    if (name instanceof Undefined) return name;
    if (typeof name !== 'string') throw new InputError(`A lookup is named by a string, not by ${repr(name)}.`);
    const lookup = context.lookup(name);
    const { lazyTemplates } = context.settings.ansible.rules;
    const options = new Map(keywords);
    const wantList = this.alwaysList || truthy(keywords.get('wantlist') ?? false);
    for (const own of ['wantlist', 'errors', 'allow_unsafe']) options.delete(own);
    // Before 2.19 an undefined `default` matters only where it is needed.
    const needed = new Map([...options].filter(([key]) => key !== 'default' || lookup.inPython || lazyTemplates));
    const marker = lookup.acceptsUndefined ? undefined : firstUndefined(terms, needed);
    if (marker) return marker;
    beginExcursion();
    let results: Value[];
    try {
      const lazy = lookup.inPython && lazyTemplates;
      const given = lookup.acceptsUndefined || lazy ? terms : terms.map((term) => finish(term, defined));
      results = offTheClock(() => lookup(given, options, context));
    } catch (error) {
      if (error instanceof UndefinedError)
        return error instanceof UndefinedUse ? error.value : new Undefined(error.message);
      const failure = pluginFailure('lookup', name, error);
      const errors = keywords.get('errors');
      if (error instanceof LimitError || (errors !== 'warn' && errors !== 'ignore')) throw failure;
      if (errors === 'warn') context.warn(failure.message, failure.position);
      return wantList ? [] : null;
    }
    context.scope.handled?.(results);
    const values = results.map((result) => context.adopt(result, `lookup('${name}')`));
    if (wantList || values.length === 0) return values;
    if (values.length === 1) return values[0] ?? null;
    return values.every((value) => typeof value === 'string') ? values.join(',') : values;
  }
}
