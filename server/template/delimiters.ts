import type { Syntax } from './syntax.ts';

/** The patterns that find where code starts and ends. Those of a start capture its `-` or `+`. */
export interface Delimiters {
  /** Has a named group for each kind of start. */
  start: RegExp;
  outputEnd: RegExp;
  tagEnd: RegExp;
  lineEnd: RegExp;
  commentEnd: RegExp;
  rawEnd: RegExp;
}

const known = new WeakMap<Syntax, Delimiters>();

export function delimitersOf(syntax: Syntax): Delimiters {
  const delimiters = known.get(syntax) ?? build(syntax);
  known.set(syntax, delimiters);
  return delimiters;
}

function literal(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

function build(syntax: Syntax): Delimiters {
  const [tagStart, tagEnd, outputEnd] = [syntax.blockStart, syntax.blockEnd, syntax.variableEnd].map(literal);
  const closing = (end: string): string =>
    `(?:\\+${literal(end)}|-${literal(end)}\\s*|${literal(end)}${syntax.trimBlocks ? '\\n?' : ''})`;
  const kinds: [name: string, text: string | null, before: string, after: string][] = [
    ['output', syntax.variableStart, '', '([-+]?)'],
    ['tag', syntax.blockStart, '', '([-+]?)'],
    ['comment', syntax.commentStart, '', '([-+]?)'],
    ['lineStatement', syntax.lineStatementPrefix, '^[ \\t\\v]*', '([-+]?)'],
    ['lineComment', syntax.lineCommentPrefix, '(?:^|(?<=\\S))[^\\S\\n]*', '.*'],
  ];
  // Where one delimiter begins with another, the longer wins.
  const starts = kinds
    .sort((left, right) => (right[1]?.length ?? 0) - (left[1]?.length ?? 0))
    .flatMap(([name, text, before, after]) => (text ? [`(?<${name}>${before}${literal(text)}${after})`] : []));
  const raw = `(?<raw>${tagStart}([-+]?)\\s*raw\\s*(?:-${tagEnd}\\s*|${tagEnd}))`;
  return {
    start: new RegExp([raw, ...starts].join('|'), 'gm'),
    outputEnd: new RegExp(`-${outputEnd}\\s*|${outputEnd}`, 'y'),
    tagEnd: new RegExp(closing(syntax.blockEnd), 'y'),
    lineEnd: /\s*(?:\n|$)/y,
    commentEnd: new RegExp(closing(syntax.commentEnd), 'g'),
    rawEnd: new RegExp(`${tagStart}([-+]?)\\s*endraw\\s*${closing(syntax.blockEnd)}`, 'g'),
  };
}
