import { InputError } from '../../values/errors.ts';
import { convert, formatValue } from '../../values/format.ts';
import type { Value } from '../../values/model.ts';
import { Undefined } from '../../values/undefined.ts';

/** How a field such as `{0.name[key]}` reaches into its argument. */
export interface Access {
  getAttribute(value: Value, name: string): Value;
  getItem(value: Value, key: Value): Value;
}

const FIELD = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;
const PARTS = /^([^.[!:]*)((?:\.[^.[!:]+|\[[^\]]+\])*)(?:!(.))?(?::(.*))?$/s;

/** Python's `str.format`. */
export function formatText(
  text: string,
  args: Value[],
  named: (name: string) => Value | undefined,
  access: Access,
): string {
  let automatic = 0;
  let manual = false;

  function argument(name: string): Value {
    const numbered = /^\d+$/.test(name);
    manual ||= numbered;
    const value = name === '' ? args[automatic++] : numbered ? args[Number(name)] : named(name);
    if (manual && automatic > 0) throw new InputError('A format cannot mix {} with numbered fields.');
    if (value === undefined) throw new InputError(`The format has no argument for {${name}}.`);
    return value;
  }

  function replace(whole: string, field: string | undefined): string {
    if (whole === '{{' || whole === '}}') return whole.charAt(0);
    const parts = field === undefined ? null : PARTS.exec(field);
    if (!parts) throw new InputError(`'${whole}' is not valid in a format string.`);
    const [, name = '', path = '', conversion, spec = ''] = parts;
    let value = argument(name);
    for (const [, attribute, key = ''] of path.matchAll(/\.([^.[]+)|\[([^\]]+)\]/g)) {
      value = attribute
        ? access.getAttribute(value, attribute)
        : access.getItem(value, /^\d+$/.test(key) ? Number(key) : key);
    }
    if (value instanceof Undefined) value.fail();
    return formatValue(conversion ? convert(value, conversion) : value, spec.replace(FIELD, replace));
  }

  return text.replace(FIELD, replace);
}
