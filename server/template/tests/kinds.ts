import { Bytes } from '../../values/bytes.ts';
import { numeric } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { Dict, Float, isInt, PyObject, type Value } from '../../values/model.ts';
import { wasDecrypted } from '../../values/origin.ts';
import { Undefined } from '../../values/undefined.ts';
import { isText, Markup } from '../filters/markup.ts';
import { isSequence } from '../filters/members.ts';
import { acceptingUndefined, define, simple, VALUE } from '../filters/signature.ts';
import { Range } from '../range.ts';
import type { Test } from '../types.ts';

/** Jinja's `sequence` is whatever has a length and can be indexed, so dicts and strings too. */
function isIndexable(value: Value): boolean {
  return (
    isText(value) || isSequence(value) || value instanceof Dict || value instanceof Bytes || value instanceof Range
  );
}

function namesPlugin(kind: 'filter' | 'test'): Test {
  return define({}, (input, _args, context) => {
    try {
      return typeof input === 'string' && Boolean(context[kind](input));
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  });
}

const nan = simple((input) => input instanceof Float && Number.isNaN(input.value));

export const kindTests: Record<string, Test> = {
  boolean: simple((input) => typeof input === 'boolean'),
  callable: simple((input) => input instanceof PyObject && input.call !== undefined),
  defined: Object.assign(acceptingUndefined(simple((input) => !(input instanceof Undefined))), { whenSealed: true }),
  escaped: simple((input) => input instanceof Markup),
  false: simple((input) => input === false),
  filter: namesPlugin('filter'),
  float: simple((input) => input instanceof Float),
  integer: simple(isInt),
  isnan: nan,
  iterable: simple((input) => isIndexable(input) || (input instanceof PyObject && input.items !== undefined)),
  mapping: simple((input) => input instanceof Dict),
  nan,
  none: simple((input) => input === null),
  number: simple((input) => numeric(input) !== undefined),
  sameas: define({ other: VALUE }, (input, { other }) => input === other),
  sequence: simple(isIndexable),
  string: simple(isText),
  test: namesPlugin('test'),
  true: simple((input) => input === true),
  undefined: Object.assign(acceptingUndefined(simple((input) => input instanceof Undefined)), { whenSealed: false }),
  vault_encrypted: Object.assign(
    simple((input) => typeof input === 'string' && wasDecrypted(input)),
    { whenSealed: true },
  ),
};
