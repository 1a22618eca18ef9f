import { PyObject, type Value } from '../../values/model.ts';
import { repr, str } from '../../values/repr.ts';
import { activity } from '../budget.ts';

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&#34;',
  "'": '&#39;',
};

/** Text that is already safe in HTML, so that `escape` leaves it alone. */
export class Markup extends PyObject {
  readonly typeName = 'Markup';
  constructor(readonly text: string) {
    super();
  }
  repr(): string {
    return `Markup(${repr(this.text)})`;
  }
  override str(): string {
    return this.text;
  }
  override truthy(): boolean {
    return this.text !== '';
  }
  override equals(other: Value): boolean {
    return this.text === (other instanceof Markup ? other.text : other);
  }
  override serialised(): Value {
    return this.text;
  }
  override items(): Value[] {
    return Array.from(this.text);
  }
}

/**
 * In a list or dict, and as the value of a variable, escaped text is a plain string. Until the outermost template is
 * through, such a string is known again by its text.
 */
export function asMember(value: Value): Value {
  if (!(value instanceof Markup)) return value;
  (activity.escaped ??= new Set()).add(value.text);
  return value.text;
}

/** For a value that may have gone through `asMember`. */
export function marked(value: Value): Value {
  return typeof value === 'string' && activity.escaped?.has(value) ? new Markup(value) : value;
}

const PICKS = /(?:^|\.)(?:first|last|min|max|random)$/;
const KEEPS = /(?:^|\.)(?:lower|upper|capitalize|trim|center|indent)$/;

/** What a filter gives is escaped where it has picked such a member, or only reshaped such a text. */
export function passedOn(filter: string, input: Value, result: Value): Value {
  if (typeof result !== 'string') return result;
  if (input instanceof Markup) return KEEPS.test(filter) ? new Markup(result) : result;
  return activity.escaped && Array.isArray(input) && PICKS.test(filter) ? marked(result) : result;
}

export function isText(value: Value): value is string | Markup {
  return typeof value === 'string' || value instanceof Markup;
}

export function escapeHtml(value: Value): string {
  return value instanceof Markup ? value.text : str(value).replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);
}
