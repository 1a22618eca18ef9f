import { Lines } from './lines.ts';
import type { Value } from './model.ts';
import { Builder, type YamlOptions } from './yaml/builder.ts';
import { parseCommonForms } from './yaml/common-forms.ts';
import { parseDocuments, yamlError } from './yaml/syntax.ts';

export type { DuplicateKey, YamlOptions } from './yaml/builder.ts';

/** One document, as PyYAML reads it for Ansible. An empty text is `None`. */
export function loadYaml(text: string, options: YamlOptions): Value {
  const clean = normalised(text);
  const lines = new Lines(clean, options.file);
  const common = parseCommonForms(clean);
  const [document, second] = common ? [] : parseDocuments(clean, lines);
  if (second) throw yamlError('a second document starts here, and only one is allowed', lines, second.range[0]);
  return new Builder(lines, options).build(common ?? document?.contents ?? null, options.trusted);
}

export function loadAllYaml(text: string, options: YamlOptions): Value[] {
  const clean = normalised(text);
  const lines = new Lines(clean, options.file);
  return parseDocuments(clean, lines).map(({ contents }) =>
    new Builder(lines, options).build(contents, options.trusted),
  );
}

function normalised(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}
