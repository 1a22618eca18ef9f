import type { Value } from '../values/model.ts';
import type { Arguments, ArithmeticOperator, ComparisonOperator, Expression, PluginCall } from './ast.ts';
import { TokenStream } from './token-stream.ts';

const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const COMPARISONS: readonly ComparisonOperator[] = ['==', '!=', '<', '<=', '>', '>=', 'in'];
const NONE: Expression = { kind: 'constant', value: null };

export function isConstantName(name: string): boolean {
  return CONSTANTS.has(name);
}

/** Jinja's grammar of expressions, from the loosest operator to the tightest. */
export class ExpressionParser extends TokenStream {
  /** Every name read so far, in order and with repeats. */
  readonly reads: string[] = [];

  /** Expressions with commas between them, which make a tuple. */
  tuple(conditional = true): Expression {
    const first = this.expression(conditional);
    if (!this.at(',')) return first;
    const items = [first];
    while (this.skip(',') && !this.atTupleEnd()) items.push(this.expression(conditional));
    return { kind: 'tuple', items };
  }

  expression(conditional = true): Expression {
    return this.nested(() => {
      let node = this.or();
      if (!conditional) return node;
      while (this.skip('if')) {
        const condition = this.or();
        const whenFalse = this.skip('else') ? this.expression() : undefined;
        node = { kind: 'conditional', condition, whenTrue: node, whenFalse };
      }
      return node;
    });
  }

  /** A filter's name and arguments, after its `|`. */
  filterCall(): PluginCall {
    const { offset } = this.current;
    return { offset, name: this.dottedName(), args: this.at('(') ? this.arguments() : noArguments() };
  }

  /** Members up to `closer`, with commas between them and perhaps one after the last. */
  protected separated<Member>(closer: string, member: () => Member): Member[] {
    const members: Member[] = [];
    while (!this.skip(closer)) {
      members.push(member());
      if (!this.at(closer)) this.expect(',');
    }
    return members;
  }

  private atTupleEnd(): boolean {
    return ['outputEnd', 'tagEnd', 'end'].includes(this.current.type) || this.at(')') || this.at('recursive');
  }

  private or(): Expression {
    let left = this.and();
    while (this.skip('or')) left = { kind: 'or', left, right: this.and() };
    return left;
  }

  private and(): Expression {
    let left = this.not();
    while (this.skip('and')) left = { kind: 'and', left, right: this.not() };
    return left;
  }

  private not(): Expression {
    return this.skip('not') ? { kind: 'not', operand: this.nested(() => this.not()) } : this.compare();
  }

  private compare(): Expression {
    const first = this.sum();
    const rest: [ComparisonOperator, Expression][] = [];
    for (let operator = this.comparison(); operator; operator = this.comparison()) rest.push([operator, this.sum()]);
    return rest.length === 0 ? first : { kind: 'compare', first, rest };
  }

  private comparison(): ComparisonOperator | undefined {
    if (this.at('in', this.peek()) && this.skip('not') && this.skip('in')) return 'not in';
    return COMPARISONS.find((operator) => this.skip(operator));
  }

  private sum(): Expression {
    return this.arithmetic(['+', '-'], () => this.concat());
  }

  private concat(): Expression {
    const first = this.product();
    if (!this.at('~')) return first;
    const items = [first];
    while (this.skip('~')) items.push(this.product());
    return { kind: 'concat', items };
  }

  /** Unlike Python's, Jinja's `**` groups to the left and binds less tightly than a minus sign. */
  private product(): Expression {
    return this.arithmetic(['*', '/', '//', '%'], () => this.arithmetic(['**'], () => this.filtered(this.unary())));
  }

  private arithmetic(operators: readonly ArithmeticOperator[], operand: () => Expression): Expression {
    let left = operand();
    for (;;) {
      const operator = operators.find((candidate) => this.skip(candidate));
      if (!operator) return left;
      left = { kind: 'arithmetic', operator, left, right: operand() };
    }
  }

  private unary(): Expression {
    const kind = this.skip('-') ? 'negate' : this.skip('+') ? 'positive' : undefined;
    return kind ? { kind, operand: this.nested(() => this.unary()) } : this.postfix(this.primary());
  }

