import { LIMITS } from '../../shared/limits.ts';
import type { Token } from './lexer.ts';
import type { Source } from './syntax.ts';

const DESCRIPTIONS: Partial<Record<Token['type'], string>> = {
  end: 'end of template',
  outputEnd: 'end of print statement',
  tagEnd: 'end of statement block',
};

/** A parser's place in a list of tokens, whose last is `end`. */
export class TokenStream {
  current: Token;
  private index = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly source: Source,
  ) {
    this.current = this.peek(0);
  }

  peek(ahead = 1): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  next(): Token {
    const token = this.current;
    this.current = this.peek();
    this.index++;
    return token;
  }

  /** Whether a token is this word or operator. */
  at(text: string, token = this.current): boolean {
    return token.text === text && (token.type === 'name' || token.type === 'operator');
  }

  skip(text: string): boolean {
    const found = this.at(text);
    if (found) this.next();
    return found;
  }

  expect(text: string): void {
    if (!this.skip(text)) this.unexpected(`'${text}'`);
  }

  expectType(type: Token['type']): Token {
    if (this.current.type !== type) this.unexpected(DESCRIPTIONS[type] ?? `a ${type}`);
    return this.next();
  }

  name(): string {
    return this.expectType('name').text;
  }

  /** Runs a parser one level deeper. */
  nested<Node>(parse: () => Node): Node {
    if (++this.depth > LIMITS.templateNesting) this.fail(`nested deeper than the limit of ${LIMITS.templateNesting}`);
    const node = parse();
    this.depth--;
    return node;
  }

  unexpected(expected: string): never {
    const { type, text } = this.current;
    const braces = this.tokens.some((token, index) => this.opensTwice(token, index));
    const help = braces ? 'Inside an expression, write a variable without {{ }}: join text with ~.' : undefined;
    return this.fail(`expected ${expected}, got ${DESCRIPTIONS[type] ?? `'${text}'`}`, help);
  }

  fail(message: string, help?: string, offset = this.current.offset): never {
    return this.source.fail(offset, message, help);
  }

  private opensTwice(token: Token, index: number): boolean {
    return index <= this.index && this.at('{', token) && this.at('{', this.tokens[index + 1]);
  }
}
