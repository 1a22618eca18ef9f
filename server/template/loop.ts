import { equals } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { Method } from '../values/method.ts';
import { PyObject, type Value } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';
import { step } from './budget.ts';

/**
 * The `loop` variable, which also hands the loop its items. The loop's condition is tested no further ahead than
 * needed, since templates end a loop early by a condition that the body changes.
 */
export class Loop extends PyObject {
  readonly typeName = 'LoopContext';
  private index = -1;
  private tested = 0;
  private readonly accepted: Value[];
  private lastChanged: Value[] | undefined;

  constructor(
    private readonly source: Value[],
    private readonly condition: ((item: Value) => boolean) | undefined,
    private readonly depth: number,
    private readonly recurse: ((items: Value) => Value) | undefined,
  ) {
    super();
    this.accepted = condition ? [] : source;
  }

  /** Moves to the next item; undefined after the last. */
  advance(): Value | undefined {
    step();
    return this.itemAt(++this.index);
  }

  repr(): string {
    return `<LoopContext ${this.index + 1}/${this.length()}>`;
  }

  override call([items = null]: Value[]): Value {
    if (!this.recurse) throw new InputError("The loop must have the 'recursive' marker to be called recursively.");
    return this.recurse(items);
  }

  override attribute(name: string): Value | undefined {
    const { index } = this;
    switch (name) {
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'first':
        return index === 0;
      case 'last':
        return this.itemAt(index + 1) === undefined;
      case 'length':
        return this.length();
      case 'revindex':
        return this.length() - index;
      case 'revindex0':
        return this.length() - index - 1;
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return this.neighbour(index - 1, 'previous');
      case 'nextitem':
        return this.neighbour(index + 1, 'next');
      case 'cycle':
        return new Method(name, (args) => this.cycle(args));
      case 'changed':
        return new Method(name, (args) => this.changed(args));
      default:
        return undefined;
    }
  }

  private itemAt(index: number): Value | undefined {
    while (this.condition && index >= this.accepted.length && this.tested < this.source.length) {
      step();
      const item = this.source[this.tested++] ?? null;
      if (this.condition(item)) this.accepted.push(item);
    }
    return this.accepted[index];
  }

  private length(): number {
    this.itemAt(this.source.length);
    return this.accepted.length;
  }

  private neighbour(index: number, which: string): Value {
    const item = this.itemAt(index);
    return item === undefined ? new Undefined(`there is no ${which} item`) : item;
  }

  private cycle(values: Value[]): Value {
    if (values.length === 0) throw new InputError('no items for cycling given');
    return values[this.index % values.length] ?? null;
  }

  private changed(values: Value[]): boolean {
    const last = this.lastChanged;
    this.lastChanged = values;
    return last === undefined || !equals(last, values);
  }
}