  private primary(): Expression {
    if (this.current.type === 'name') {
      const name = this.name();
      const value = CONSTANTS.get(name);
      if (value !== undefined) return { kind: 'constant', value };
      this.reads.push(name);
      return { kind: 'name', name };
    }
    if (this.current.type === 'literal') {
      let { value } = this.next();
      while (typeof value === 'string' && typeof this.current.value === 'string') value += this.next().value as string;
      return { kind: 'constant', value };
    }
    if (this.skip('[')) return { kind: 'list', items: this.separated(']', () => this.expression()) };
    if (this.skip('{')) return { kind: 'dict', pairs: this.separated('}', () => this.pair()) };
    if (!this.skip('(')) this.unexpected('an expression');
    const node: Expression = this.at(')') ? { kind: 'tuple', items: [] } : this.tuple();
    this.expect(')');
    return node;
  }

  private pair(): [Expression, Expression] {
    const key = this.expression();
    this.expect(':');
    return [key, this.expression()];
  }

  private postfix(start: Expression): Expression {
    for (let node = start; ; ) {
      if (this.skip('.')) node = this.dotted(node);
      else if (this.skip('[')) node = this.subscript(node);
      else if (this.at('(')) node = { kind: 'call', callee: node, args: this.arguments() };
      else return node;
    }
  }

  private dotted(object: Expression): Expression {
    const { value } = this.current;
    if (typeof value !== 'number') return { kind: 'attribute', object, name: this.name() };
    this.next();
    return { kind: 'item', object, key: { kind: 'constant', value } };
  }

  private subscript(object: Expression): Expression {
    const part = (): Expression => (this.at(':') || this.at(']') ? NONE : this.expression());
    const start = part();
    if (this.skip(':')) {
      const [stop, step] = [part(), this.skip(':') ? part() : NONE];
      this.expect(']');
      return { kind: 'slice', object, start, stop, step };
    }
    const items = start === NONE ? [] : [start];
    while (this.skip(',')) items.push(this.expression());
    this.expect(']');
    return { kind: 'item', object, key: items.length === 1 ? start : { kind: 'tuple', items } };
  }

  private filtered(start: Expression): Expression {
    for (let node = start; ; ) {
      if (this.skip('|')) node = { kind: 'filter', input: node, call: this.filterCall() };
      else if (this.skip('is')) node = this.test(node);
      else if (this.at('(')) node = { kind: 'call', callee: node, args: this.arguments() };
      else return node;
    }
  }

  private test(input: Expression): Expression {
    const negated = this.skip('not');
    const call = this.filterCall();
    if (!this.at(')', this.peek(-1)) && this.atBareArgument()) call.args.positional.push(this.postfix(this.primary()));
    const node: Expression = { kind: 'test', input, call };
    return negated ? { kind: 'not', operand: node } : node;
  }

  /** As in `x is divisibleby 3`. */
  private atBareArgument(): boolean {
    if (this.at('is')) this.fail('You cannot chain multiple tests with is');
    if (this.current.type === 'name') return !this.at('else') && !this.at('or') && !this.at('and');
    return this.current.type === 'literal' || this.at('[') || this.at('{');
  }

  private dottedName(): string {
    let name = this.name();
    while (this.skip('.')) name += `.${this.name()}`;
    return name;
  }

  private arguments(): Arguments {
    const args = noArguments();
    this.expect('(');
    this.separated(')', () => {
      if (args.spreadKeywords) this.fail('no argument may follow **');
      if (this.skip('**')) args.spreadKeywords = this.expression();
      else if (!args.spread && this.skip('*')) args.spread = this.expression();
      else if (this.current.type === 'name' && this.at('=', this.peek())) {
        const name = this.name();
        if (args.keywords.some(([other]) => other === name)) this.fail(`the argument '${name}' is given twice`);
        this.next();
        args.keywords.push([name, this.expression()]);
      } else if (args.spread || args.keywords.length > 0) this.fail('an argument without a name follows a named one');
      else args.positional.push(this.expression());
    });
    return args;
  }
}

function noArguments(): Arguments {
  return { positional: [], keywords: [] };
}
