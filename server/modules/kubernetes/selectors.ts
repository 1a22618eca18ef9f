import { InputError } from '../../values/errors.ts';

/** One condition on a label. `=` is `in` with one value, and `!=` is `notin`. */
export interface Requirement {
  key: string;
  operator: 'in' | 'notin' | 'exists' | 'absent' | '<' | '>';
  values: string[];
  /** As it was written. */
  text: string;
}

const KEY = /\s*((?:[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?\/)?[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*/y;
const OPERATOR = /(==|!=|=|<|>|(?:notin|in)(?=[\s(]))\s*/y;
const VALUE = /\s*([\w.*-]*)\s*/y;

/** Reads Kubernetes' selector syntax, with `*` allowed in values. Commas join requirements. */
export function parseSelector(selector: string): Requirement[] {
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const match = pattern.exec(selector);
    if (match) at = pattern.lastIndex;
    return match ? (match[1] ?? '') : undefined;
  };
  const expect = (pattern: RegExp, what: string): string => {
    const found = take(pattern);
    if (found !== undefined) return found;
    throw new InputError(`The label selector "${selector}" needs ${what} at character ${at + 1}.`, {
      help: 'Write key=value, key!=value, key in (a, b), key notin (a, b), key or !key. A value may hold *.',
    });
  };
  const requirement = (): Omit<Requirement, 'text'> => {
    const negated = take(/\s*!/y) !== undefined;
    const key = expect(KEY, 'the name of a label');
    const operator = negated ? undefined : take(OPERATOR);
    if (operator === undefined) return { key, operator: negated ? 'absent' : 'exists', values: [] };
    if (operator === '<' || operator === '>') return { key, operator, values: [expect(/(\d+)\s*/y, 'a number')] };
    if (operator !== 'in' && operator !== 'notin') {
      return { key, operator: operator === '!=' ? 'notin' : 'in', values: [expect(VALUE, 'a value')] };
    }
    expect(/\(/y, '"("');
    const values = [expect(VALUE, 'a value')];
    while (take(/,/y) !== undefined) values.push(expect(VALUE, 'a value'));
    expect(/\)\s*/y, '")"');
    return { key, operator, values };
  };

  const requirements: Requirement[] = [];
  while (selector.trim() !== '' && (requirements.length === 0 || at < selector.length)) {
    if (requirements.length > 0) expect(/,/y, 'an operator, a comma or its end');
    const start = at;
    requirements.push({ ...requirement(), text: selector.slice(start, at).trim() });
  }
  return requirements;
}

export function hasWildcard({ values }: Requirement): boolean {
  return values.some((value) => value.includes('*'));
}

/** What the API server can apply. Of a wildcard it learns only that the label must be there. */
export function serverSelector(requirements: readonly Requirement[]): string {
  return requirements
    .flatMap((each) => (!hasWildcard(each) ? each.text : each.operator === 'in' ? each.key : []))
    .join(',');
}

/** Whether an `in` or `notin` requirement holds for a label's value, or for its absence. */
export function holds({ operator, values }: Requirement, value: string | undefined): boolean {
  const listed = value !== undefined && values.some((pattern) => matchesWildcard(value, pattern));
  return listed === (operator === 'in');
}

function matchesWildcard(value: string, pattern: string): boolean {
  const [head = '', ...parts] = pattern.split('*');
  const tail = parts.pop();
  if (tail === undefined) return value === pattern;
  let at = head.length;
  for (const part of parts) {
    at = value.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return value.startsWith(head) && value.endsWith(tail) && at <= value.length - tail.length;
}

/** Why no object can meet all the requirements, and what may have been meant; undefined where one can. */
export function contradiction(requirements: readonly Requirement[]): { message: string; help: string } | undefined {
  for (const key of new Set(requirements.map((each) => each.key))) {
    const onKey = requirements.filter((each) => each.key === key);
    const sets = onKey.filter(({ operator }) => operator === 'in' || operator === 'notin');
    const wanted = sets.filter(({ operator }) => operator === 'in');
    const candidates = wanted.find((each) => !hasWildcard(each))?.values;
    const needed = onKey.some(({ operator }) => operator !== 'absent' && operator !== 'notin');
    const noValue = candidates?.every((value) => !sets.every((each) => holds(each, value)));
    if (!noValue && !(needed && onKey.some(({ operator }) => operator === 'absent'))) continue;
    const either = [...new Set(wanted.flatMap(({ values }) => values))].join(', ');
    return {
      message: `The label selectors ${onKey.map(({ text }) => `"${text}"`).join(' and ')} can never all hold, so nothing is found.`,
      help: wanted.length > 1 ? `For any of these values write "${key} in (${either})".` : 'Every selector must hold.',
    };
  }
  return undefined;
}
