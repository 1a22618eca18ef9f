import { fromJson } from '../../values/json.ts';
import { Dict, type Value } from '../../values/model.ts';
import type { Collector } from './probe.ts';

/** The `*.fact` files of `fact_path`: JSON or INI, or programs that print one of them. */
export const local: Collector = {
  commands: {
    local: `for file in "$fact_path"/*.fact; do
[ -f "$file" ] || continue
section "fact:$file"
if [ -x "$file" ]; then "$file" || section "failed:$file"; else cat "$file" || section "failed:$file"; fi
done`,
  },
  facts(seen) {
    const failed = new Set(seen.sections('failed:').map(([file]) => file));
    const facts = seen
      .sections('fact:')
      .map(([file, text]): [string, Value] => [
        file.slice(file.lastIndexOf('/') + 1, -'.fact'.length),
        failed.has(file) ? `Failure executing fact script (${file})` : parseFact(file, text.replace(/^\ufeff/, '')),
      ]);
    return { local: new Dict(facts) };
  },
};

function parseFact(file: string, text: string): Value {
  try {
    return fromJson(text);
  } catch {
    return parseIni(text) ?? `error loading facts as JSON or ini - please check content: ${file}`;
  }
}

/** As Python's configparser: keys in lower case, indented lines continue a value, and DEFAULT is in every section. */
function parseIni(text: string): Dict | undefined {
  const sections = new Map<string, Map<string, string>>();
  let section: Map<string, string> | undefined;
  let last: { key: string; indent: number } | undefined;
  for (const line of text.split('\n')) {
    const content = line.trim();
    if (/^(?:[#;]|$)/.test(content)) continue;
    const indent = line.search(/\S/);
    const [, name] = /^\[(.+)\]/.exec(content) ?? [];
    const [, key, value = ''] = /^([^=:]+)[=:](.*)$/.exec(content) ?? [];
    if (last && indent > last.indent) section?.set(last.key, `${section.get(last.key)}\n${content}`);
    else if (name) {
      sections.set(name, (section = new Map()));
      last = undefined;
    } else if (section && key) {
      last = { key: key.trim().toLowerCase(), indent };
      section.set(last.key, value.trim());
    } else return undefined;
  }
  const common = [...(sections.get('DEFAULT') ?? [])];
  sections.delete('DEFAULT');
  return new Dict([...sections].map(([name, fields]) => [name, new Dict([...common, ...fields])]));
}
