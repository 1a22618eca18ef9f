import { CST, type ParsedNode, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { LIMITS } from '../../../shared/limits.ts';

/**
 * Reads the forms that nearly all playbooks and vars files keep to, several times faster than the library, into the
 * same tree. It gives undefined at anything else (anchors, tags, tabs, faults), and the library reads the text instead.
 * The library alone adds about a second to the start of a run the size of kubespray.
 */
export function parseCommonForms(text: string): ParsedNode | undefined {
  if (RARE.test(text)) return undefined;
  try {
    return new Reader(text).document();
  } catch (error) {
    if (error === GIVE_UP) return undefined;
    throw error;
  }
}

const GIVE_UP = new Error('not a common form');

/** Control characters, tabs, and document markers other than a bare `---`. */
const RARE = /[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\uFEFF]|^(?:\.\.\.|---.|%)/m;
const KEY = /(?:[\w./](?:[\w./ -]*[\w./-])?|"[^"\\\n]*"|'[^'\n]*')(?=:(?:[ \n]|$))/y;
const QUOTED = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'/y;
const PLAIN_START = /[^ \n\-?:,[\]{}#&*!|>'"%@`]|-[^ \n]/y;
const PLAIN_GOES_ON = /[^\-?:]|-[^ \n]/y;
const FLOW_PLAIN = /-?[\w./~](?:[\w./~=* -]*[\w./~=*])?/y;
const BLOCK_HEADER = /[|>][-+]?[1-9]?(?=(?: +#.*| *)\n)/y;
const LINE_END = /(?: +#.*| *)(?:\n|$)/y;
const MAX_KEY_LENGTH = 1000;

// Nodes inherit from these, which spares the library's slow constructors.
const [SCALAR, MAP, SEQUENCE] = [new Scalar(''), new YAMLMap(), new YAMLSeq()];

function node(kind: Scalar | YAMLMap | YAMLSeq, offset: number, fields: object): ParsedNode {
  return Object.assign(Object.create(kind), fields, { range: [offset] });
}

function scalar(source: string, type: Scalar.Type, offset: number): ParsedNode {
  const made = Object.create(SCALAR);
  made.source = source;
  made.type = type;
  made.range = [offset];
  return made;
}

class Reader {
  private at = 0;
  /** The column of `at`, where that is the start of a line's content; -1 at the end of the text. */
  private indent = 0;

  constructor(private readonly text: string) {}

  document(): ParsedNode {
    this.skipBlankLines();
    if (this.indent === 0 && this.text.startsWith('---\n', this.at)) {
      this.at += 4;
      this.skipBlankLines();
    }
    if (this.indent === -1 || this.text.includes('\n---', this.at - 1)) throw GIVE_UP;
    const root = this.collection(0);
    if (!root || this.indent !== -1) throw GIVE_UP;
    return root;
  }

  private collection(depth: number): ParsedNode | undefined {
    if (depth >= LIMITS.yamlDepth) throw GIVE_UP;
    if (this.isDash()) return this.sequence(depth + 1);
    return this.peek(KEY) === undefined ? undefined : this.mapping(depth + 1);
  }

  private sequence(depth: number): ParsedNode {
    const { indent, at: start } = this;
    const items: ParsedNode[] = [];
    while (this.indent === indent && this.isDash()) {
      const dash = this.at++;
      if (this.endsLine()) items.push(this.below(indent, dash + 1, depth));
      else {
        this.skipSpaces();
        this.indent += this.at - dash;
        items.push(this.collection(depth) ?? this.value(indent, depth));
      }
    }
    if (this.indent > indent) throw GIVE_UP;
    return node(SEQUENCE, start, { items });
  }

  private mapping(depth: number): ParsedNode {
    const { indent, at: start } = this;
    const items: { key: ParsedNode; value: ParsedNode }[] = [];
    while (this.indent === indent) {
      const name = this.peek(KEY);
      if (name === undefined || name.length > MAX_KEY_LENGTH) throw GIVE_UP;
      const quoted = name.startsWith('"') || name.startsWith("'");
      const key = quoted ? scalar(name.slice(1, -1), 'QUOTE_DOUBLE', this.at) : scalar(name, 'PLAIN', this.at);
      const after = (this.at += name.length + 1);
      if (this.endsLine()) {
        // A list may stand in the column of its key.
        const value = this.indent === indent && this.isDash() ? this.collection(depth) : undefined;
        items.push({ key, value: value ?? this.below(indent, after, depth) });
      } else {
        this.skipSpaces();
        items.push({ key, value: this.value(indent, depth) });
      }
    }
    if (this.indent > indent) throw GIVE_UP;
    return node(MAP, start, { items });
  }

  /** A value that starts on a later line than its key or dash, or is missing. */
  private below(parent: number, offset: number, depth: number): ParsedNode {
    return this.indent > parent ? (this.collection(depth) ?? this.value(parent, depth)) : scalar('', 'PLAIN', offset);
  }

  private value(parent: number, depth: number): ParsedNode {
    if (this.peek(PLAIN_START) !== undefined) return this.plain(parent);
    const header = this.peek(BLOCK_HEADER);
    if (header !== undefined) return this.block(header, parent);
    const value = this.flow(depth);
    if (!this.endsLine()) throw GIVE_UP;
    return value;
  }

  private plain(parent: number): ParsedNode {
    const { text, at: start } = this;
    let end: number;
    do {
      const line = text.slice(this.at, this.endOfLine(this.at));
      const comment = line.indexOf(' #');
      let length = comment === -1 ? line.length : comment;
      while (line[length - 1] === ' ') length--;
      const content = line.slice(0, length);
      if (content.includes(': ') || content.endsWith(':')) throw GIVE_UP;
      end = this.at += length;
      if (!this.endsLine()) throw GIVE_UP;
      if (this.indent > parent && (text.slice(end, this.at).includes('#') || this.peek(PLAIN_GOES_ON) === undefined))
        throw GIVE_UP;
    } while (this.indent > parent);
    const source = text.slice(start, end);
    return source.includes('\n')
      ? resolved({ type: 'scalar', source, offset: start, indent: parent })
      : scalar(source, 'PLAIN', start);
  }

  private block(header: string, parent: number): ParsedNode {
    const { text, at: offset } = this;
    const start = this.endOfLine(offset) + 1;
    const stated = Number(header.at(-1));
    let content: number | undefined;
    let end = start;
    for (; end < text.length; end = this.endOfLine(end) + 1) {
      this.at = end;
      this.skipSpaces();
      const indent = this.at - end;
      if (indent === 0 && text[end] === '\n' && content !== undefined) continue;
      if (text[this.at] === '\n' || (content ??= stated ? parent + stated : indent) <= parent) throw GIVE_UP;
      if (indent < content) break;
    }
    if (content === undefined || end === start || end > text.length) throw GIVE_UP;
    this.at = end;
    this.skipBlankLines();
    const props = [{ type: 'block-scalar-header' as const, source: header, offset, indent: parent }];
    return resolved({ type: 'block-scalar', source: text.slice(start, end), offset, indent: parent, props });
  }

  /** Quoted text, or brackets on one line. */
  private flow(depth: number): ParsedNode {
    const { text, at: offset } = this;
    const close = text[offset] === '[' ? ']' : text[offset] === '{' ? '}' : undefined;
    if (close === undefined) return this.flowScalar();
    if (depth >= LIMITS.yamlDepth) throw GIVE_UP;
    const items: unknown[] = [];
    this.at++;
    while (!this.take(close)) {
      if (items.length > 0 && !this.take(',')) throw GIVE_UP;
      this.skipSpaces();
      const key = close === '}' ? this.flowScalar() : undefined;
      if (key && (text.slice(key.range[0], this.at).includes('\n') || !this.take(': '))) throw GIVE_UP;
      this.skipSpaces();
      const value = this.flow(depth + 1);
      items.push(key ? { key, value } : value);
    }
    return node(close === '}' ? MAP : SEQUENCE, offset, { items, flow: true });
  }

  private flowScalar(): ParsedNode {
    const offset = this.at;
    const quoted = this.peek(QUOTED);
    const source = quoted ?? this.peek(FLOW_PLAIN);
    if (source === undefined) throw GIVE_UP;
    this.at += source.length;
    if (quoted === undefined) return scalar(source, 'PLAIN', offset);
    if (!/[\\\n]|''/.test(source)) return scalar(source.slice(1, -1), 'QUOTE_DOUBLE', offset);
    return resolved({
      type: source.startsWith('"') ? 'double-quoted-scalar' : 'single-quoted-scalar',
      source,
      offset,
      indent: 0,
    });
  }

  /** If only a comment is left on the line, goes on to the next content. */
  private endsLine(): boolean {
    const rest = this.peek(LINE_END);
    if (rest === undefined) return false;
    this.at += rest.length;
    this.skipBlankLines();
    return true;
  }

  private skipBlankLines(): void {
    for (; this.at < this.text.length; this.at = this.endOfLine(this.at) + 1) {
      const start = this.at;
      this.skipSpaces();
      const char = this.text[this.at];
      this.indent = this.at - start;
      if (char !== '\n' && char !== '#' && char !== undefined) return;
    }
    this.indent = -1;
  }

  private isDash(): boolean {
    const next = this.text[this.at + 1];
    return this.text[this.at] === '-' && (next === ' ' || next === '\n' || next === undefined);
  }

  private take(expected: string): boolean {
    this.skipSpaces();
    const found = this.text.startsWith(expected, this.at);
    if (found) this.at += expected.length;
    return found;
  }

  private skipSpaces(): void {
    while (this.text[this.at] === ' ') this.at++;
  }

  private endOfLine(from: number): number {
    const end = this.text.indexOf('\n', from);
    return end === -1 ? this.text.length : end;
  }

  private peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : undefined;
  }
}

/** Escapes and folded lines are the library's work. */
function resolved(token: CST.FlowScalar | CST.BlockScalar): ParsedNode {
  const { value, type } = CST.resolveAsScalar(token, false, () => {
    throw GIVE_UP;
  });
  return scalar(value, type ?? 'PLAIN', token.offset);
}
