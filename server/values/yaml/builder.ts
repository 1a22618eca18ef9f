import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import { LIMITS } from '../../../shared/limits.ts';
import type { Position } from '../../../shared/position.ts';
import { Bytes } from '../bytes.ts';
import { InputError, type Warn } from '../errors.ts';
import type { Lines } from '../lines.ts';
import { Dict, Tuple, type Value, VaultText } from '../model.ts';
import { noteDecrypted, place, writtenText } from '../origin.ts';
import { repr } from '../repr.ts';
import { OffsetPlacement } from './placement.ts';
import { impliedValue, readBoolean, readFloat, readInt, readTimestamp } from './scalars.ts';
import { QUOTE_TEMPLATE, tooDeep, yamlError } from './syntax.ts';

export interface DuplicateKey {
  key: Value;
  /** The later place, whose value counts. */
  position: Position;
  first: Position;
}

export interface YamlOptions {
  /** The path or name that positions carry. */
  file: string;
  /** The project's author wrote it: its strings may be templates, and its values get positions. */
  trusted: boolean;
  /** Before 2.19, a scalar with the tag `!unsafe` is text, whatever it looks like. */
  unsafeIsText?: boolean;
  /** Is told of each such scalar that is no text from 2.19 on. */
  onUnsafeText?(position: Position): void;
  /** Gives the plain text of an inline `!vault` value. It is called when the value is first read. */
  decrypt?(ciphertext: string, position: Position): string;
  /** Is told of duplicate keys, unless `onDuplicateKey` is given. */
  warn?: Warn;
  /** Is told of each `!vault` value as it is loaded. */
  onVault?(ciphertext: string, position: Position): void;
  onDuplicateKey?(duplicate: DuplicateKey): void;
}

const STANDARD = 'tag:yaml.org,2002:';

const TAGGED_SCALARS = new Map<string, (text: string) => Value | undefined>([
  [`${STANDARD}null`, () => null],
  [`${STANDARD}bool`, readBoolean],
  [`${STANDARD}int`, readInt],
  [`${STANDARD}float`, readFloat],
  [`${STANDARD}timestamp`, readTimestamp],
  [`${STANDARD}binary`, (text) => new Bytes(Buffer.from(text, 'base64'))],
]);
const TEXT_TAGS = new Set([`${STANDARD}str`, `${STANDARD}python/unicode`]);

interface Anchor {
  node: ParsedNode;
  /** Undefined until the node has been built. */
  built?: { value: Value; trusted: boolean; size: number; height: number };
}

/** Turns one document's tree into values. An alias shares its anchor's value, and counts as a copy of it. */
export class Builder {
  private readonly anchors = new Map<string, Anchor>();
  private readonly placements = new Map<Dict, OffsetPlacement>();
  private size = 0;
  private aliased = 0;
  private depth = 0;
  private deepest = 0;

  constructor(
    private readonly lines: Lines,
    private readonly options: YamlOptions,
  ) {}

