import type { Position } from '../../shared/position.ts';
import { truthy } from '../values/compare.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { Expression, Statement } from './ast.ts';
import { ExpressionParser } from './expression-parser.ts';
import { type Token, tokenizeExpression, tokenizeTemplate } from './lexer.ts';
import { StatementParser } from './statement-parser.ts';
import { DEFAULT_SYNTAX, Source, type Syntax } from './syntax.ts';

export interface Parsed {
  body: Statement[];
  source: Source;
  /** With what a `#jinja2:` header changed. */
  syntax: Syntax;
  tokens: readonly Token[];
  /** Every name that is read, in order and with repeats. Some may be the template's own. */
  reads: readonly string[];
}

export interface ParseOptions {
  /** Set where the text is a template file, not a string in YAML. */
  file?: string | undefined;
  /** Where a string in YAML was written. */
  position?: Position | undefined;
  syntax?: Syntax | undefined;
  /** Ansible reads no `#jinja2:` header in a file that a template includes. */
  included?: boolean;
  /** Refuses a header with an unknown key, or with a switch that is no boolean. */
  strictHeader?: boolean;
  /** The `jinja2_extensions` setting. Without it, the tags of all extensions are read. */
  extensions?: readonly string[];
}

/** An expression without braces, as `when` has it. A fault is an `InputError` at `position`. */
export function parseExpression(text: string, position?: Position): Expression {
  return placed(position, () => readExpression(new Source(text)).expression);
}

/** The same as a template whose whole output is the expression. */
export function parseExpressionAsTemplate(text: string): Parsed {
  const source = new Source(text);
  const { expression, tokens, reads } = readExpression(source);
  return { body: [{ kind: 'output', values: [expression], offset: 0 }], source, syntax: DEFAULT_SYNTAX, tokens, reads };
}

/** A fault is an `InputError` at its line and column in `file`, or else at `position`. */
export function parseTemplate(text: string, options: ParseOptions = {}): Parsed {
  return placed(options.position, () => {
    const source = new Source(text, options.file);
    const given = options.syntax ?? DEFAULT_SYNTAX;
    const hasHeader = !options.included && text.startsWith(HEADER);
    const syntax = hasHeader ? readHeader(source, given, options.strictHeader ?? false) : given;
    if (syntax !== DEFAULT_SYNTAX) checkSyntax(source, syntax);
    const start = hasHeader ? source.text.indexOf('\n') + 1 : 0;
    const tokens = tokenizeTemplate(source, syntax, start, options.file === undefined);
    const parser = new StatementParser(tokens, source, options.extensions);
    return { body: parser.statements(), source, syntax, tokens, reads: parser.reads };
  });
}

export function holdsTemplate(text: string, syntax: Syntax): boolean {
  const starts = [syntax.variableStart, syntax.blockStart, syntax.commentStart];
  return text.startsWith(HEADER) || starts.some((start) => text.includes(start));
}

function placed<Result>(position: Position | undefined, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InputError) error.position ??= position;
    throw error;
  }
}

function readExpression(source: Source): { expression: Expression; tokens: Token[]; reads: string[] } {
  const tokens = tokenizeExpression(source, DEFAULT_SYNTAX);
  const parser = new ExpressionParser(tokens, source);
  const expression = parser.expression();
  if (parser.current.type !== 'end') parser.unexpected('the end of the expression');
  return { expression, tokens, reads: parser.reads };
}

const HEADER = '#jinja2:';
const HEADER_KEYS = new Map<string, keyof Syntax>([
  ['block_start_string', 'blockStart'],
  ['block_end_string', 'blockEnd'],
  ['variable_start_string', 'variableStart'],
  ['variable_end_string', 'variableEnd'],
  ['comment_start_string', 'commentStart'],
  ['comment_end_string', 'commentEnd'],
  ['line_statement_prefix', 'lineStatementPrefix'],
  ['line_comment_prefix', 'lineCommentPrefix'],
  ['trim_blocks', 'trimBlocks'],
  ['lstrip_blocks', 'lstripBlocks'],
  ['newline_sequence', 'newlineSequence'],
  ['keep_trailing_newline', 'keepTrailingNewline'],
]);

function readHeader(source: Source, given: Syntax, strict: boolean): Syntax {
  const end = source.text.indexOf('\n');
  if (end < 0) source.fail(0, `the ${HEADER} header needs a line of its own.`);
  const syntax = { ...given };
  for (const pair of source.text.slice(HEADER.length, end).split(',')) {
    const colon = pair.indexOf(':');
    if (colon < 0) source.fail(0, `'${pair.trim()}' in the ${HEADER} header is not of the form key:value.`);
    const key = pair.slice(0, colon).trim();
    const field = HEADER_KEYS.get(key);
    // To pass over `autoescape` would change the result.
    if (!field && !strict && key !== 'autoescape') continue;
    if (!field) source.fail(0, `Invalid '${HEADER}' override key '${key}'.`, didYouMean(key, HEADER_KEYS.keys()));
    const written = headerValue(source, pair.slice(colon + 1));
    const usual = DEFAULT_SYNTAX[field];
    const kind = typeof usual === 'boolean' ? 'boolean' : 'string';
    const value = kind === 'boolean' && !strict && written !== undefined ? truthy(written) : written;
    if (typeof value !== kind && value !== usual) {
      source.fail(0, `${key} in the ${HEADER} header must be ${kind === 'string' ? 'in quotes' : 'True or False'}.`);
    }
    Object.assign(syntax, { [field]: value });
  }
  return syntax;
}

function headerValue(source: Source, written: string): Value | undefined {
  const expression = parseExpression(written, source.position(0));
  return expression.kind === 'constant' ? expression.value : undefined;
}

function checkSyntax(source: Source, syntax: Syntax): void {
  const starts = [syntax.blockStart, syntax.variableStart, syntax.commentStart];
  if (new Set(starts).size < starts.length)
    source.fail(0, 'tags, expressions and comments each need a start mark of their own.');
  if ([...starts, syntax.blockEnd, syntax.variableEnd, syntax.commentEnd].includes('')) {
    source.fail(0, 'a delimiter cannot be empty.');
  }
  if (!['\n', '\r', '\r\n'].includes(syntax.newlineSequence)) {
    source.fail(0, String.raw`newline_sequence must be \n, \r or \r\n.`);
  }
}
