import { Bytes } from './bytes.ts';
import { PyDate, PyDateTime } from './dates.ts';
import { InputError } from './errors.ts';
import { Dict, Float, isInt, Tuple, type Value, VaultText } from './model.ts';
import { compare } from './order.ts';
import { reprFloat, typeName } from './repr.ts';
import { impliedValue } from './yaml/scalars.ts';
import { chooseStyle, type ScalarStyle, YAML_BREAK } from './yaml-scalar-style.ts';
import { YamlWriter } from './yaml-writer.ts';

export interface YamlDumpOptions {
  /** Whether collections go in brackets. Unless it is given, those do that hold only scalars. */
  flow?: boolean;
  indent?: number;
  width?: number;
  /** True unless given. */
  sortKeys?: boolean;
  style?: ScalarStyle;
  /** Text of several lines is a literal block, where it can be. */
  blockText?: boolean;
  explicitStart?: boolean;
  explicitEnd?: boolean;
  canonical?: boolean;
  lineBreak?: string;
  /** Whether a collection that appears again, directly in this parent, is written as an alias. Never, unless given. */
  isShared?(collection: Value, parent: Value): boolean;
  /** What to write in place of a member, by its key or index. */
  standIn?(parent: Value, key: Value): Value | undefined;
  /** Told how each scalar came out, with its quotes, escapes and folds. */
  onScalar?(text: string, written: string): void;
}

/** The text that PyYAML with libyaml writes for a value, byte for byte. */
export function toYaml(value: Value, options: YamlDumpOptions = {}): string {
  const { indent = 2, width = 80, lineBreak = '\n' } = options;
  const step = indent > 1 && indent < 10 ? indent : 2;
  const writer = new YamlWriter(step, width < 0 ? Infinity : width > step * 2 ? width : 80, lineBreak);
  const root = represent(value, { options, collections: new Map(), anchors: 0 });
  if (options.explicitStart || options.canonical) writer.token('---');
  if (options.canonical) writer.newLine();
  new Emitter(writer, options.canonical ?? false, options.onScalar).node(root, 'item');
  writer.newLine();
  if (options.explicitEnd || writer.openEnded) {
    writer.token('...');
    writer.newLine();
  }
  return writer.output;
}

interface Scalar {
  tag: string;
  text: string;
  style: ScalarStyle;
}

interface Collection {
  tag: '!!seq' | '!!map';
  /** For a mapping, keys and values in turn. */
  children: YamlNode[];
  flow: boolean;
  anchor?: string;
}

type YamlNode = Scalar | Collection;

interface Document {
  options: YamlDumpOptions;
  collections: Map<Value, Collection>;
  anchors: number;
}

function floatText(number: number): string {
  return reprFloat(number)
    .replace(/inf|nan/, '.$&')
    .replace(/^(-?\d+)e/, '$1.0e');
}

function represent(value: Value, document: Document, shared = false): YamlNode {
  const style = document.options.style ?? '';
  if (typeof value === 'string')
    return { tag: '!!str', text: value, style: document.options.blockText && YAML_BREAK.test(value) ? '|' : style };
  if (value === null) return { tag: '!!null', text: 'null', style };
  if (typeof value === 'boolean') return { tag: '!!bool', text: String(value), style };
  if (isInt(value)) return { tag: '!!int', text: String(value), style };
  if (value instanceof Float) return { tag: '!!float', text: floatText(value.value), style };
  if (Array.isArray(value) || value instanceof Tuple || value instanceof Dict)
    return representCollection(value, document, shared);
  if (value instanceof PyDate || value instanceof PyDateTime) return { tag: '!!timestamp', text: value.str(), style };
  if (value instanceof VaultText) return { tag: '!vault', text: value.ciphertext, style: '|' };
  if (value instanceof Bytes) {
    return { tag: '!!binary', text: value.buffer.toString('base64').replace(/.{1,76}/g, '$&\n'), style: '|' };
  }
  const standIn = value.serialised();
  if (standIn === undefined) throw new InputError(`YAML has no form for a ${typeName(value)}`);
  return represent(standIn, document);
}

/** Keys that have no order among them, such as numbers and strings, stay as they are. */
function sortedEntries(dict: Dict): [Value, Value][] {
  const entries = dict.entries();
  try {
    return entries.toSorted(([left], [right]) => compare(left, right));
  } catch (error) {
    if (error instanceof InputError) return entries;
    throw error;
  }
}

function representCollection(value: Value[] | Tuple | Dict, document: Document, shared: boolean): Collection {
  const seen = shared ? document.collections.get(value) : undefined;
  if (seen) {
    seen.anchor ??= `id${String(++document.anchors).padStart(3, '0')}`;
    return seen;
  }
  const { flow, sortKeys = true, standIn } = document.options;
  const node: Collection = { tag: value instanceof Dict ? '!!map' : '!!seq', children: [], flow: false };
  if (shared) document.collections.set(value, node);
  const members =
    value instanceof Dict
      ? (sortKeys ? sortedEntries(value) : value.entries()).flatMap(([key, item]) => [
          key,
          standIn?.(value, key) ?? item,
        ])
      : value instanceof Tuple
        ? value.items
        : Array.from(value.keys(), (index) => standIn?.(value, index) ?? value[index] ?? null);
  node.children = members.map((member) =>
    represent(member, document, typeof member === 'object' && document.options.isShared?.(member, value)),
  );
  node.flow = flow ?? node.children.every((child) => 'text' in child && child.style === '');
  return node;
}

