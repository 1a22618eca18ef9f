import { LIMITS } from '../../../shared/limits.ts';
import { Bytes } from '../../values/bytes.ts';
import { Dict, Float, PyObject, Tuple, type Value } from '../../values/model.ts';
import { parseLiteral } from '../../values/python-literal.ts';
import { str } from '../../values/repr.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { Undefined } from '../../values/undefined.ts';
import { checkText, LimitError, step } from '../budget.ts';
import { plainKey } from '../lazy.ts';
import { MISSING_ELSE } from '../markers.ts';
import { Output } from '../output.ts';
import { Range } from '../range.ts';
import { isKept } from './kept-text.ts';

/**
 * What a template gave before 2.19: `text` in a file; otherwise `containers`, which is text unless it reads as a list,
 * dict or boolean; or with `jinja2_native` `literals`, where a value keeps its type and text is read as any literal.
 */
export type TextStyle = 'text' | 'containers' | 'literals';

export class TextOutput extends Output {
  private pieces = 0;
  private first: Value = null;
  private made = false;
  /** Left empty while there is only one piece. */
  private text = '';

  constructor(
    private readonly style: TextStyle,
    /** How None is printed. */
    private readonly none: string,
  ) {
    super();
  }

  override write(given: Value): void {
    const value = given instanceof Range ? given.items() : given === MISSING_ELSE ? '' : whole(given);
    if (++this.pieces === 1) this.first = value;
    else this.text = this.joined(this.pieces === 2) + this.printed(value);
    checkText(this.text.length);
  }

  override writeMade(value: Value): void {
    this.made = true;
    this.write(value);
  }

  override result(): Value {
    const { style, first } = this;
    const alone = this.pieces <= 1;
    if (style === 'literals' && alone && typeof first !== 'string') return first;
    // Printing it and reading it again would give the same.
    if (style === 'containers' && alone && isContainer(first) && isLiteral(first)) return first;
    const text = this.pieces === 0 ? '' : this.joined(alone);
    if (style === 'text' || (alone && !this.made && typeof first === 'string' && isKept(first))) return text;
    return style === 'containers' ? asContainer(text) : asLiteral(text);
  }

  private joined(alone: boolean): string {
    return alone ? this.printed(this.first) : this.text;
  }

  private printed(value: Value): string {
    return value === null ? this.none : value instanceof Bytes ? bytesToText(value.buffer) : str(value);
  }
}

function looksLikeValue(text: string): boolean {
  return text.startsWith('[') || text.startsWith('{') || text === 'True' || text === 'False';
}

export function asContainer(text: string): Value {
  if (!looksLikeValue(text) || endsIndented(text)) return text;
  return parseLiteral(text, undefined, { json: true }) ?? text;
}

function asLiteral(text: string): Value {
  const value = /^[ \t]/.test(text) || endsIndented(text) ? undefined : parseLiteral(text);
  if (value === undefined) return text;
  return typeof value === 'string' ? `${text.charAt(0)}${value}${text.charAt(0)}` : value;
}

/** Python takes spaces on a last line for an indentation, and gives up. */
function endsIndented(text: string): boolean {
  return /^\n[ \t]+$/.test(text.slice(Math.max(0, text.lastIndexOf('\n'))));
}

function isContainer(value: Value): boolean {
  return Array.isArray(value) || value instanceof Dict;
}

function isLiteral(value: Value): boolean {
  if (Array.isArray(value)) return value.every(isLiteral);
  if (value instanceof Dict) return value.values().every(isLiteral);
  if (value instanceof Tuple) return value.items.every(isLiteral);
  return !(value instanceof PyObject) && !(value instanceof Float && !Number.isFinite(value.value));
}

/** A copy with all that was lazy read. Unlike `finish` it keeps tuples, which are printed as such. */
function whole(value: Value, depth = 0): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Undefined) value.fail();
  if (depth > LIMITS.valueDepth) throw new LimitError(`A value nests deeper than ${LIMITS.valueDepth} levels.`);
  step();
  const member = (item: Value): Value => whole(item, depth + 1);
  if (Array.isArray(value)) return value.map(member);
  if (value instanceof Tuple) return new Tuple(value.items.map(member), value.names);
  return value instanceof Dict ? new Dict(value.entries().map(([key, item]) => [plainKey(key), member(item)])) : value;
}
