import { equals, truthy } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { contains, iterate } from '../values/iterate.ts';
import { Dict, PyObject, Tuple, type Value } from '../values/model.ts';
import { compare } from '../values/order.ts';
import { str, typeName } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { getAttribute, getItem, getSlice } from './access.ts';
import { add, divide, floorDivide, modulo, multiply, negate, positive, power, subtract } from './arithmetic.ts';
import type { Arguments, ArithmeticOperator, Call, ComparisonOperator, Expression, PluginCall } from './ast.ts';
import { activity, checkText } from './budget.ts';
import { asMember, escapeHtml, isText, Markup, marked, passedOn } from './filters/markup.ts';
import type { Evaluate, Frame } from './frame.ts';
import { LookupFunction } from './lookup.ts';
import { Macro } from './macro.ts';
import { defer, firstUndefined, MISSING_ELSE } from './markers.ts';
import { specialAttribute } from './older/special-attributes.ts';
import { methodTakesUndefined } from './older/undefined-arguments.ts';
import { pageOf, Self } from './pages.ts';
import { callPlugin, findPlugin, unmarked } from './plugins.ts';
import type { Source } from './syntax.ts';
import type { Filter, Keywords, TemplatePlugins } from './types.ts';
import { remade } from './vault-trail.ts';

/** Where in a template an expression stands. */
export interface Surroundings {
  readonly source: Source;
  readonly plugins: TemplatePlugins;
  /** Under an `if`, an unknown filter or test is an error only when it is reached. */
  readonly optional: boolean;
  /** Strings that hold `{{ }}` are rendered: everywhere in a condition, or only as the terms of a lookup. */
  readonly embedding: 'nowhere' | 'lookups' | 'here' | 'everywhere';
}

const ARITHMETIC: Readonly<Record<ArithmeticOperator, (left: Value, right: Value) => Value>> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
  '//': floorDivide,
  '%': modulo,
  '**': power,
};

const COMPARISONS: Readonly<Record<ComparisonOperator, (left: Value, right: Value) => boolean>> = {
  '==': same,
  '!=': (left, right) => !same(left, right),
  '<': (left, right) => compare(left, right, '<') < 0,
  '<=': (left, right) => compare(left, right, '<=') <= 0,
  '>': (left, right) => compare(left, right, '>') > 0,
  '>=': (left, right) => compare(left, right, '>=') >= 0,
  in: (left, right) => contains(right, left),
  'not in': (left, right) => !contains(right, left),
};

const CHAINED: readonly Expression['kind'][] = ['filter', 'conditional', 'arithmetic', 'name'];

const NO_KEYWORDS: Keywords = new Map();

function same(left: Value, right: Value): boolean {
  return right instanceof Undefined ? equals(right, left) : equals(left, right);
}

