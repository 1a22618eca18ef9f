import { lines, sh } from '../transport/sh.ts';
import { Dict, type Value } from '../values/model.ts';
import { defineModule, done } from './define.ts';
import { MATCHED } from '../values/matched-words.ts';
import { expandedWords } from './system/expansion.ts';
import { nonEmptyLines, runTool, valued } from './system/tools.ts';
import { ModuleFailure } from './types.ts';

const COLON_SEPARATED = new Set(['passwd', 'shadow', 'group', 'gshadow']);
const KEY_MISSING = 2;
const FAILURES: Record<number, string> = {
  1: 'Missing arguments, or database unknown.',
  2: MATCHED.keyMissing,
  3: 'Enumeration not supported on this database.',
  127: 'Failed to find required executable "getent"',
};

export default defineModule({
  options: {
    database: { type: 'str', required: true },
    key: { type: 'str' },
    service: { type: 'str' },
    split: { type: 'str' },
    fail_key: { type: 'bool', default: true },
  },
  repeatable: true,
  async decide({ database, key, service, split, fail_key: failKey }, host) {
    const { assignments, words } = expandedWords(key === undefined ? [] : [key]);
    const script = lines(assignments, sh`getent ${valued('-s', service)} -- ${database} ${words}`);
    const { rc, stdout, stderr } = await runTool(host, script);
    const msg = rc === 0 ? undefined : (FAILURES[rc] ?? stderr);
    if (rc !== 0 && (rc !== KEY_MISSING || failKey)) throw new ModuleFailure(msg ?? '');
    const separator = split || (COLON_SEPARATED.has(database) ? ':' : undefined);
    const entries = rc === 0 ? entriesOf(stdout, separator) : new Dict([[key ?? null, null]]);
    return done({ data: { msg }, effects: [{ type: 'facts', facts: new Dict([[`getent_${database}`, entries]]) }] });
  },
});

/** A key that has several records gets a list of them. */
function entriesOf(output: string, separator: string | undefined): Dict {
  const records = new Map<string, string[][]>();
  for (const line of nonEmptyLines(output)) {
    const [key = '', ...fields] = separator ? line.split(separator) : line.trim().split(/\s+/);
    if (!records.get(key)?.push(fields)) records.set(key, [fields]);
  }
  return new Dict([...records].map(([key, all]): [Value, Value] => [key, all.length === 1 ? all.flat() : all]));
}
