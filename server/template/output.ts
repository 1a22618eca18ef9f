import { Dict, type Value } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';
import { activity, checkItems, checkText } from './budget.ts';
import { printed } from './finish.ts';
import { isPrivateCopy } from './lazy.ts';

/** What a template, macro or `set` block has put out. One value alone keeps its type; several are joined as text. */
export class Output {
  /** After `extends`, a template's own output is dropped. */
  muted = false;
  /** Set by `break` and `continue`: statements are passed over until their loop clears it. */
  jump: 'break' | 'continue' | undefined;
  private content: Value = null;
  /** From the first variable on that the template may yet change: as in Ansible, it is printed as it ends up. */
  private readonly waiting: Value[] = [];

  write(value: Value): void {
    if (value === null) return;
    if (value instanceof Undefined) value.fail();
    const waits = activity.onCopies && isPrivateCopy(value);
    const piece = activity.onCopies && !waits ? snapshot(value) : value;
    if (waits || this.waiting.length > 0) checkItems(this.waiting.push(piece));
    else this.append(piece);
  }

  /** For text that the template has made itself, which only versions before 2.19 tell from any other. */
  writeMade(value: Value): void {
    this.write(value);
  }

  /** None where nothing was put out. */
  result(): Value {
    for (const value of this.waiting.splice(0)) this.append(value);
    return this.content;
  }

  private append(value: Value): void {
    const { content } = this;
    if (content === null) {
      this.content = value;
      return;
    }
    const text =
      (typeof content === 'string' ? content : printed(content)) + (typeof value === 'string' ? value : printed(value));
    checkText(text.length);
    this.content = text;
  }
}

/** A list or dict that the template has made itself is printed as it is now. */
function snapshot(value: Value): Value {
  return Array.isArray(value) ? [...value] : value instanceof Dict ? value.copy() : value;
}
