import { compileRegex } from '../values/regex.ts';
import { defineModule, done } from './define.ts';
import { EDIT_OPTIONS, editing, withAttributeNote } from './files/editing.ts';
import { withPlainEndings } from './files/lines.ts';
import { decisionOn } from './files/work.ts';
import { MATCHED } from '../values/matched-words.ts';

export default defineModule({
  options: {
    ...EDIT_OPTIONS,
    regexp: { type: 'str', required: true },
    replace: { type: 'str', default: '' },
    after: { type: 'str' },
    before: { type: 'str' },
  },
  asksAtOnce: true,
  // What it puts in may match again.
  repeatable: false,
  oneDiff: true,
  decide(args, host, task) {
    return editing(host, task, args, (file) => {
      if (file.text === undefined) throw file.missing();
      // This is how playbooks convert line endings.
      const asItIs = !task.settings.ansible.rules.hidesCarriageReturns && /\r|\\(r|x0[dD]|015)/.test(args.regexp);
      const { text, restore } = asItIs ? { text: file.text, restore: String } : withPlainEndings(file.text);
      const range = section(text, args.after, args.before);
      if (!range) {
        const extent = args.after && args.before ? '.*?' : '.*';
        const sought = `${args.after ?? ''}(?P<subsection>${extent})${args.before ?? ''}`;
        return done({ data: { rc: 0, msg: `${MATCHED.sectionMissing}: ${sought}` } });
      }

      const pattern = compileRegex(args.regexp, { multiline: true });
      const edited = pattern.subCounting(args.replace, text.slice(range.start, range.end));
      const result = text.slice(0, range.start) + edited.text + text.slice(range.end);
      const message = result === text ? '' : `${edited.count} replacements made`;
      return decisionOn(file.edit(restore(result), { header: file.path }), (saved) => ({
        data: { rc: 0, msg: withAttributeNote(message, saved), backup_file: saved.backupFile },
      }));
    });
  },
});

/** From the first `after` to the next `before`. Without `after`, it reaches to the last `before`. */
function section(text: string, after = '', before = ''): { start: number; end: number } | undefined {
  if (!after && !before) return { start: 0, end: text.length };
  // `before` is only looked ahead at, so that the match ends where the section does.
  const extent = after && before ? '.*?' : '.*';
  const source = `${after || '\\A'}(?P<playhead_section>${extent})(?=${before})`;
  const match = compileRegex(source, { dotAll: true }).search(text);
  const found = match?.group('playhead_section');
  if (!match || typeof found !== 'string') return undefined;
  return { start: match.end - found.length, end: match.end };
}
