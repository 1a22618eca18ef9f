import { PyObject, type Value } from './model.ts';

/** A method of an object, bound and ready for a template to call. */
export class Method extends PyObject {
  readonly typeName = 'builtin_function_or_method';
  constructor(
    readonly name: string,
    private readonly run: (args: Value[], keywords: ReadonlyMap<string, Value>) => Value,
  ) {
    super();
  }
  repr(): string {
    return `<built-in method ${this.name}>`;
  }
  override call(args: Value[], keywords: ReadonlyMap<string, Value>): Value {
    return this.run(args, keywords);
  }
}
