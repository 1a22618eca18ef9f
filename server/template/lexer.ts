import { Float, int, type Value } from '../values/model.ts';
import { delimitersOf } from './delimiters.ts';
import type { Source, Syntax } from './syntax.ts';

export interface Token {
  type: 'text' | 'outputStart' | 'outputEnd' | 'tagStart' | 'tagEnd' | 'name' | 'operator' | 'literal' | 'end';
  text: string;
  /** What a literal stands for. */
  value: Value;
  offset: number;
}

const SPACE = /\s+/y;
const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/uy;
const FLOAT = /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)/iy;
const INTEGER = /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const OPERATOR = /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|(.))/gs;
const ESCAPES = new Map(Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' }));

/** The tokens of an expression that has no braces around it. */
export function tokenizeExpression(source: Source, syntax: Syntax): Token[] {
  const lexer = new Lexer(source, syntax, source.text, 0);
  lexer.code(false);
  return lexer.finish();
}

/**
 * The tokens of a template from `start` on. With `literalBackslashes`, strings between `{{` and `}}` keep their
 * backslashes: that is how Ansible reads templates inside YAML, which has escapes of its own.
 */
export function tokenizeTemplate(source: Source, syntax: Syntax, start: number, literalBackslashes: boolean): Token[] {
  const { text } = source;
  const kept = !syntax.keepTrailingNewline && text.endsWith('\n') ? text.slice(0, -1) : text;
  const lexer = new Lexer(source, syntax, kept, start);
  lexer.template(literalBackslashes);
  return lexer.finish();
}

class Lexer {
  private readonly tokens: Token[] = [];

  constructor(
    private readonly source: Source,
    private readonly syntax: Syntax,
    private readonly text: string,
    private offset: number,
  ) {}

  finish(): Token[] {
    this.push('end', '');
    return this.tokens;
  }

  template(literalBackslashes: boolean): void {
    const patterns = delimitersOf(this.syntax);
    for (let found = this.search(patterns.start); found?.groups; found = this.search(patterns.start)) {
      const { raw, output, comment, lineStatement, lineComment } = found.groups;
      const isLine = (lineStatement ?? lineComment) !== undefined;
      this.textBefore(found, output === undefined && !isLine);
      const start = found.index;
      if (raw !== undefined) {
        this.textBefore(this.search(patterns.rawEnd) ?? this.source.fail(start, 'Missing end of raw directive'), true);
      } else if (comment !== undefined) {
        const end = this.search(patterns.commentEnd) ?? this.source.fail(start, 'Missing end of comment tag');
        this.offset = end.index + end[0].length;
      } else if (output !== undefined) {
        this.push('outputStart', found[0], start);
        this.code(literalBackslashes, { type: 'outputEnd', pattern: patterns.outputEnd });
      } else if (lineComment === undefined) {
        this.push('tagStart', found[0], start);
        this.code(false, { type: 'tagEnd', pattern: isLine ? patterns.lineEnd : patterns.tagEnd });
      }
    }
    this.pushText(this.text.slice(this.offset));
  }

  /** Reads code up to its closing delimiter, or to the end of the text. */
  code(literalBackslashes: boolean, end?: { type: Token['type']; pattern: RegExp }): void {
    const open: string[] = [];
    for (;;) {
      const { offset } = this;
      if (end && open.length === 0 && this.take(end.pattern) !== undefined) return this.push(end.type, '', offset);
      if (offset >= this.text.length) return;
      if (this.take(SPACE) === undefined) this.token(open, literalBackslashes);
    }
  }

  private token(open: string[], literalBackslashes: boolean): void {
    const start = this.offset;
    const char = this.text.charAt(start);
    if (char === '"' || char === "'") return this.string(char, literalBackslashes);
    if (char >= '0' && char <= '9') {
      const float = this.take(FLOAT);
      const digits = (float ?? this.take(INTEGER) ?? '').replaceAll('_', '');
      return this.push('literal', digits, start, float ? new Float(Number(digits)) : int(BigInt(digits)));
    }
    const name = this.take(NAME);
    if (name) return this.push('name', name, start);
    const operator = this.take(OPERATOR) ?? this.source.fail(start, `unexpected char '${char}'`);
    const closer = CLOSERS[operator];
    if (closer) open.push(closer);
    else if (')]}'.includes(operator)) {
      const expected = open.pop();
      if (expected !== operator) {
        this.source.fail(start, `unexpected '${operator}'${expected ? `, expected '${expected}'` : ''}`);
      }
    }
    this.push('operator', operator, start);
  }

  private string(quote: string, literalBackslashes: boolean): void {
    const { text, offset: start } = this;
    let end = start + 1;
    while (end < text.length && text[end] !== quote) end += text[end] === '\\' ? 2 : 1;
    if (end >= text.length) this.source.fail(start, `the string that starts with ${quote} is not closed`);
    this.offset = end + 1;
    const body = this.withNewlines(text.slice(start + 1, end));
    this.push('literal', 'string', start, literalBackslashes ? body : this.unescape(body, start));
  }

  private unescape(body: string, start: number): string {
    return body.replace(ESCAPE, (whole, octal: string | undefined, hex: string | undefined, char = '') => {
      const code = octal ? Number.parseInt(octal, 8) : hex ? Number.parseInt(hex.slice(1), 16) : undefined;
      if (code !== undefined && code <= 0x10ffff) return String.fromCodePoint(code);
      if (code !== undefined || 'xuUN'.includes(char)) this.source.fail(start, `the escape ${whole} cannot be read`);
      return ESCAPES.get(char) ?? (`\\'"`.includes(char) ? char : whole);
    });
  }

  /** Takes the text up to a delimiter, less the white space that the delimiter strips, and moves past it. */
  private textBefore(found: RegExpExecArray, strippable: boolean): void {
    let text = this.text.slice(this.offset, found.index);
    const sign = found.slice(1).find((group) => group === '-' || group === '+');
    if (sign === '-') text = text.trimEnd();
    else if (sign !== '+' && strippable && this.syntax.lstripBlocks) {
      const lineStart = text.lastIndexOf('\n') + 1;
      const startsLine = lineStart > 0 || this.offset === 0 || this.text[this.offset - 1] === '\n';
      if (startsLine && text.slice(lineStart).trim() === '') text = text.slice(0, lineStart);
    }
    this.pushText(text);
    this.offset = found.index + found[0].length;
  }

  private pushText(text: string): void {
    if (text !== '') this.push('text', this.withNewlines(text));
  }

  private withNewlines(text: string): string {
    return this.syntax.newlineSequence === '\n' ? text : text.replaceAll('\n', this.syntax.newlineSequence);
  }

  private push(type: Token['type'], text: string, offset = this.offset, value: Value = null): void {
    this.tokens.push({ type, text, value, offset });
  }

  private search(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.text);
  }

  private take(pattern: RegExp): string | undefined {
    const text = this.search(pattern)?.[0];
    this.offset += text?.length ?? 0;
    return text;
  }
}
