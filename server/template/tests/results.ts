import { truthy } from '../../values/compare.ts';
import { Dict, type Value } from '../../values/model.ts';
import { asDict, define, simple } from '../filters/signature.ts';
import type { Test } from '../types.ts';

function field(result: Value, name: string): Value | undefined {
  return asDict(result, 'a task result').get(name);
}

function flag(result: Value, name: string): boolean {
  return truthy(field(result, name) ?? false);
}

function hasChanged(result: Value): boolean {
  const items = field(result, 'results');
  if (field(result, 'changed') !== undefined || !Array.isArray(items)) return flag(result, 'changed');
  return items[0] instanceof Dict && items.some((item) => flag(item, 'changed'));
}

function hasTimedOut(result: Value): boolean {
  return flag(result, 'timedout') && flag(field(result, 'timedout') ?? null, 'period');
}

function jobHas(stage: 'started' | 'finished'): Test {
  return define({}, (input, _args, context) => {
    if (field(input, stage) !== undefined) return flag(input, stage);
    context.warn(`The "${stage}" test was given the result of a task that is not async.`);
    return true;
  });
}

const changed = simple(hasChanged);
const failed = simple((result) => flag(result, 'failed'));
const skipped = simple((result) => flag(result, 'skipped'));
const succeeded = simple((result) => !flag(result, 'failed'));

export const resultTests: Record<string, Test> = {
  change: changed,
  changed,
  failed,
  failure: failed,
  finished: jobHas('finished'),
  reachable: simple((result) => !flag(result, 'unreachable')),
  skip: skipped,
  skipped,
  started: jobHas('started'),
  succeeded,
  success: succeeded,
  successful: succeeded,
  timedout: simple(hasTimedOut),
  unreachable: simple((result) => flag(result, 'unreachable')),
};
