import { Dict, Float, TemplateText, Tuple, type Value } from './model.ts';

/** Python's `str()`. */
export function str(value: Value): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null && 'str' in value ? value.str() : repr(value);
}

/** Python's `repr()`. */
export function repr(value: Value): string {
  if (typeof value === 'string') return reprString(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null) return 'None';
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (value instanceof Float) return reprFloat(value.value);
  if (value instanceof Tuple) return `(${value.items.map(repr).join(', ')}${value.items.length === 1 ? ',' : ''})`;
  if (value instanceof Dict) {
    const pairs = value.entries().map(([key, item]) => `${repr(key)}: ${repr(item)}`);
    return `{${pairs.join(', ')}}`;
  }
  return value instanceof TemplateText ? reprString(value.source) : value.repr();
}

/** Python's name for the type of a value. */
export function typeName(value: Value): string {
  if (typeof value === 'string') return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (value === null) return 'NoneType';
  if (typeof value !== 'object') return 'int';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Float) return 'float';
  if (value instanceof Tuple) return 'tuple';
  return value instanceof Dict ? 'dict' : value.typeName;
}

export function reprFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value < 0 ? '-inf' : 'inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function reprString(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(/[\\']|(?! )[\p{C}\p{Z}]/gu, (char) => {
    if (char === "'") return quote === "'" ? "\\'" : char;
    const code = char.codePointAt(0) ?? 0;
    const [prefix, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return ESCAPES[char] ?? `\\${prefix}${code.toString(16).padStart(width, '0')}`;
  });
  return quote + body + quote;
}
