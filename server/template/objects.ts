import { InputError } from '../values/errors.ts';
import { Method } from '../values/method.ts';
import { type Dict, PyObject, Tuple, type Value } from '../values/model.ts';
import { repr } from '../values/repr.ts';

/** What `namespace()` gives: attributes that `set` may change from inside a loop. */
export class Namespace extends PyObject {
  readonly typeName = 'Namespace';
  constructor(readonly attributes: Dict) {
    super();
  }
  repr(): string {
    return `<Namespace ${repr(this.attributes)}>`;
  }
  override attribute(name: string): Value | undefined {
    return this.attributes.get(name);
  }
}

/** What `cycler()` gives. */
export class Cycler extends PyObject {
  readonly typeName = 'Cycler';
  private index = 0;
  constructor(private readonly values: Value[]) {
    super();
    if (values.length === 0) throw new InputError('at least one item has to be provided');
  }
  repr(): string {
    return '<Cycler>';
  }
  override attribute(name: string): Value | undefined {
    switch (name) {
      case 'current':
        return this.values[this.index];
      case 'pos':
        return this.index;
      case 'items':
        return new Tuple(this.values);
      case 'next':
        return new Method(name, () => this.moveTo(this.index + 1));
      case 'reset':
        return new Method(name, () => (this.moveTo(0), null));
      default:
        return undefined;
    }
  }
  private moveTo(index: number): Value {
    const current = this.values[this.index] ?? null;
    this.index = index % this.values.length;
    return current;
  }
}
