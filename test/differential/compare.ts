import { execFileSync } from 'node:child_process';
import { InputError } from '../../server/values/errors.ts';
import { OMIT, TemplateText } from '../../server/values/model.ts';
import { repr } from '../../server/values/repr.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';
import { Grammar } from './grammar.ts';
import { GROUPS, RULES, VARIABLES } from './rules.ts';

/** Two errors count as the same answer, whatever their words. */
type Answer = { value?: string; error?: string };

const [python = 'python3', count = '1000', seed = '1', ...chosen] = process.argv.slice(2);
const templar = realTemplar();
const scope = scopeOf(VARIABLES);

function ours(source: string): Answer {
  try {
    const value = templar.resolve(new TemplateText(source), scope);
    return value === OMIT ? { error: 'omit' } : { value: repr(value) };
  } catch (error) {
    return error instanceof InputError ? { error: error.message } : { value: `CRASH ${String(error)}` };
  }
}

const grammar = new Grammar(RULES, Number(seed));
const cases = (chosen.length > 0 ? chosen : GROUPS).flatMap((group) =>
  [...new Set(Array.from({ length: Number(count) }, () => grammar.expand(group)))].map((source) => ({ group, source })),
);
const input = JSON.stringify({ variables: VARIABLES, templates: cases.map(({ source }) => source) });
const output = execFileSync(python, ['test/differential/reference.py'], { input, maxBuffer: Infinity, stdio: 'pipe' });
const answers = JSON.parse(output.toString()) as Answer[];

const totals: Record<string, { cases: number; 'with a value': number; different: number }> = {};
cases.forEach(({ group, source }, index) => {
  const [expected = {}, actual] = [answers[index], ours(source)];
  const total = (totals[group] ??= { cases: 0, 'with a value': 0, different: 0 });
  total.cases++;
  if (expected.value !== undefined) total['with a value']++;
  if (expected.value === actual.value) return;
  total.different++;
  const show = ({ value, error }: Answer): string => (value ?? `error: ${error}`).slice(0, 120);
  console.log(`${JSON.stringify(source)}\n  Ansible:  ${show(expected)}\n  Playhead: ${show(actual)}`);
  process.exitCode = 1;
});
console.table(totals);
