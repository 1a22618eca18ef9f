import type { Host } from '../../transport/types.ts';
import { toValue } from '../../values/convert.ts';
import { fnmatch } from '../../values/fnmatch.ts';
import { Dict } from '../../values/model.ts';
import { chosenPython } from '../commands/host-variable.ts';
import { type Args, NotNative, type Options, type Report, type TaskContext } from '../types.ts';
import { type Facts, probe } from './probe.ts';
import { pythonsToTry } from './python.ts';
import { selectSubsets } from './subsets.ts';

export const SETUP_OPTIONS = {
  gather_subset: { type: 'strings', default: ['all'] },
  gather_timeout: { type: 'int', default: 10 },
  filter: { type: 'strings', default: [] },
  fact_path: { type: 'path', default: '/etc/ansible/facts.d' },
} as const satisfies Options;

export async function gather(args: Args<typeof SETUP_OPTIONS>, host: Host, task: TaskContext): Promise<Report> {
  const terms = args.gather_subset.length > 0 ? args.gather_subset.map((term) => term.trim()) : ['all'];
  const { collectors, foreign } = selectSubsets(terms);
  if (foreign.length > 0) throw new NotNative(`the facts of the subset "${foreign[0]}" are not native`);
  const chosen = chosenPython(host, task);
  const pythons = pythonsToTry(chosen, host, task);
  const seen = await probe(host, collectors, { factPath: args.fact_path, pythons, seconds: args.gather_timeout });
  const patterns = args.filter.filter(Boolean);
  const facts = new Dict();
  const keep = (prefix: string, found: Facts): void => {
    for (const [name, value] of Object.entries(found)) {
      const matches = (pattern: string): boolean => fnmatch(prefix + name, pattern) || fnmatch(name, pattern);
      if (value !== undefined && (patterns.length === 0 || patterns.some(matches)))
        facts.set(prefix + name, toValue(value));
    }
  };
  // Interfaces are facts under their own names, and must not replace another fact.
  for (const collector of collectors.toReversed())
    keep(
      'ansible_',
      collector.facts(seen, task.settings.ansible.rules, (message) => task.warn(message)),
    );
  const found = facts.get('ansible_python');
  const discovered = chosen === undefined && found instanceof Dict ? found.get('executable') : undefined;
  keep('', { gather_subset: terms, module_setup: true, discovered_interpreter_python: discovered });
  return { effects: [{ type: 'facts', facts }] };
}
