import { compileRegex, type PyMatch } from '../values/regex.ts';
import { refuseTogether } from './arguments/check.ts';
import { defineModule, done } from './define.ts';
import { bothDiffs, EDIT_OPTIONS, editing, withAttributeNote } from './files/editing.ts';
import { splitLines, withPlainEndings } from './files/lines.ts';
import { decisionOn } from './files/work.ts';
import { type Args, ModuleFailure } from './types.ts';

const options = {
  ...EDIT_OPTIONS,
  state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  regexp: { type: 'str', aliases: ['regex'] },
  search_string: { type: 'str' },
  line: { type: 'str', aliases: ['value'] },
  insertafter: { type: 'str' },
  insertbefore: { type: 'str' },
  backrefs: { type: 'bool', default: false },
  create: { type: 'bool', default: false },
  firstmatch: { type: 'bool', default: false },
} as const;

type Given = Args<typeof options>;

export default defineModule({
  options,
  asksAtOnce: true,
  // What back-references put in may match again.
  repeatable: ({ backrefs }) => !backrefs,
  decide(args, host, task) {
    checkCombination(args);
    if (args.regexp === '' || args.search_string === '') {
      task.warn('An empty regexp or search_string matches every line. Write "^" if that is what you mean.');
    }
    return editing(host, task, args, (file) => {
      if (file.text === undefined) {
        if (args.state === 'absent') return done({ data: { msg: 'file not present' } });
        if (!args.create) throw new ModuleFailure(`Destination ${file.path} does not exist !`, { rc: 257 });
      }
      // A faulty pattern fails also where no line is held against it.
      const anchor = args.state === 'present' ? (args.insertafter ?? args.insertbefore) : undefined;
      for (const pattern of [args.regexp, anchor]) if (pattern) compileRegex(pattern);
      const { text, restore } = withPlainEndings(file.text ?? '');
      const lines = splitLines(text);
      const kept = args.state === 'absent' ? lines.filter((line) => !selects(args, line)) : lines;
      const found = args.state === 'absent' ? lines.length - kept.length : undefined;
      const message = found === undefined ? ensureLine(kept, args) : found > 0 ? `${found} line(s) removed` : '';
      const edited = restore(kept.join(''));
      return decisionOn(file.edit(edited, { showsAttributes: true }), (saved) => ({
        ...bothDiffs(file, edited, saved),
        data: { msg: withAttributeNote(message, saved), backup: saved.backupFile ?? '', found },
      }));
    });
  },
});

function checkCombination(args: Given): void {
  refuseTogether(args, 'insertbefore', 'insertafter');
  refuseTogether(args, 'regexp', 'search_string');
  if (args.backrefs) refuseTogether(args, 'backrefs', 'search_string');
  if (args.state === 'present') {
    if (args.backrefs && args.regexp === undefined) throw new ModuleFailure('backrefs needs a regexp to refer to');
    if (args.line === undefined) throw new ModuleFailure('line is required with state=present');
  } else if ((args.regexp ?? args.search_string ?? args.line) === undefined) {
    throw new ModuleFailure('state=absent needs line, regexp or search_string to say what to remove');
  }
}

const withoutEnding = (line: string): string => line.replace(/\r?\n$/, '');

function search(pattern: string, line: string): PyMatch | undefined {
  return compileRegex(pattern).search(line.endsWith('\r\n') ? `${withoutEnding(line)}\n` : line);
}

function selects({ regexp, search_string, line }: Given, candidate: string): boolean {
  if (regexp !== undefined) return search(regexp, candidate) !== undefined;
  return search_string === undefined ? withoutEnding(candidate) === line : candidate.includes(search_string);
}

/** Changes `lines` in place, and gives Ansible's words for what it did. */
function ensureLine(lines: string[], args: Given): string {
  const { line = '', regexp, insertafter, insertbefore } = args;
  const find = (test: (candidate: string) => boolean): number =>
    args.firstmatch ? lines.findIndex(test) : lines.findLastIndex(test);
  const selected = (regexp ?? args.search_string) === undefined ? -1 : find((candidate) => selects(args, candidate));
  const anchor = insertafter === 'EOF' ? undefined : (insertafter ?? insertbefore);
  const matched =
    selected < 0 && anchor && anchor !== 'BOF' ? find((candidate) => search(anchor, candidate) !== undefined) : -1;
  const anchored = insertafter === undefined ? matched : matched + 1;
  // With `firstmatch`, the same line further down does not count: it may be in another section.
  const reach = args.firstmatch && matched >= 0 ? anchored + 1 : lines.length;
  const index =
    selected >= 0 ? selected : lines.slice(0, reach).findLastIndex((candidate) => withoutEnding(candidate) === line);
  const current = lines[index];
  if (current !== undefined) {
    const match = args.backrefs && regexp !== undefined ? search(regexp, current) : undefined;
    const wanted = withoutEnding(match?.expand(line) ?? line) + (current.endsWith('\r\n') ? '\r\n' : '\n');
    lines[index] = wanted;
    return wanted === current ? '' : 'line replaced';
  }
  if (args.backrefs) return '';

  const place = anchor === 'BOF' ? 0 : matched >= 0 ? anchored : lines.length;
  if (place > 0 && !/[\r\n]$/.test(lines[place - 1] ?? '')) lines[place - 1] += '\n';
  lines.splice(place, 0, `${line}\n`);
  return 'line added';
}
