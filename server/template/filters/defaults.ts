import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { str, typeName } from '../../values/repr.ts';
import { Undefined } from '../../values/undefined.ts';
import { olderTypeName } from '../older/special-attributes.ts';
import type { Filter } from '../types.ts';
import { acceptingUndefined, anyValue, define, VALUE } from './signature.ts';

const orDefault = acceptingUndefined(
  define({ default_value: anyValue(''), boolean: false }, (input, { default_value, boolean }) =>
    input instanceof Undefined || (boolean && !truthy(input)) ? default_value : input,
  ),
);

const mandatory = define({ msg: null }, (input, { msg }) => {
  if (!(input instanceof Undefined)) return input;
  throw new InputError(msg === null ? `Mandatory variable not defined: ${input.message}` : str(msg));
});

const ternary = define({ true_val: VALUE, false_val: VALUE, none_val: null }, (input, branches) => {
  if (input === null && branches.none_val !== null) return branches.none_val;
  return truthy(input) ? branches.true_val : branches.false_val;
});

const typeDebug = define({}, (input, _args, { settings }) => {
  return settings.ansible.rules.nativeTemplates ? typeName(input) : olderTypeName(input);
});

/** The filters that take undefined values. */
export const defaultFilters: Record<string, Filter> = {
  d: orDefault,
  default: orDefault,
  mandatory: acceptingUndefined(mandatory),
  ternary: acceptingUndefined(ternary),
  type_debug: acceptingUndefined(typeDebug),
};
