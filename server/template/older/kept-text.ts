// Before 2.19 the result of a few filters is a kind of text that is never read as a list or dict. A string cannot
// carry such a mark here, so their results are noted in the template that made them, and in one that it gives them to.
import { Dict, type Value } from '../../values/model.ts';
import type { Expression } from '../ast.ts';
import type { Scope } from '../types.ts';

export const TEXT_FILTERS = new Set(['string', 'to_json', 'to_nice_json', 'to_yaml', 'to_nice_yaml']);
const CHOOSING_FILTERS = new Set(['default', 'd', 'ternary', 'mandatory', 'first', 'last']);

/** Of the innermost template that is being rendered. */
let kept: Set<string> | undefined;

export function keep(value: Value): Value {
  if (typeof value === 'string') (kept ??= new Set()).add(value);
  return value;
}

/** Renders a template that knows nothing of what others have kept. With `native`, members of its result stay kept. */
export function keepingApart(native: boolean, render: () => Value): Value {
  const outer = kept;
  kept = undefined;
  let passed: Iterable<string> = [];
  try {
    const result = render();
    if (typeof result === 'string' && isKept(result)) passed = [result];
    else if (native && (Array.isArray(result) || result instanceof Dict)) passed = kept ?? [];
    return result;
  } finally {
    kept = outer;
    for (const text of passed) keep(text);
  }
}

let collecting = false;
const ofItems = new WeakMap<Dict, readonly string[]>();

/** What is kept among a loop's items, where there is any. */
export function collectKept(render: () => Value[]): { items: Value[]; kept?: string[] } {
  [collecting, kept] = [true, undefined];
  try {
    const items = render();
    return kept ? { items, kept: [...kept] } : { items };
  } finally {
    [collecting, kept] = [false, undefined];
  }
}

export function noteKept(itemVars: Dict, texts: readonly string[]): void {
  ofItems.set(itemVars, texts);
}

export function keptAmong(itemVars: Dict): readonly string[] | undefined {
  return ofItems.get(itemVars);
}

/** Those of a loop's kept texts that one item holds, so that storing them with each item does not store them all. */
export function keptWithin(itemVars: Dict): string[] {
  const ofLoop = keptAmong(itemVars);
  if (!ofLoop) return [];
  const texts = new Set<string>();
  const gather = (value: Value): void => {
    if (typeof value === 'string') texts.add(value);
    else if (Array.isArray(value) || value instanceof Dict) for (const member of value.values()) gather(member);
  };
  gather(itemVars);
  return ofLoop.filter((text) => texts.has(text));
}

export function keepThoseOf(name: string, scope: Scope): void {
  for (const text of scope.keptIn?.(name) ?? []) keep(text);
}

export function isKept(text: string): boolean {
  return kept?.has(text) ?? false;
}

export function releaseAll(): void {
  if (!collecting) kept = undefined;
}

/** Whether an expression makes new text, even if it is the same as some that is kept. */
export function makesText(node: Expression): boolean {
  if (node.kind === 'filter') return !TEXT_FILTERS.has(node.call.name) && !CHOOSING_FILTERS.has(node.call.name);
  if (node.kind === 'call') return node.callee.kind === 'attribute' && node.callee.name !== 'get';
  return ['concat', 'arithmetic', 'slice', 'constant'].includes(node.kind);
}
