import { createRequire } from 'node:module';
import type { Json } from '../../../../shared/json.ts';
import { equals } from '../../../values/compare.ts';
import { toValue } from '../../../values/convert.ts';
import { InputError, messageOf } from '../../../values/errors.ts';
import { Dict, Tuple, type Value } from '../../../values/model.ts';
import { compare } from '../../../values/order.ts';
import { getSlice } from '../../access.ts';
import type { Filter } from '../../types.ts';
import { isSequence, itemsOf } from '../members.ts';
import { define, defined, TEXT } from '../signature.ts';
import { callFunction, isTrue, kindOf } from './functions.ts';

// The library only parses. Its own evaluation would lose `1.0`, big integers and the order of keys, and it compares
// as JavaScript does, where `null < 1` holds.

type Pair = [Node, Node];
type Node =
  | { type: 'Literal'; value: Json }
  | { type: 'Field'; name: string }
  | { type: 'Index'; value: number }
  | { type: 'Identity' | 'Current' }
  | { type: 'Slice'; children: [number | null, number | null, number | null] }
  | { type: 'Flatten' | 'NotExpression' | 'ExpressionReference'; children: [Node] }
  | { type: 'Subexpression' | 'IndexExpression' | 'Pipe' | 'OrExpression' | 'AndExpression'; children: Pair }
  | { type: 'Projection' | 'ValueProjection'; children: Pair }
  | { type: 'FilterProjection'; children: [...Pair, Node] }
  | { type: 'Comparator'; name: 'EQ' | 'NE' | 'GT' | 'GTE' | 'LT' | 'LTE'; children: Pair }
  | { type: 'MultiSelectList'; children: Node[] }
  | { type: 'MultiSelectHash'; children: { name: string; value: Node }[] }
  | { type: 'Function'; name: string; children: Node[] };

let compile: ((query: string) => Node) | undefined;

function parse(query: string): Node {
  // Loaded on first use: templates are synchronous, and most runs need none of it.
  compile ??= (createRequire(import.meta.url)('jmespath') as { compile(query: string): Node }).compile;
  try {
    return compile(query);
  } catch (error) {
    throw new InputError(`the query is not valid JMESPath: ${messageOf(error)}`);
  }
}

function project(items: Value[] | undefined, node: Node): Value {
  return items?.map((item) => evaluate(node, item)).filter((result) => result !== null) ?? null;
}

function listAt(node: Node, value: Value): Value[] | undefined {
  const list = evaluate(node, value);
  return isSequence(list) ? itemsOf(list) : undefined;
}

function comparison(name: string, left: Value, right: Value): Value {
  const alike = kindOf(left) === kindOf(right);
  if (name === 'EQ' || name === 'NE') return (alike && equals(left, right)) === (name === 'EQ');
  if (![left, right].every((side) => typeof side === 'string' || kindOf(side) === 'number')) return null;
  const order = compare(left, right);
  return order === 0 ? name.endsWith('E') : order > 0 === name.startsWith('G');
}

function evaluate(node: Node, value: Value): Value {
  switch (node.type) {
    case 'Literal':
      return toValue(node.value);
    case 'Identity':
    case 'Current':
      return value;
    case 'Field':
      return value instanceof Dict ? defined(value.get(node.name) ?? null) : null;
    case 'Index':
      return isSequence(value) ? defined((value instanceof Tuple ? value.items : value).at(node.value) ?? null) : null;
    case 'Slice':
      return isSequence(value) ? getSlice(value, ...node.children) : null;
    case 'Subexpression':
    case 'IndexExpression':
    case 'Pipe':
      return evaluate(node.children[1], evaluate(node.children[0], value));
    case 'Flatten':
      return listAt(node.children[0], value)?.flatMap((item) => (isSequence(item) ? itemsOf(item) : [item])) ?? null;
    case 'Projection':
      return project(listAt(node.children[0], value), node.children[1]);
    case 'ValueProjection': {
      const object = evaluate(node.children[0], value);
      return project(object instanceof Dict ? itemsOf(object.values()) : undefined, node.children[1]);
    }
    case 'FilterProjection': {
      const kept = listAt(node.children[0], value)?.filter((item) => isTrue(evaluate(node.children[2], item)));
      return project(kept, node.children[1]);
    }
    case 'NotExpression':
      return !isTrue(evaluate(node.children[0], value));
    case 'OrExpression':
    case 'AndExpression': {
      const left = evaluate(node.children[0], value);
      return isTrue(left) === (node.type === 'OrExpression') ? left : evaluate(node.children[1], value);
    }
    case 'Comparator':
      return comparison(node.name, evaluate(node.children[0], value), evaluate(node.children[1], value));
    case 'MultiSelectList':
      return value === null ? null : node.children.map((child) => evaluate(child, value));
    case 'MultiSelectHash':
      return value === null ? null : new Dict(node.children.map((pair) => [pair.name, evaluate(pair.value, value)]));
    case 'Function':
      return callFunction(
        node.name,
        node.children.map((child) =>
          child.type === 'ExpressionReference'
            ? (item: Value) => evaluate(child.children[0], item)
            : evaluate(child, value),
        ),
      );
    case 'ExpressionReference':
      throw new InputError('& can stand only before an argument of a function');
  }
}

export const jsonQuery: Filter = define({ expr: TEXT }, (input, { expr }) => evaluate(parse(expr), input));
