import { compileRegex } from '../values/regex.ts';
import { refuseTogether } from './arguments/check.ts';
import { defineModule, done } from './define.ts';
import { bothDiffs, EDIT_OPTIONS, editing, withAttributeNote } from './files/editing.ts';
import { splitLines } from './files/lines.ts';
import { decisionOn } from './files/work.ts';
import type { Args } from './types.ts';

const options = {
  ...EDIT_OPTIONS,
  state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  block: { type: 'str', aliases: ['content'], default: '' },
  marker: { type: 'str', default: '# {mark} ANSIBLE MANAGED BLOCK' },
  marker_begin: { type: 'str', default: 'BEGIN' },
  marker_end: { type: 'str', default: 'END' },
  insertafter: { type: 'str' },
  insertbefore: { type: 'str' },
  create: { type: 'bool', default: false },
  append_newline: { type: 'bool', default: false },
  prepend_newline: { type: 'bool', default: false },
} as const;

type Given = Args<typeof options>;

export default defineModule({
  options,
  asksAtOnce: true,
  repeatable: true,
  decide(args, host, task) {
    refuseTogether(args, 'insertbefore', 'insertafter');
    return editing(host, task, args, (file) => {
      if (file.text === undefined) {
        if (!args.create) throw file.missing();
        if (args.state === 'absent') return done({ data: { msg: `File ${file.path} not present` } });
      }
      const text = withBlock(file.text ?? '', args);
      const action = args.state === 'present' && args.block ? 'Block inserted' : 'Block removed';
      const message = text === file.text ? '' : file.text === undefined ? 'File created' : action;
      return decisionOn(file.edit(text, { create: true, showsAttributes: true }), (saved) => ({
        ...bothDiffs(file, text, saved),
        data: { msg: withAttributeNote(message, saved), backup_file: saved.backupFile },
      }));
    });
  },
});

function withBlock(text: string, args: Given): string {
  const lines = splitLines(text);
  // A mark is the replacement of a regular expression, so it may hold escapes.
  const [begin = '', end = ''] = [args.marker_begin, args.marker_end].map(
    (mark) => compileRegex(String.raw`\{mark\}`).subCounting(mark, args.marker).text,
  );
  const marks = [begin, end].map((marker) => lines.findLastIndex((line) => line.replace(/\r?\n$/, '') === marker));
  const [first, last] = [Math.min(...marks), Math.max(...marks)];
  const place = first >= 0 ? first : insertionPoint(text, lines, args);
  const before = lines.slice(0, place);
  const after = lines.slice(first >= 0 ? last + 1 : place);

  const present = args.state === 'present';
  let middle = present && args.block ? `${begin}\n${args.block.replace(/\n$/, '')}\n${end}\n` : '';
  // A block that an editor has since given CRLF endings is still the same block.
  if (lines[first]?.endsWith('\r\n')) middle = middle.replace(/\r?\n/g, '\r\n');
  const isText = (line: string | undefined): boolean => line !== undefined && line !== '\n' && line !== '\r\n';
  if (present && args.prepend_newline && isText(before.at(-1))) middle = `\n${middle}`;
  if (present && args.append_newline && isText(after[0])) middle += '\n';
  const unended = before.length > 0 && !before.at(-1)?.endsWith('\n');
  return before.join('') + (unended ? '\n' : '') + middle + after.join('');
}

function insertionPoint(text: string, lines: string[], { insertafter, insertbefore }: Given): number {
  if (insertbefore === 'BOF') return 0;
  const anchor = insertafter ?? insertbefore;
  if (anchor === undefined || insertafter === 'EOF') return lines.length;
  const pattern = compileRegex(anchor);
  const step = insertafter === undefined ? 0 : 1;
  // With the multiline flag the pattern is matched against the whole text, and may span lines.
  if (/^\(\?[a-zA-Z]*m[a-zA-Z]*\)/.test(anchor)) {
    const match = pattern.search(text);
    return match ? text.slice(0, step ? match.end : match.start).split('\n').length - 1 + step : lines.length;
  }
  const index = lines.findLastIndex((line) => pattern.search(line));
  return index < 0 ? lines.length : index + step;
}
