import type { Position } from '../../shared/position.ts';
import type { ProjectFiles } from '../project/files.ts';
import { Bytes } from '../values/bytes.ts';
import { Dict, Float, PyObject, TemplateText, Tuple, type Value, VaultText } from '../values/model.ts';

/** Python's values inside arrays and object literals, as JSON that loses nothing. */
export function encode(data: unknown): string {
  return JSON.stringify(pack(data) ?? null);
}

export function decode(text: string, files: ProjectFiles): unknown {
  return unpack(JSON.parse(text), files);
}

// Every array is tagged by its first member, so that no data can pass for another type.
function pack(data: unknown): unknown {
  if (typeof data === 'bigint') return ['int', String(data)];
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return ['list', data.map(pack)];
  if (data instanceof Dict) return ['dict', data.keys().map(pack), data.values().map(pack)];
  if (data instanceof Float) return ['float', Object.is(data.value, -0) ? '-0' : String(data.value)];
  if (data instanceof Tuple) return ['tuple', data.items.map(pack)];
  if (data instanceof TemplateText) return ['template', data.source, data.position];
  if (data instanceof Bytes) return ['bytes', data.buffer.toString('base64')];
  if (data instanceof VaultText) return ['yaml', `!vault ${JSON.stringify(data.ciphertext)}`];
  if (data instanceof PyObject) {
    return /^date(time)?$/.test(data.typeName) ? ['yaml', data.str()] : pack(data.serialised() ?? data.str());
  }
  const fields: Record<string, unknown> = {};
  for (const name in data) {
    const field = (data as Record<string, unknown>)[name];
    if (field !== undefined) fields[name] = pack(field);
  }
  return fields;
}

function unpack(packed: unknown, files: ProjectFiles): unknown {
  if (typeof packed !== 'object' || packed === null) return packed;
  if (!Array.isArray(packed)) {
    return Object.fromEntries(Object.entries(packed).map(([name, field]) => [name, unpack(field, files)]));
  }
  const [tag, first, second] = packed as [string, unknown, unknown];
  const members = (list: unknown): Value[] => (list as unknown[]).map((member) => unpack(member, files) as Value);
  switch (tag) {
    case 'list':
      return members(first);
    case 'dict': {
      const values = members(second);
      return new Dict(members(first).map((key, index) => [key, values[index] ?? null]));
    }
    case 'int':
      return BigInt(first as string);
    case 'float':
      return new Float(Number(first));
    case 'tuple':
      return new Tuple(members(first));
    case 'template':
      return new TemplateText(first as string, (second ?? undefined) as Position | undefined);
    case 'bytes':
      return new Bytes(Buffer.from(first as string, 'base64'));
    case 'yaml':
      return files.parseYaml(first as string, '<journal>');
    default:
      throw new Error(`the journal holds a value of the unknown type "${tag}"`);
  }
}
