import { contains, length } from '../../values/iterate.ts';
import { Method } from '../../values/method.ts';
import { PyObject, type Value } from '../../values/model.ts';
import { isWritten } from '../../values/origin.ts';
import { typeName } from '../../values/repr.ts';
import { Undefined } from '../../values/undefined.ts';

/** Before 2.19 the text of a project has a type of its own. */
export function olderTypeName(value: Value): string {
  if (value instanceof Undefined) return 'AnsibleUndefined';
  return typeof value === 'string' && isWritten(value) ? 'AnsibleUnicode' : typeName(value);
}

/** It has a name and nothing else, so it leads nowhere. */
class Type extends PyObject {
  readonly typeName = 'type';
  constructor(private readonly name: string) {
    super();
  }
  repr(): string {
    return `<class '${this.name}'>`;
  }
  override equals(other: Value): boolean {
    return other instanceof Type && other.name === this.name;
  }
  override attribute(name: string): Value | undefined {
    return name === '__name__' ? this.name : undefined;
  }
}

/** Before 2.19 a template sees Python's own attributes. These are the ones that projects use. */
export function specialAttribute(value: Value, name: string): Value | undefined {
  if (value instanceof Undefined) return undefined;
  if (name === '__class__') return new Type(olderTypeName(value));
  if (name === '__len__') return new Method(name, () => length(value));
  return name === '__contains__' ? new Method(name, ([item = null]) => contains(value, item)) : undefined;
}
