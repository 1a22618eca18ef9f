import { parseKeyValue } from '../playbook/key-value.ts';
import { asIntegerOrDigits } from '../template/filters/conversions.ts';
import { type Arguments, binder, Parameter, type Signature, wrongType } from '../template/filters/signature.ts';
import type { CallContext, Keywords, Lookup } from '../template/types.ts';
import { asBoolean } from '../values/compare.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import { str } from '../values/repr.ts';

/** Options often come as text, from `name=value` words, so they are read more freely than a filter's arguments. */
function lenient(declared: Signature[string]): Signature[string] {
  if (typeof declared === 'boolean') return new Parameter((value) => asBoolean(value) ?? false, declared);
  if (typeof declared === 'number') return new Parameter(asIntegerOrDigits, declared);
  return typeof declared === 'string' ? new Parameter(str, declared) : declared;
}

export interface Call<Options extends Signature> {
  options: Arguments<Options>;
  context: CallContext;
  /** The options, with these in place of those that the call gave. */
  optionsWith(more: Keywords): Arguments<Options>;
}

/** Makes a lookup from its options and its body. Ansible ignores an unknown option, so here it is only a warning. */
export function defineLookup<Options extends Signature>(
  signature: Options,
  run: (terms: Value[], call: Call<Options>) => Value[],
): Lookup {
  const names = Object.keys(signature);
  const bind = binder(
    Object.fromEntries(Object.entries(signature).map(([name, declared]) => [name, lenient(declared)])),
  );
  return (terms, keywords, context) => {
    // `None` stands for the default.
    const known = new Map([...keywords].filter(([name, value]) => names.includes(name) && value !== null));
    for (const name of keywords.keys()) {
      if (!names.includes(name))
        context.warn(`The lookup has no option "${name}". ${didYouMean(name, names) ?? ''}`.trim());
    }
    const optionsWith = (more: Keywords): Arguments<Options> =>
      bind([], new Map([...known, ...more])) as Arguments<Options>;
    return run(terms, { options: optionsWith(new Map()), context, optionsWith });
  };
}

export function termText(term: Value): string {
  return typeof term === 'string' ? term : wrongType(term, 'each term', 'a string');
}

/** Splits a term such as `port section=db` into its subject and its options. */
export function splitTerm(term: string): { subject: string; words: Map<string, Value> } {
  const parsed = parseKeyValue(term, { freeForm: false, trusted: false });
  const words = new Map(parsed.entries().map(([name, value]) => [str(name), value]));
  const subject = str(words.get('_raw_params') ?? '');
  words.delete('_raw_params');
  return { subject, words };
}

/** An option that is a list may be written as text with commas. */
export function commaList(text: string): string[] {
  return text.split(',').map((part) => part.trim());
}

export function requireTerms(terms: Value[]): Value[] {
  if (terms.length === 0) throw new InputError('it needs at least one term');
  return terms;
}