export function compileExpression(node: Expression, around: Surroundings): Evaluate {
  const keepsEmbedding = around.embedding !== 'here' || node.kind === 'list' || node.kind === 'dict';
  const inner: Surroundings = keepsEmbedding ? around : { ...around, embedding: 'lookups' };
  const compile = (child: Expression): Evaluate => compileExpression(child, inner);
  const member = (child: Expression): Evaluate => compileWhole(child, inner);
  switch (node.kind) {
    case 'constant': {
      const { value } = node;
      const embeds = around.embedding === 'here' || around.embedding === 'everywhere';
      if (embeds && typeof value === 'string' && /\{[{%#]/.test(value))
        return (frame) => frame.rendering.embedded(value);
      return () => value;
    }
    case 'name': {
      const { name } = node;
      return name === 'self' ? (frame) => new Self(pageOf(frame)) : (frame) => frame.get(name);
    }
    case 'list': {
      const items = node.items.map(member);
      return (frame) => items.map((item) => item(frame));
    }
    case 'tuple': {
      const items = node.items.map(member);
      return (frame) => new Tuple(items.map((item) => item(frame)));
    }
    case 'dict':
      return dictOf(node.pairs.map(([key, value]) => [compile(key), member(value)]));
    case 'concat':
      return concatenation(node.items.map(compile));
    case 'attribute': {
      const [object, name] = [compile(node.object), node.name];
      if (!name.startsWith('__')) return (frame) => getAttribute(object(frame), name);
      return (frame) => {
        const value = object(frame);
        const special = frame.rendering.settings.ansible.rules.nativeTemplates
          ? undefined
          : specialAttribute(value, name);
        return special ?? getAttribute(value, name);
      };
    }
    case 'item': {
      const [object, key] = [compile(node.object), compile(node.key)];
      return (frame) => getItem(object(frame), key(frame));
    }
    case 'slice': {
      const [object, start, stop, step] = [
        compile(node.object),
        compile(node.start),
        compile(node.stop),
        compile(node.step),
      ];
      return (frame) => getSlice(object(frame), start(frame), stop(frame), step(frame));
    }
    case 'call':
      return compileCall(node, inner);
    case 'conditional':
    case 'filter':
    case 'test': {
      const chain = compileChain(node, inner);
      return (frame) => unmarked(chain(frame));
    }
    case 'not':
    case 'negate':
    case 'positive': {
      const operand = compile(node.operand);
      const apply = { not: (value: Value) => !truthy(value), negate, positive }[node.kind];
      return (frame) => apply(operand(frame));
    }
    case 'and':
    case 'or': {
      const [left, right, decisive] = [compile(node.left), compile(node.right), node.kind === 'or'];
      return (frame) => {
        const value = left(frame);
        return truthy(value) === decisive ? value : right(frame);
      };
    }
    case 'arithmetic': {
      if (node.operator === '+') {
        const sum = compileChain(node, inner);
        return (frame) => unmarked(sum(frame));
      }
      const [left, right, apply] = [compile(node.left), compile(node.right), ARITHMETIC[node.operator]];
      return (frame) => apply(left(frame), right(frame));
    }
    case 'compare':
      return comparison(
        compile(node.first),
        node.rest.map(([operator, operand]) => ({ holds: COMPARISONS[operator], operand: compile(operand) })),
      );
  }
}

/** Filters, sums and the names that a template sets, along which text stays marked as escaped. */
export function compileChain(node: Expression, around: Surroundings): Evaluate {
  if (node.kind === 'name' || node.kind === 'attribute' || node.kind === 'item') {
    const [read, root] = [compileExpression(node, around), rootOf(node)];
    return (frame) => {
      const value = read(frame);
      if (typeof value !== 'string') return value;
      if (node.kind === 'name' && frame.isEscaped(node.name)) return new Markup(value);
      return activity.escaped && (root === undefined || !frame.isPlainData(root)) ? marked(value) : value;
    };
  }
  if (node.kind === 'conditional') {
    const inner: Surroundings = { ...around, optional: true };
    const [condition, whenTrue] = [compileExpression(node.condition, inner), compileChain(node.whenTrue, inner)];
    const whenFalse = compileChain(node.whenFalse ?? { kind: 'constant', value: MISSING_ELSE }, inner);
    return (frame) => (truthy(condition(frame)) ? whenTrue(frame) : whenFalse(frame));
  }
  if (node.kind === 'arithmetic' && node.operator === '+') {
    const [left, right] = [compileChain(node.left, around), compileChain(node.right, around)];
    return (frame) => addMarked(left(frame), right(frame));
  }
  if (node.kind !== 'filter' && node.kind !== 'test') return compileExpression(node, around);
  const [input, apply] = [compileChain(node.input, around), compilePluginCall(node.kind, node.call, around)];
  const { name } = node.call;
  return (frame) => {
    const given = input(frame);
    return passedOn(name, given, apply(given, frame));
  };
}

/** The variable that `a.b[0]` begins with. */
function rootOf(node: Expression): string | undefined {
  if (node.kind === 'attribute' || node.kind === 'item') return rootOf(node.object);
  return node.kind === 'name' ? node.name : undefined;
}

/** A member, or a template that is one expression: whatever reads its value may escape that again. */
export function compileWhole(node: Expression, around: Surroundings): Evaluate {
  if (!CHAINED.includes(node.kind)) return compileExpression(node, around);
  const chain = compileChain(node, around.embedding === 'here' ? { ...around, embedding: 'lookups' } : around);
  return (frame) => asMember(chain(frame));
}

function addMarked(left: Value, right: Value): Value {
  const marked = (left instanceof Markup || right instanceof Markup) && isText(left) && isText(right);
  return marked ? new Markup(str(add(escapeHtml(left), escapeHtml(right)))) : add(unmarked(left), unmarked(right));
}

function dictOf(pairs: [Evaluate, Evaluate][]): Evaluate {
  return (frame) => {
    const dict = new Dict();
    for (const [key, value] of pairs) dict.set(key(frame), value(frame));
    return dict;
  };
}

function concatenation(items: Evaluate[]): Evaluate {
  return (frame) => {
    let text = '';
    for (const item of items) text += str(item(frame));
    checkText(text.length);
    return remade(text);
  };
}

function comparison(
  first: Evaluate,
  rest: { holds(left: Value, right: Value): boolean; operand: Evaluate }[],
): Evaluate {
  return (frame) => {
    let left = first(frame);
    for (const { holds, operand } of rest) {
      const right = operand(frame);
      if (!holds(left, right)) return false;
      left = right;
    }
    return true;
  };
}

export function compilePluginCall(
  kind: 'filter' | 'test',
  { name, args, offset }: PluginCall,
  around: Surroundings,
): (input: Value, frame: Frame) => Value {
  function find(): Filter {
    try {
      return findPlugin<Filter>(kind, kind === 'filter' ? around.plugins.filters : around.plugins.tests, name);
    } catch (error) {
      if (error instanceof InputError) error.position ??= around.source.position(offset);
      throw error;
    }
  }
  let plugin = around.optional ? undefined : find();
  const [positional, keywords] = [compilePositional(args, around), compileKeywords(args, around)];
  return (input, frame) =>
    callPlugin(kind, name, (plugin ??= find()), input, positional(frame), keywords(frame), frame.rendering);
}

/** `caller` is the body of a `call` block. */
export function compileCall(node: Call, around: Surroundings): (frame: Frame, caller?: Macro) => Value {
  const isLookup = node.callee.kind === 'name' && ['lookup', 'query', 'q'].includes(node.callee.name);
  const callee = compileExpression(node.callee, around);
  const terms: Surroundings = isLookup && around.embedding === 'lookups' ? { ...around, embedding: 'here' } : around;
  const [positional, keywords] = [
    compilePositional(node.args, terms, isLookup ? compileExpression : compileChain),
    compileKeywords(node.args, around),
  ];
  return (frame, caller) => {
    const [target, inputs, given] = [callee(frame), positional(frame), keywords(frame)];
    const args = target instanceof Macro ? inputs : inputs.map(asMember);
    const named = caller ? new Map([...given, ['caller', caller]]) : given;
    if (!frame.rendering.settings.ansible.rules.lazyTemplates) return callAtOnce(target, args, named, frame);
    if (target instanceof Undefined) return target;
    try {
      return call(target, args, named, frame);
    } catch (error) {
      return defer(error);
    }
  };
}

function callAtOnce(target: Value, args: Value[], keywords: Keywords, frame: Frame): Value {
  if (target instanceof Undefined) target.fail();
  if (methodTakesUndefined(target, args)) return target.call(args, keywords);
  const result = call(target, args, keywords, frame);
  return result instanceof Undefined && target instanceof LookupFunction ? result.fail() : result;
}

function call(target: Value, args: Value[], keywords: Keywords, frame: Frame): Value {
  if (target instanceof LookupFunction) return target.run(args, keywords, frame.rendering);
  if (!(target instanceof PyObject) || !target.call)
    throw new InputError(`'${typeName(target)}' object is not callable`);
  return (target instanceof Macro ? undefined : firstUndefined(args, keywords)) ?? target.call(args, keywords);
}

function compilePositional(
  args: Arguments,
  around: Surroundings,
  compile = compileExpression,
): (frame: Frame) => Value[] {
  const items = args.positional.map((item) => compile(item, around));
  const spread = args.spread && compileExpression(args.spread, around);
  if (spread) return (frame) => [...items.map((item) => item(frame)), ...iterate(spread(frame))];
  return items.length === 0 ? () => [] : (frame) => items.map((item) => item(frame));
}

function compileKeywords(args: Arguments, around: Surroundings): (frame: Frame) => Keywords {
  const items = args.keywords.map(([name, item]) => ({ name, item: compileExpression(item, around) }));
  const spread = args.spreadKeywords && compileExpression(args.spreadKeywords, around);
  if (items.length === 0 && !spread) return () => NO_KEYWORDS;
  return (frame) => {
    const keywords = new Map<string, Value>();
    for (const { name, item } of items) keywords.set(name, item(frame));
    if (spread) addKeywords(keywords, spread(frame));
    return keywords;
  };
}

function addKeywords(keywords: Map<string, Value>, more: Value): void {
  if (more instanceof Undefined) more.fail();
  if (!(more instanceof Dict)) throw new InputError(`argument after ** must be a mapping, not ${typeName(more)}`);
  for (const [name, value] of more.entries()) {
    if (typeof name !== 'string') throw new InputError('keywords must be strings');
    if (keywords.has(name)) throw new InputError(`got multiple values for keyword argument '${name}'`);
    keywords.set(name, value);
  }
}
