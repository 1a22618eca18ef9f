import type { Position } from '../../shared/position.ts';
import { InputError } from './errors.ts';
import { fromJson } from './json.ts';
import { Dict, type Value } from './model.ts';
import { place, positionOf, positionOfKey, positionOfValue, writtenText } from './origin.ts';
import { vaultText } from './yaml/builder.ts';
import { loadYaml, type YamlOptions } from './yaml-load.ts';

/** A file of the project as Ansible reads it: as JSON if it is that (where `1e3` is a number), otherwise as YAML. */
export function loadJsonOrYaml(text: string, options: YamlOptions): Value {
  const json = /^\s*[[{]/.test(text) ? attempt(() => fromJson(text)) : undefined;
  if (json === undefined) return loadYaml(text, options);
  // JSON is also YAML, whose slower parser is asked only when somebody wants a position.
  const twin = once(() => attempt(() => loadYaml(text, { file: options.file, trusted: true })));
  return trustJson(json, options, twin);
}

/**
 * Makes templates of the strings in parsed JSON, and honours Ansible's `__ansible_vault` and `__ansible_unsafe`.
 * `twin` gives the same value with positions.
 */
export function trustJson(value: Value, options: YamlOptions, twin?: () => Value | undefined): Value {
  const top: Position = { file: options.file, line: 1, column: 1 };
  if (typeof value === 'string') {
    return options.trusted ? writtenText(value, value.includes('{') ? (positionOf(twin?.()) ?? top) : top) : value;
  }
  if (!Array.isArray(value) && !(value instanceof Dict)) return value;
  if (value instanceof Dict) {
    const [ciphertext, unsafe] = [value.get('__ansible_vault'), value.get('__ansible_unsafe')];
    if (typeof ciphertext === 'string') return vaultText(ciphertext, top, options);
    if (typeof unsafe === 'string') return unsafe;
  }
  const known = twin && once(twin);
  const child = (item: Value, key: Value): Value => trustJson(item, options, known && (() => memberOf(known(), key)));
  const result = Array.isArray(value)
    ? value.map(child)
    : new Dict(value.entries().map(([key, item]) => [key, child(item, key)]));
  if (known) {
    place(result, {
      get start() {
        return positionOf(known()) ?? top;
      },
      member(key) {
        const container = known();
        if (!Array.isArray(container) && !(container instanceof Dict)) return undefined;
        const position = positionOfKey(container, key);
        return position && { key: position, value: positionOfValue(container, key) ?? position };
      },
    });
  }
  return result;
}

function memberOf(container: Value | undefined, key: Value): Value | undefined {
  if (container instanceof Dict) return container.get(key);
  return Array.isArray(container) && typeof key === 'number' ? container[key] : undefined;
}

function once(compute: () => Value | undefined): () => Value | undefined {
  let kept: { value: Value | undefined } | undefined;
  return () => (kept ??= { value: compute() }).value;
}

function attempt(parse: () => Value): Value | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
