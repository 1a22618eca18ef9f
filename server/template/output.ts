import { Dict, type Value } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';
import { activity, checkText } from './budget.ts';
import { printed } from './finish.ts';

/** What a template, macro or `set` block has put out. One value alone keeps its type; several are joined as text. */
export class Output {
  /** After `extends`, a template's own output is dropped. */
  muted = false;
  /** Set by `break` and `continue`: statements are passed over until their loop clears it. */
  jump: 'break' | 'continue' | undefined;
  private content: Value = null;

  write(value: Value): void {
    if (value === null) return;
    if (value instanceof Undefined) value.fail();
    const { content } = this;
    if (content === null) {
      this.content = activity.onCopies ? snapshot(value) : value;
      return;
    }
    const text =
      (typeof content === 'string' ? content : printed(content)) + (typeof value === 'string' ? value : printed(value));
    checkText(text.length);
    this.content = text;
  }

  /** None where nothing was put out. */
  result(): Value {
    return this.content;
  }
}

/** The template may yet change a container that it has put out. */
function snapshot(value: Value): Value {
  return Array.isArray(value) ? [...value] : value instanceof Dict ? value.copy() : value;
}
