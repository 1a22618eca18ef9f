import { asBoolean, numeric } from '../../values/compare.ts';
import { PyDateTime } from '../../values/dates.ts';
import { fromJson } from '../../values/json.ts';
import { Dict, Tuple, type Value } from '../../values/model.ts';
import { parseLiteral } from '../../values/python-literal.ts';
import { str } from '../../values/repr.ts';

// Ansible's conversions of an argument to its declared type. Each gives undefined for what it cannot convert.

const DECIMAL = /^\s*[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

/** A timestamp reaches Ansible's modules as JSON has it, and so with a `T`. */
export function toText(value: Value): string {
  return value instanceof PyDateTime ? value.isoformat() : str(value);
}

export function toFloat(value: Value): number | undefined {
  if (typeof value === 'string') return DECIMAL.test(value) ? Number(value.replaceAll('_', '')) : undefined;
  const number = numeric(value);
  return number === undefined ? undefined : Number(number);
}

export function toInt(value: Value): number | undefined {
  const number = toFloat(value);
  return Number.isInteger(number) ? number : undefined;
}

export function toList(value: Value): Value[] | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Tuple) return [...value.items];
  if (typeof value === 'string') return value.split(',');
  return numeric(value) === undefined ? undefined : [str(value)];
}

/** Takes a dict, its text in JSON or Python, or `key=value` pairs separated by commas or spaces. */
export function toMapping(value: Value): Dict | undefined {
  if (value instanceof Dict) return value;
  if (typeof value !== 'string') return undefined;
  if (value.startsWith('{')) return parseObject(value);
  const pairs = new Dict();
  for (const [field] of value.matchAll(/(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^, ])+/gs)) {
    const text = field.replace(/\\(.)|"([^"]*)"|'([^']*)'/gs, '$1$2$3');
    const sign = text.indexOf('=');
    if (sign < 0) return undefined;
    pairs.set(text.slice(0, sign), text.slice(sign + 1));
  }
  return pairs.size > 0 ? pairs : undefined;
}

function parseObject(text: string): Dict | undefined {
  let parsed: Value | undefined;
  try {
    parsed = fromJson(text);
  } catch {
    parsed = parseLiteral(text);
  }
  return parsed instanceof Dict ? parsed : undefined;
}

/** YAML reads an unquoted `yes` as a boolean. It still selects the one choice that means the same. */
export function matchChoice(text: string, choices: readonly string[]): string | undefined {
  if (choices.includes(text)) return text;
  if (text !== 'True' && text !== 'False') return undefined;
  const alike = choices.filter((choice) => asBoolean(choice) === (text === 'True'));
  return alike.length === 1 ? alike[0] : undefined;
}
