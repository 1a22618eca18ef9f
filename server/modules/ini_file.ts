import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { refuseTogether } from './arguments/check.ts';
import { toList } from './arguments/convert.ts';
import { defineModule } from './define.ts';
import { editing } from './files/editing.ts';
import { editIni, type IniCondition } from './files/ini.ts';
import { withPlainEndings } from './files/lines.ts';
import { pathInfo } from './files/stat.ts';
import { FILE_OPTIONS } from './files/wanted.ts';
import { decisionOn } from './files/work.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: {
    path: { type: 'path', required: true, aliases: ['dest'] },
    section: { type: 'str' },
    section_has_values: { type: 'list' },
    option: { type: 'str' },
    value: { type: 'str' },
    values: { type: 'strings' },
    state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
    exclusive: { type: 'bool', default: true },
    no_extra_spaces: { type: 'bool', default: false },
    ignore_spaces: { type: 'bool', default: false },
    allow_no_value: { type: 'bool', default: false },
    modify_inactive_option: { type: 'bool', default: true },
    create: { type: 'bool', default: true },
    follow: { type: 'bool', default: false },
    backup: { type: 'bool', default: false },
    ...FILE_OPTIONS,
  },
  asksAtOnce: true,
  repeatable: true,
  decide(args, host, task) {
    refuseTogether(args, 'value', 'values');
    const values = [...new Set(args.value === undefined ? args.values : [args.value])];
    if (args.state === 'present' && !args.allow_no_value && values.length === 0) {
      throw new ModuleFailure('Give value or values, or set allow_no_value for an option that has none.');
    }
    const conditions = (args.section_has_values ?? []).map(conditionOf);
    return editing(host, task, args, (file) => {
      if (file.text === undefined && !args.create)
        throw new ModuleFailure(`Destination ${file.path} does not exist!`, { rc: 257 });

      const bom = file.text?.startsWith('\ufeff') ? '\ufeff' : '';
      const { text, restore } = withPlainEndings(file.text?.slice(bom.length) ?? '');
      const edited = editIni(text, { ...args, values, conditions });
      const whole = bom + restore(edited.text);
      return decisionOn(file.edit(whole, { lookedUp: false }), (saved) => ({
        registeredDiff: (diffMode) => file.registeredDiff(whole, diffMode),
        data: { msg: edited.message, path: file.path, backup_file: saved.backupFile, ...pathInfo(saved.stat) },
      }));
    });
  },
});

function conditionOf(entry: Value): IniCondition {
  const field = (name: string): Value => (entry instanceof Dict ? (entry.get(name) ?? null) : null);
  const [option, value, values] = [field('option'), field('value'), field('values')];
  const strays = entry instanceof Dict && entry.keys().some((key) => !['option', 'value', 'values'].includes(str(key)));
  if (option === null || strays || (value !== null && values !== null)) {
    throw new ModuleFailure('each entry of section_has_values takes "option", and either "value" or "values"');
  }
  return { option: str(option), values: (value === null ? (toList(values) ?? []) : [value]).map(str) };
}
