import { LIMITS } from '../../shared/limits.ts';
import { InputError } from './errors.ts';
import { Dict, Float, int, PyObject, Tuple, type Value } from './model.ts';
import { compare } from './order.ts';
import { reprFloat, typeName } from './repr.ts';

export interface JsonOptions {
  /** Spaces, or the text itself, for each level. Without it all is on one line. */
  indent?: number | string | undefined;
  /** `'as text'` sorts them as they are written. */
  sortKeys?: boolean | 'as text' | undefined;
  /** True unless given. */
  ensureAscii?: boolean | undefined;
  /** Between items, and after a key. */
  separators?: readonly [string, string] | undefined;
}

/** Python's `json.dumps`. */
export function toJson(value: Value, options: JsonOptions = {}): string {
  const { indent, sortKeys, ensureAscii = true } = options;
  const step = typeof indent === 'number' ? ' '.repeat(Math.max(indent, 0)) : indent;
  const [comma, colon] = options.separators ?? [step === undefined ? ', ' : ',', ': '];
  const quote = ensureAscii ? quoteAscii : JSON.stringify;
  const order = (key: Value): Value => (sortKeys === 'as text' ? keyText(key) : key);

  function write(item: Value, margin: string): string {
    if (typeof item === 'string') return quote(item);
    if (typeof item !== 'object' || item === null) return String(item);
    if (item instanceof Float) return writeFloat(item.value);
    if (item instanceof PyObject) {
      const form = item.serialised() ?? item.items?.();
      if (form === undefined) throw new InputError(`JSON has no form for a ${item.typeName}`);
      return write(form, margin);
    }
    const inner = step === undefined ? margin : margin + step;
    if (item instanceof Dict) {
      const entries = item.entries();
      if (entries.length === 0) return '{}';
      if (sortKeys) entries.sort((left, right) => compare(order(left[0]), order(right[0])));
      const pairs = entries.map(([key, member]) => quote(keyText(key)) + colon + write(member, inner));
      return `{${inner}${pairs.join(comma + inner)}${margin}}`;
    }
    const members = (item instanceof Tuple ? item.items : item).map((member) => write(member, inner));
    return members.length === 0 ? '[]' : `[${inner}${members.join(comma + inner)}${margin}]`;
  }
  return write(value, step === undefined ? '' : '\n');
}

function quoteAscii(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function writeFloat(value: number): string {
  return Number.isFinite(value) ? reprFloat(value) : String(value);
}

function keyText(key: Value): string {
  if (typeof key !== 'object' || key === null) return String(key);
  if (key instanceof Float) return writeFloat(key.value);
  const form = key instanceof PyObject ? key.serialised() : undefined;
  if (typeof form === 'string') return form;
  throw new InputError(`keys must be str, int, float, bool or None, not ${typeName(key)}`);
}

/** Python's `json.loads`. Unlike `JSON.parse` it keeps `1.0`, big integers and the order of numeric keys. */
export function fromJson(text: string): Value {
  const reader = new JsonReader(text);
  const value = reader.value(0);
  if (!Number.isNaN(reader.peek())) reader.fail('Extra data');
  return value;
}

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const PLAIN_STRING = /"[^"\\\x00-\x1f]*"/y;
const WORDS: readonly (readonly [string, Value])[] = [
  ['null', null],
  ['true', true],
  ['false', false],
  ['NaN', new Float(Number.NaN)],
  ['Infinity', new Float(Infinity)],
  ['-Infinity', new Float(-Infinity)],
];

class JsonReader {
  private offset = 0;
  constructor(private readonly text: string) {}

  /** The code of the next character that is not white space; NaN at the end. */
  peek(): number {
    let code = this.text.charCodeAt(this.offset);
    while (code === 32 || code === 10 || code === 13 || code === 9) code = this.text.charCodeAt(++this.offset);
    return code;
  }

  value(depth: number): Value {
    if (depth > LIMITS.valueDepth) this.fail(`Nested deeper than the limit of ${LIMITS.valueDepth} levels`);
    this.peek();
    const char = this.text[this.offset];
    if (char === '"') return this.string();
    if (char === '{') return this.dict(depth + 1);
    if (char === '[') return this.list(depth + 1);
    NUMBER.lastIndex = this.offset;
    const number = NUMBER.exec(this.text);
    if (number) {
      const [digits, fraction, exponent] = number;
      this.offset += digits.length;
      if (fraction ?? exponent) return new Float(Number(digits));
      return digits.length < 16 ? Number(digits) + 0 : int(BigInt(digits));
    }
    const word = WORDS.find(([spelling]) => this.text.startsWith(spelling, this.offset));
    if (!word) this.fail('Expecting value');
    this.offset += word[0].length;
    return word[1];
  }

  fail(message: string): never {
    const lines = this.text.slice(0, this.offset).split('\n');
    const column = (lines.at(-1)?.length ?? 0) + 1;
    throw new InputError(`${message}: line ${lines.length} column ${column} (char ${this.offset})`);
  }

  private take(char: string): boolean {
    if (this.peek() !== char.charCodeAt(0)) return false;
    this.offset++;
    return true;
  }

  private list(depth: number): Value[] {
    const list: Value[] = [];
    this.offset++;
    if (this.take(']')) return list;
    do list.push(this.value(depth));
    while (this.take(','));
    if (!this.take(']')) this.fail("Expecting ',' delimiter");
    return list;
  }

  private dict(depth: number): Dict {
    const dict = new Dict();
    this.offset++;
    if (this.take('}')) return dict;
    do {
      if (this.peek() !== 34) this.fail('Expecting property name enclosed in double quotes');
      const key = this.string();
      if (!this.take(':')) this.fail("Expecting ':' delimiter");
      dict.set(key, this.value(depth));
    } while (this.take(','));
    if (!this.take('}')) this.fail("Expecting ',' delimiter");
    return dict;
  }

  private string(): string {
    const { text, offset: start } = this;
    PLAIN_STRING.lastIndex = start;
    if (PLAIN_STRING.test(text)) {
      this.offset = PLAIN_STRING.lastIndex;
      return text.slice(start + 1, this.offset - 1);
    }
    let end = start + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    if (end >= text.length) this.fail('Unterminated string starting at');
    try {
      const string = JSON.parse(text.slice(start, end + 1)) as string;
      this.offset = end + 1;
      return string;
    } catch {
      return this.fail('Invalid escape or control character in the string starting at');
    }
  }
}
