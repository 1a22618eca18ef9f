import { equals } from '../../values/compare.ts';
import { fromJson } from '../../values/json.ts';
import { Dict, type Value } from '../../values/model.ts';
import { compileRegex } from '../../values/regex.ts';
import { str } from '../../values/repr.ts';
import { splitWords } from '../../values/shell-words.ts';
import { ModuleFailure } from '../types.ts';

type Test = (found: Value, wanted: string) => boolean;

const same: Test = (found, wanted) => str(found) === wanted || equals(found, parsed(wanted) ?? wanted);
const numbers =
  (holds: (found: number, wanted: number) => boolean): Test =>
  (found, wanted) =>
    holds(Number.parseFloat(str(found)), Number(wanted));

const OPERATORS: readonly [spellings: string[], test: Test][] = [
  [['eq', '=='], same],
  [['neq', 'ne', '!='], (found, wanted) => !same(found, wanted)],
  [['gt', '>'], numbers((found, wanted) => found > wanted)],
  [['ge', '>='], numbers((found, wanted) => found >= wanted)],
  [['lt', '<'], numbers((found, wanted) => found < wanted)],
  [['le', '<='], numbers((found, wanted) => found <= wanted)],
  [['contains'], (found, wanted) => str(found).includes(wanted)],
  [['matches'], (found, wanted) => compileRegex(wanted, { multiline: true }).search(str(found)) !== undefined],
];

export interface Condition {
  written: string;
  holds(outputs: string[]): boolean;
}

/** Reads an entry of `wait_for`, such as `result[0] not contains "down"`, for a task with that many commands. */
export function readCondition(written: string, commands: number, warn: (message: string) => void): Condition {
  const [subject = '', ...words] = splitWords(written);
  const wanted = words.pop();
  const negated = words.includes('not');
  const [operator = '', ...extra] = words.filter((_, at) => at !== words.indexOf('not'));
  const test = OPERATORS.find(([spellings]) => spellings.includes(operator))?.[1];
  const [, index, path = ''] = /^result\[(-?\d+)\]((?:\.[^.[]+|\[[^\]]+\])*)$/.exec(subject) ?? [];
  if (!test || wanted === undefined || index === undefined) {
    const operators = OPERATORS.map(([[name]]) => name).join(', ');
    throw new ModuleFailure(`The condition "${written}" must read: result[N] [not] OPERATOR VALUE (${operators})`);
  }
  if (Number(index) >= commands || Number(index) < -commands)
    throw new ModuleFailure(`The condition "${written}" names a command that is not there`);
  if (extra.length > 0)
    warn(`As in Ansible, only the last word of the value counts in "${written}". Put the value in quotes.`);
  const keys = path.split(/[.[\]]/).filter(Boolean);
  return {
    written,
    holds(outputs) {
      const output = outputs.at(Number(index)) ?? '';
      const found = keys.length === 0 ? output : keys.reduce(member, parsed(output));
      return found !== undefined && test(found, wanted) !== negated;
    },
  };
}

function member(value: Value | undefined, key: string): Value | undefined {
  if (Array.isArray(value)) return value[Number(key)];
  return value instanceof Dict ? value.get(key) : undefined;
}

/** The value of output that is JSON. */
export function parsed(output: string): Value | undefined {
  try {
    return fromJson(output);
  } catch {
    return undefined;
  }
}