  build(node: ParsedNode | null, trusted: boolean): Value {
    if (node === null) return null;
    if (isAlias(node)) return this.alias(node, trusted);
    if (node.anchor === undefined) return this.content(node, trusted);
    const known = this.anchors.get(node.anchor);
    if (known && known.node !== node) throw this.error(`the anchor &${node.anchor} is defined twice`, node);
    const anchor: Anchor = { node };
    if (!known) this.anchors.set(node.anchor, anchor);
    const { size, deepest } = this;
    this.deepest = this.depth;
    const value = this.content(node, trusted);
    anchor.built = { value, trusted, size: this.size - size, height: this.deepest - this.depth };
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  private alias(node: Alias.Parsed, trusted: boolean): Value {
    const anchor = this.anchors.get(node.source);
    if (!anchor)
      throw this.error(`the alias *${node.source} has no anchor before it`, node, 'Quote text that starts with *.');
    const { built } = anchor;
    if (!built) throw this.error(`the anchor &${node.source} contains itself`, node);
    this.aliased += built.size;
    if (this.aliased > LIMITS.yamlAliasedValues) {
      throw this.error(`its aliases expand to more than the limit of ${LIMITS.yamlAliasedValues} values`, node);
    }
    this.reach(this.depth + built.height, node);
    // Nothing below !unsafe is a template, wherever it was written.
    if (built.trusted && !trusted) return this.build(anchor.node, false);
    this.size += built.size;
    return built.value;
  }

  private content(node: Scalar.Parsed | YAMLMap.Parsed | YAMLSeq.Parsed, inherited: boolean): Value {
    this.size++;
    const unsafe = node.tag === '!unsafe';
    const trusted = inherited && !unsafe;
    const tag = unsafe || node.tag === '!' ? undefined : node.tag;
    if (isScalar(node))
      return unsafe && this.options.unsafeIsText ? this.unsafeText(node) : this.scalar(node, tag, trusted);
    this.reach(++this.depth, node);
    const value = isMap(node) ? this.mapping(node, trusted) : this.sequence(node, trusted);
    this.depth--;
    return tag === undefined ? value : this.taggedCollection(value, tag, node);
  }

  private reach(depth: number, node: ParsedNode): void {
    if (depth > LIMITS.yamlDepth) throw tooDeep(this.lines, node.range[0]);
    if (depth > this.deepest) this.deepest = depth;
  }

  private unsafeText(node: Scalar.Parsed): string {
    if (!staysText(node.source)) this.options.onUnsafeText?.(this.lines.position(node.range[0]));
    return node.source;
  }

  private scalar(node: Scalar.Parsed, tag: string | undefined, trusted: boolean): Value {
    const text = node.source;
    if (tag === '!vault' || tag === '!vault-encrypted')
      return vaultText(text, this.lines.position(node.range[0]), this.options);
    if (tag !== undefined && !TEXT_TAGS.has(tag)) {
      const read = TAGGED_SCALARS.get(tag);
      if (!read) throw this.unknownTag(tag, node);
      const value = this.read(read, node);
      if (value === undefined) throw this.error(`this value is no ${tag.slice(STANDARD.length)}`, node);
      return value;
    }
    // Under these tags PyYAML implies a type even for quoted text.
    if (tag === undefined && (node.type === 'PLAIN' || node.tag !== undefined)) {
      const value = this.read(impliedValue, node);
      if (value !== undefined) return value;
    }
    if (!trusted) return text;
    const mayBeTemplate = text.includes('{') || text.startsWith('#');
    return writtenText(text, mayBeTemplate ? this.lines.position(node.range[0]) : undefined);
  }

  private read(read: (text: string) => Value | undefined, node: Scalar.Parsed): Value | undefined {
    try {
      return read(node.source);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw this.error(error.message, node, 'If it is text, put quotes around it.');
    }
  }

  private sequence(node: YAMLSeq.Parsed, trusted: boolean): Value[] {
    const list = node.items.map((item) => this.build(item, trusted));
    if (this.options.trusted) {
      const placement = new OffsetPlacement(this.lines, node.range[0]);
      node.items.forEach(({ range }, index) => placement.add(index, range[0], range[0]));
      place(list, placement);
    }
    return list;
  }

  private mapping(node: YAMLMap.Parsed, trusted: boolean): Dict {
    let dict = new Dict();
    let placement = new OffsetPlacement(this.lines, node.range[0]);
    const merged: Dict[] = [];
    let firstOffsets: Dict | undefined;
    const keys: [Value, number][] = [];
    for (const pair of node.items) {
      if (isScalar(pair.key) && pair.key.source === '<<' && pair.key.type === 'PLAIN') {
        merged.push(...this.mergeSources(pair.value ?? pair.key, trusted));
        continue;
      }
      const key = this.key(pair.key, node, trusted);
      const offset = pair.key.range[0];
      const { size } = dict;
      dict.set(key, this.build(pair.value, trusted));
      if (dict.size === size) {
        firstOffsets ??= new Dict(keys);
        this.duplicate(key, offset, Number(firstOffsets.get(key)));
      } else if (firstOffsets) firstOffsets.set(key, offset);
      else keys.push([key, offset]);
      placement.add(key, offset, pair.value?.range[0] ?? offset);
    }
    if (merged.length > 0) {
      const own = placement;
      placement = new OffsetPlacement(this.lines, node.range[0]);
      for (const source of [...merged.map((other) => this.placements.get(other)), own])
        if (source) placement.addAll(source);
      dict = new Dict([...merged, dict].flatMap((source) => source.entries()));
    }
    if (this.options.trusted) {
      place(dict, placement);
      if (node.anchor !== undefined) this.placements.set(dict, placement);
    }
    return dict;
  }

  /** Lowest precedence first, which is also the order in which PyYAML lists their keys. */
  private mergeSources(node: ParsedNode, trusted: boolean): Dict[] {
    const value = this.build(node, trusted);
    const sources = Array.isArray(value) ? value.toReversed() : [value];
    if (sources.every((source) => source instanceof Dict)) return sources;
    throw this.error('<< takes a mapping or a list of mappings', node);
  }

  private key(node: ParsedNode, parent: YAMLMap.Parsed, trusted: boolean): Value {
    const key = this.build(node, trusted);
    if (key instanceof Dict && parent.flow) {
      throw this.error('a value that starts with a template is not quoted', parent, QUOTE_TEMPLATE);
    }
    if (key instanceof Dict || Array.isArray(key)) throw this.error('a list or mapping cannot be a key', node);
    return key;
  }

  private duplicate(key: Value, offset: number, firstOffset: number): void {
    const { onDuplicateKey, warn } = this.options;
    const duplicate = { key, position: this.lines.position(offset), first: this.lines.position(firstOffset) };
    if (onDuplicateKey) onDuplicateKey(duplicate);
    else warn?.(describeDuplicate(duplicate), duplicate.position);
  }

  private taggedCollection(value: Dict | Value[], tag: string, node: ParsedNode): Value {
    const kind = tag.startsWith(STANDARD) ? tag.slice(STANDARD.length) : '';
    if (value instanceof Dict) {
      if (kind === 'map' || kind === 'python/dict') return value;
      if (kind === 'set') return value.keys();
    } else if (kind === 'seq') return value;
    else if (kind === 'omap' || kind === 'pairs') {
      return value.map((item) => {
        const [pair, second] = item instanceof Dict ? item.entries() : [];
        if (!pair || second) throw this.error(`each item of !!${kind} must be a mapping with one key`, node);
        return new Tuple(pair);
      });
    }
    throw this.unknownTag(tag, node);
  }

  private unknownTag(tag: string, node: ParsedNode): InputError {
    return this.error(
      `the tag ${tag.replace(STANDARD, '!!')} is not known for this value`,
      node,
      'Quote text that starts with !.',
    );
  }

  private error(problem: string, node: ParsedNode, help?: string): InputError {
    return yamlError(problem, this.lines, node.range[0], help);
  }
}

export function describeDuplicate({ key, first }: DuplicateKey): string {
  return `The key ${repr(key)} is already set on line ${first.line}. Only the later value counts.`;
}

export function vaultText(ciphertext: string, position: Position, { decrypt, onVault }: YamlOptions): VaultText {
  onVault?.(ciphertext, position);
  let plain: string | undefined;
  return new VaultText(ciphertext, () => {
    if (plain !== undefined) return plain;
    if (!decrypt) throw new InputError('A vault value cannot be decrypted here.', { position });
    plain = decrypt(ciphertext, position);
    noteDecrypted(plain);
    return plain;
  });
}

function staysText(text: string): boolean {
  try {
    const value = impliedValue(text);
    return value === undefined || typeof value === 'string';
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
