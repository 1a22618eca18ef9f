import { Lines } from './lines.ts';
import type { Value } from './model.ts';
import { Builder, type YamlOptions } from './yaml/builder.ts';
import { parseDocuments, yamlError } from './yaml/syntax.ts';

export type { DuplicateKey, YamlOptions } from './yaml/builder.ts';

/** One document, as PyYAML reads it for Ansible. An empty text is `None`. */
export function loadYaml(text: string, options: YamlOptions): Value {
  const { lines, documents } = parse(text, options.file);
  const [document, second] = documents;
  if (second) throw yamlError('a second document starts here, and only one is allowed', lines, second.range[0]);
  return new Builder(lines, options).build(document?.contents ?? null, options.trusted);
}

export function loadAllYaml(text: string, options: YamlOptions): Value[] {
  const { lines, documents } = parse(text, options.file);
  return documents.map((document) => new Builder(lines, options).build(document.contents, options.trusted));
}

function parse(text: string, file: string): { lines: Lines; documents: ReturnType<typeof parseDocuments> } {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lines = new Lines(clean, file);
  return { lines, documents: parseDocuments(clean, lines) };
}
