import { Composer, type CST, type Document, isCollection, isPair, isScalar, Lexer, Parser, type YAMLError } from 'yaml';
import { LIMITS } from '../../../shared/limits.ts';
import { InputError } from '../errors.ts';
import type { Lines } from '../lines.ts';

/** Ansible's exit code for a file that does not parse. */
const PARSE_ERROR = 4;

/** YAML's limit for a key without a `?` before it. */
const LONGEST_KEY = 1024;

export const QUOTE_TEMPLATE = 'Put quotes around the whole value: "{{ name }}".';

type LexerStep = (this: { indentNext: number }) => Generator<string, unknown>;

/** libyaml lets a quoted scalar or a flow collection go on at any indentation. The members used here are private. */
class LenientLexer extends Lexer {}
for (const name of ['parseQuotedScalar', 'parseFlowCollection']) {
  const step = Reflect.get(Lexer.prototype, name) as LexerStep;
  const lenient: LexerStep = function* () {
    const { indentNext } = this;
    this.indentNext = 0;
    const next = yield* step.call(this);
    this.indentNext = indentNext;
    return next;
  };
  Reflect.set(LenientLexer.prototype, name, lenient);
}

// In a flow collection, libyaml reads a dash before a comma or bracket as text.
type Indicators = (this: { flowLevel: number; peek(length: number): string }) => Generator<string, number>;
const pushIndicators = Reflect.get(Lexer.prototype, 'pushIndicators') as Indicators;
const lenientIndicators: Indicators = function (this) {
  return this.flowLevel > 0 && /^-[,\]}]/.test(this.peek(2)) ? nothing() : pushIndicators.call(this);
};
Reflect.set(LenientLexer.prototype, 'pushIndicators', lenientIndicators);

// To libyaml, the colon in `*name: value` is no part of the name.
type Until = (
  this: { peek(length: number): string; pushCount(length: number): Generator<string, number> },
  test: (char: string) => boolean,
) => Generator<string, number>;
const pushUntil = Reflect.get(Lexer.prototype, 'pushUntil') as Until;
const lenientUntil: Until = function (test) {
  const alias = /^\*[\w-]+(?=:(?:\s|$))/.exec(this.peek(LONGEST_KEY))?.[0];
  return alias ? this.pushCount(alias.length) : pushUntil.call(this, test);
};
Reflect.set(LenientLexer.prototype, 'pushUntil', lenientUntil);

function* nothing(): Generator<string, number> {
  yield* [];
  return 0;
}

/** The documents of a text as trees in which every scalar is still a string. */
export function parseDocuments(text: string, lines: Lines): Document.Parsed[] {
  const control = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f]/.exec(text);
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    throw yamlError(`the control character U+${code} is not allowed`, lines, control.index);
  }
  const composer = new Composer({ schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, strict: false });
  const documents = [...composer.compose(tokensOf(text, lines))];
  const [error] = [...composer.streamInfo().errors, ...documents.flatMap((document) => document.errors)]
    .filter((found) => !isAllowedByLibyaml(found))
    .sort((a, b) => a.pos[0] - b.pos[0]);
  if (error) throw explain(error, text, lines);
  dropInventedNewline(documents.at(-1)?.contents, text);
  return documents;
}

/** A block scalar at the very end of a text without a final newline has none either. */
function dropInventedNewline(node: unknown, text: string): void {
  if (isCollection(node)) dropInventedNewline(node.items.at(-1), text);
  else if (isPair(node)) dropInventedNewline(node.value, text);
  else if (isScalar(node) && node.type?.startsWith('BLOCK') && node.range?.[1] === text.length) {
    if (text.slice(text.lastIndexOf('\n') + 1).trim() !== '') node.source = node.source?.replace(/\n$/, '');
  }
}

export function yamlError(problem: string, lines: Lines, offset: number, help?: string): InputError {
  return new InputError(`Invalid YAML: ${problem}.`, { position: lines.position(offset), help, exitCode: PARSE_ERROR });
}

function* tokensOf(text: string, lines: Lines): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new LenientLexer().lex(text)) {
    for (const token of parser.next(lexeme)) yield token;
    if (parser.stack.length > LIMITS.yamlDepth + 2) throw tooDeep(lines, parser.offset);
  }
  yield* parser.end();
}

export function tooDeep(lines: Lines, offset: number): InputError {
  return yamlError(`it is nested deeper than the limit of ${LIMITS.yamlDepth} levels`, lines, offset);
}

function isAllowedByLibyaml(error: YAMLError): boolean {
  return error.code === 'MISSING_CHAR' && error.message.startsWith('Comments must be separated');
}

function explain(error: YAMLError, text: string, lines: Lines): InputError {
  const [offset] = error.pos;
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const end = text.indexOf('\n', offset);
  const line = text.slice(start, end === -1 ? undefined : end);
  if (error.code === 'TAB_AS_INDENT' || /^ *\t/.test(line)) {
    return yamlError('this line is indented with a tab', lines, offset, 'Indent with spaces.');
  }
  if (/^\s*(?:- +)*(?:[^\s:"']+: +)?\{[{%]/.test(line)) {
    return yamlError('a value that starts with a template is not quoted', lines, offset, QUOTE_TEMPLATE);
  }
  if (error.code === 'BLOCK_AS_IMPLICIT_KEY') {
    const help = 'If the value holds ": ", put quotes around it. Otherwise check the indentation of the next line.';
    return yamlError('a key stands where a value should', lines, offset, help);
  }
  const problem = error.message.replace(/\.$/, '');
  return yamlError(problem.charAt(0).toLowerCase() + problem.slice(1), lines, offset);
}
