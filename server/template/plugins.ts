import { didYouMean, InputError, messageOf, UndefinedError } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { shortName } from '../values/plugin-names.ts';
import { Undefined } from '../values/undefined.ts';
import { activity, LimitError, step, tooMuchText } from './budget.ts';
import { asMember, Markup, marked, passedOn } from './filters/markup.ts';
import { defer, Failed, firstUndefined, MISSING_ELSE, Sealed } from './markers.ts';
import { keep, TEXT_FILTERS } from './older/kept-text.ts';
import { filterTakesUndefined } from './older/undefined-arguments.ts';
import type { CallContext, Filter, Keywords, PluginTable, Test } from './types.ts';
import { filtered } from './vault-trail.ts';

type Kind = 'filter' | 'test' | 'lookup';

/** Before 2.19 these say no to an undefined value. */
const KIND_TESTS = new Set('string mapping none number sequence boolean true false integer float sameas'.split(' '));

/** To all others, escaped text is text like any other. */
const HEEDS_MARKUP = /(?:^|\.)(?:e|escaped?|string|d|default|mandatory|pprint|type_debug)$/;

export function findPlugin<Plugin>(kind: Kind, table: PluginTable<Plugin>, name: string): Plugin {
  const plugin = table.find(name);
  if (plugin) return plugin;
  const message = kind === 'lookup' ? `The lookup plugin '${name}' was not found.` : `No ${kind} named '${name}'.`;
  throw new InputError(message, { help: didYouMean(shortName(name), table.names()) });
}

/** Calls a filter or a test. An undefined value that it cannot work on, or its failure, becomes its result. */
export function callPlugin(
  kind: Kind,
  name: string,
  plugin: Filter,
  input: Value,
  args: Value[],
  keywords: Keywords,
  context: CallContext,
): Value {
  if (input instanceof Markup && !HEEDS_MARKUP.test(name))
    return callPlugin(kind, name, plugin, input.text, args, keywords, context);
  if (input instanceof Sealed && plugin.whenSealed !== undefined) return plugin.whenSealed;
  const { lazyTemplates, nativeTemplates } = context.settings.ansible.rules;
  const accepts = plugin.acceptsUndefined ?? plugin.inPython;
  if (input instanceof Undefined && (!accepts || input instanceof Failed)) {
    if (lazyTemplates) return input;
    if (name === 'items' && !(input instanceof Failed)) return [];
    return kind === 'test' && !(input instanceof Failed) && KIND_TESTS.has(name) ? false : input.fail();
  }
  const marker = accepts ? undefined : firstUndefined(args, keywords);
  if (marker && (lazyTemplates || !filterTakesUndefined(name) || kind !== 'filter')) return marker;
  const asksIfDefined =
    input === MISSING_ELSE && plugin.acceptsUndefined && (kind === 'test' || (!lazyTemplates && name !== 'ternary'));
  try {
    const result = filtered(name, input, plugin(asksIfDefined ? new Undefined() : input, args, keywords, context));
    return !nativeTemplates && kind === 'filter' && TEXT_FILTERS.has(name) ? keep(unmarked(result)) : result;
  } catch (error) {
    if (!lazyTemplates) throw pluginFailure(kind, name, error);
    return defer(pluginFailure(kind, name, error));
  }
}

/** To all but filters, tests and sums, escaped text is a plain string. */
export function unmarked(value: Value): Value {
  return value instanceof Markup ? value.text : value;
}

/** A filter as `map` calls it. */
export function guardedFilter(name: string, filter: Filter): Filter {
  // An item that looks like what an earlier one has become is not escaped by that.
  let made: Set<Value> | undefined;
  const guarded: Filter = (given, args, keywords, context) => {
    step();
    const input = made?.has(given) ? given : marked(given);
    const result = passedOn(name, input, callPlugin('filter', name, filter, input, args, keywords, context));
    if (result instanceof Markup && !activity.escaped?.has(result.text)) (made ??= new Set()).add(result.text);
    return result instanceof Failed ? result.fail() : asMember(result);
  };
  guarded.acceptsUndefined = true;
  return guarded;
}

/** A test as `select` calls it. */
export function guardedTest(name: string, test: Test): Test {
  const guarded: Test = (input, args, keywords, context) => {
    step();
    const result = callPlugin('test', name, test, input, args, keywords, context);
    return result instanceof Undefined ? result.fail() : result === true;
  };
  guarded.acceptsUndefined = true;
  return guarded;
}

class PluginError extends InputError {}

/** Names the plugin in an error of its own. One from a template or plugin that it called already says where it is. */
export function pluginFailure(kind: Kind, name: string, error: unknown): InputError {
  if (error instanceof PluginError || error instanceof LimitError || error instanceof UndefinedError) return error;
  if (error instanceof InputError && error.position) return error;
  if (error instanceof RangeError && error.message === 'Invalid string length') return tooMuchText();
  const help = error instanceof InputError ? error.help : undefined;
  return new PluginError(`The ${kind} plugin '${name}' failed: ${messageOf(error)}`, { help });
}
