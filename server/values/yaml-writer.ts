import { type ScalarStyle, UNPRINTABLE, YAML_BREAK } from './yaml-scalar-style.ts';

const ESCAPES: Readonly<Record<string, string>> = {
  '\0': '0',
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '\x1b': 'e',
  '"': '"',
  '\\': '\\',
  '\x85': 'N',
  '\u2028': 'L',
  '\u2029': 'P',
};

function escaped(char: string): string {
  const short = ESCAPES[char];
  if (short) return `\\${short}`;
  if (!UNPRINTABLE.test(char)) return char;
  const code = char.codePointAt(0) ?? 0;
  const [letter, digits] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).toUpperCase().padStart(digits, '0')}`;
}

/** Words, runs of spaces and runs of line breaks. */
const PIECES = / +|[\n\u2028\u2029]+|[^ \n\u2028\u2029]+/g;

/** Lays out YAML tokens on lines. Indentation and folding follow libyaml, whose output Ansible's filters return. */
export class YamlWriter {
  output = '';
  /** The column of the innermost collection; -1 outside any. */
  indent = -1;
  /** The line holds only indentation and `-`, `?` or `:` markers. */
  inIndentation = true;
  /** A block scalar kept its last line breaks, so the document must be closed. */
  openEnded = false;
  private column = 0;
  private spaced = true;

  constructor(
    readonly step: number,
    private readonly width: number,
    private readonly lineBreak: string,
  ) {}

  get overflows(): boolean {
    return this.column > this.width;
  }

  /** Writes a token after a space, unless one is there. */
  token(text: string): void {
    this.attach(this.spaced ? text : ` ${text}`);
  }

  attach(text: string): void {
    this.write(text);
    this.spaced = false;
    this.inIndentation = false;
  }

  bracket(text: string): void {
    this.token(text);
    this.spaced = true;
  }

  /** Starts an entry of a block collection; a nested one may go on in the same line. */
  marker(text: string): void {
    this.newLine();
    this.token(text);
    this.inIndentation = true;
  }

  newLine(): void {
    const indent = Math.max(this.indent, 0);
    if (!this.inIndentation || this.column > indent || (this.column === indent && !this.spaced)) this.breaks('\n');
    this.write(' '.repeat(indent - this.column));
    this.spaced = true;
    this.inIndentation = true;
  }

  scalar(text: string, style: ScalarStyle, foldable: boolean): void {
    if (style === '|' || style === '>') return this.block(text, style);
    this.token(style);
    if (style === '"') this.doubleQuoted(text, foldable);
    else this.folding(style === "'" ? text.replaceAll("'", "''") : text, foldable);
    this.attach(style);
  }

  private write(text: string): void {
    this.output += text;
    this.column += text.length;
  }

  private breaks(text: string): void {
    this.output += text.replaceAll('\n', this.lineBreak);
    this.column = 0;
    this.inIndentation = true;
  }

  private folding(text: string, foldable: boolean): void {
    const pieces = text.match(PIECES) ?? [];
    for (const [index, piece] of pieces.entries()) {
      if (YAML_BREAK.test(piece)) {
        this.breaks(piece.startsWith('\n') ? `\n${piece}` : piece);
        this.newLine();
      } else if (piece === ' ' && foldable && this.overflows && index > 0 && index < pieces.length - 1) this.newLine();
      else this.attach(piece);
    }
  }

  private doubleQuoted(text: string, foldable: boolean): void {
    const chars = [...text];
    for (const [index, char] of chars.entries()) {
      const inner = index > 0 && index < chars.length - 1;
      if (char === ' ' && foldable && inner && this.overflows && chars[index - 1] !== ' ') {
        this.newLine();
        if (chars[index + 1] === ' ') this.attach('\\');
      } else this.attach(escaped(char));
    }
  }

  private block(text: string, style: '|' | '>'): void {
    const pieces = text.match(PIECES) ?? [];
    const last = pieces.at(-1) ?? '';
    const chomping = !YAML_BREAK.test(last) ? '-' : last.length > 1 || text.length === 1 ? '+' : '';
    const indentation = text.startsWith(' ') || YAML_BREAK.test(text.charAt(0)) ? this.step : '';
    this.token(`${style}${indentation}${chomping}`);
    this.openEnded = chomping === '+';
    this.breaks('\n');
    this.spaced = true;
    let lineIsIndented = true;
    for (const [index, piece] of pieces.entries()) {
      const next = pieces[index + 1];
      if (YAML_BREAK.test(piece)) {
        const joinsText = style === '>' && !lineIsIndented && next !== undefined && !next.startsWith(' ');
        this.breaks(joinsText && piece.startsWith('\n') ? `\n${piece}` : piece);
        this.spaced = true;
      } else if (this.column === 0) {
        this.newLine();
        lineIsIndented = piece.startsWith(' ');
        this.attach(piece);
      } else if (style === '>' && piece.startsWith(' ') && this.column + piece.length - 1 > this.width) {
        this.attach(piece.slice(1));
        this.newLine();
      } else this.attach(piece);
    }
  }
}