function readsAsOtherType(text: string): boolean {
  try {
    return text === '=' || text === '<<' || impliedValue(text) !== undefined;
  } catch (error) {
    // It looks like a number or a date, and is not a valid one.
    if (error instanceof InputError) return true;
    throw error;
  }
}

const LONGEST_PLAIN_KEY = 128;
const IMPLIED_TAGS = new Set(['!!str', '!!null', '!!bool', '!!int', '!!float', '!!timestamp']);

type Role = 'item' | 'key' | 'value';

class Emitter {
  private flowDepth = 0;
  private readonly written = new Set<Collection>();

  constructor(
    private readonly writer: YamlWriter,
    private readonly canonical: boolean,
    private readonly onScalar: YamlDumpOptions['onScalar'],
  ) {}

  node(node: YamlNode, role: Role): void {
    if ('text' in node) return this.scalar(node, role === 'key');
    if (this.written.has(node)) return this.writer.token(`*${node.anchor}`);
    this.written.add(node);
    if (node.anchor) this.writer.token(`&${node.anchor}`);
    if (this.canonical) this.writer.token(node.tag);
    if (node.flow || this.flowDepth > 0 || this.canonical || node.children.length === 0) this.flowCollection(node);
    else this.blockCollection(node, role);
  }

  private indented(indent: number, write: () => void): void {
    const outer = this.writer.indent;
    this.writer.indent = indent;
    write();
    this.writer.indent = outer;
  }

  private get deeper(): number {
    return Math.max(this.writer.indent, 0) + this.writer.step;
  }

  private scalar({ tag, text, style: wanted }: Scalar, isKey: boolean): void {
    const place = { inFlow: this.flowDepth > 0, isKey, mistakable: tag === '!!str' && readsAsOtherType(text) };
    const style = chooseStyle(text, this.canonical ? '"' : wanted, place);
    if (this.canonical || !IMPLIED_TAGS.has(tag)) this.writer.token(tag);
    else if (tag !== '!!str' && style !== '') this.writer.token('!');
    // Slicing all that is written so far would flatten it once for each scalar.
    const before = this.writer.output;
    this.writer.output = '';
    this.indented(this.deeper, () => this.writer.scalar(text, style, !isKey));
    this.onScalar?.(text, this.writer.output);
    this.writer.output = before + this.writer.output;
  }

  private isSimpleKey(key: YamlNode): boolean {
    if (this.canonical) return false;
    if (!('text' in key)) return key.children.length === 0;
    return Buffer.byteLength(key.text) <= LONGEST_PLAIN_KEY && !YAML_BREAK.test(key.text);
  }

  private entries({ tag, children }: Collection): [first: YamlNode, value?: YamlNode][] {
    if (tag === '!!seq') return children.map((child) => [child]);
    return children.flatMap((key, index) => (index % 2 === 0 ? [[key, children[index + 1]]] : []));
  }

  private pair(key: YamlNode, value: YamlNode, mark: (indicator: string) => void): void {
    if (this.isSimpleKey(key)) {
      this.node(key, 'key');
      this.writer.attach(':');
    } else {
      mark('?');
      this.node(key, 'value');
      mark(':');
    }
    this.node(value, 'value');
  }

  private blockCollection(node: Collection, role: Role): void {
    const { writer } = this;
    // A sequence under a key is not indented.
    const level = node.tag === '!!seq' && role === 'value' && !writer.inIndentation;
    this.indented(writer.indent < 0 ? 0 : level ? writer.indent : this.deeper, () => {
      for (const [first, value] of this.entries(node)) {
        if (value) {
          writer.newLine();
          this.pair(first, value, (indicator) => writer.marker(indicator));
        } else {
          writer.marker('-');
          this.node(first, 'item');
        }
      }
    });
  }

  private flowCollection(node: Collection): void {
    const { writer } = this;
    const wrap = (): void => (this.canonical || writer.overflows ? writer.newLine() : undefined);
    const mark = (indicator: string): void => {
      if (indicator === ':') wrap();
      writer.token(indicator);
    };
    writer.bracket(node.tag === '!!seq' ? '[' : '{');
    this.flowDepth++;
    this.indented(this.deeper, () => {
      for (const [index, [first, value]] of this.entries(node).entries()) {
        if (index > 0) writer.attach(',');
        wrap();
        if (value) this.pair(first, value, mark);
        else this.node(first, 'item');
      }
    });
    this.flowDepth--;
    if (this.canonical && node.children.length > 0) {
      writer.attach(',');
      writer.newLine();
    }
    writer.attach(node.tag === '!!seq' ? ']' : '}');
  }
}
