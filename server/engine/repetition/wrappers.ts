// The one loop and the one retry. Blocks and tasks both go through them, and differ only in what they wait for:
// a block yields its steps to the strategy, and a task yields promises inside its own step.
import { noteKept } from '../../template/older/kept-text.ts';
import { named, passedOn } from '../../template/vault-trail.ts';
import { Dict, type Value } from '../../values/model.ts';

/** The names under which a loop shows its items. */
export interface LoopNames {
  variable: string;
  indexVariable?: string;
  extended: boolean;
  allItems: boolean;
}

export interface LoopPlan {
  items: Value[];
  names: LoopNames;
  /** Before 2.19, the texts among the items that stay text. */
  kept?: string[];
  /** For a block, where `loop_control.label` or `no_log` replaces the items' own. */
  labels?: string[];
}

export type Items = { readonly kind: 'items'; readonly plan: LoopPlan };
export type Attempts = { readonly kind: 'attempts'; readonly attempts: number };
/** The next item or attempt follows, not before `at` (milliseconds since the epoch). */
export type Again = { readonly kind: 'again'; readonly at?: number };
export type Over<Result> = { readonly kind: 'over'; readonly result: Result };

export const AT_ONCE: Again = { kind: 'again' };

export function over<Result>(result: Result): Over<Result> {
  return { kind: 'over', result };
}

export interface Item {
  readonly plan: LoopPlan;
  readonly index: number;
  readonly last: boolean;
  /** In the order in which a registered result holds them. */
  readonly vars: Dict;
}

/** `number` counts from 1. */
export interface Attempt {
  readonly number: number;
  readonly attempts: number;
}

/** One turn of a step. It ends when the next may begin. `Wait` is what it yields, and `Told` what it gets back. */
export type Take<Turn, Result, Wait, Told> = (turn: Turn) => Generator<Wait, Again | Over<Result>, Told>;

/** Takes each item in turn, until one ends the loop with a result. */
export function* looped<Result, Wait, Told>(
  plan: LoopPlan,
  take: Take<Item, Result, Wait, Told>,
): Generator<Wait, Result | undefined, Told> {
  for (let index = 0; index < plan.items.length; index++) {
    const then = yield* take({ plan, index, last: index === plan.items.length - 1, vars: itemVariables(plan, index) });
    if (then.kind === 'over') return then.result;
  }
  return undefined;
}

/** Takes attempts until one is the last. */
export function* retried<Result, Wait, Told>(
  attempts: number,
  take: Take<Attempt, Result, Wait, Told>,
): Generator<Wait, Result, Told> {
  for (let number = 1; ; number++) {
    const then = yield* take({ number, attempts });
    if (then.kind === 'over') return then.result;
  }
}

export function itemVariables({ items, names, kept }: LoopPlan, index: number): Dict {
  const vars = new Dict().set(names.variable, items[index] ?? null).set('ansible_loop_var', names.variable);
  passedOn(items, vars);
  named(vars);
  if (kept) noteKept(vars, kept);
  if (names.indexVariable) vars.set(names.indexVariable, index).set('ansible_index_var', names.indexVariable);
  if (!names.extended) return vars;
  const { length } = items;
  return vars.set(
    'ansible_loop',
    Dict.of({
      index: index + 1,
      index0: index,
      first: index === 0,
      last: index === length - 1,
      length,
      revindex: length - index,
      revindex0: length - index - 1,
      allitems: names.allItems ? items : undefined,
      nextitem: items[index + 1],
      previtem: items[index - 1],
    }),
  );
}
