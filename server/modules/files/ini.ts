import { ModuleFailure } from '../types.ts';
import { splitLines } from './lines.ts';

/** An option that a section must have, with one of these values if any are given. */
export interface IniCondition {
  option: string;
  values: string[];
}

export interface IniEdit {
  section: string | undefined;
  conditions: IniCondition[];
  option: string | undefined;
  values: string[];
  state: 'absent' | 'present';
  exclusive: boolean;
  no_extra_spaces: boolean;
  ignore_spaces: boolean;
  allow_no_value: boolean;
  modify_inactive_option: boolean;
}

interface Setting {
  commented: boolean;
  value: string;
}

/** Reads a line as a setting of this option, also one that is commented out. */
function settingOf(line: string, option: string): Setting | undefined {
  const [lead = '', comment] = /^[ \t]*([#;]?)[ \t]*/.exec(line) ?? [];
  const start = [lead.length, line.length - line.trimStart().length].find((at) => line.startsWith(option, at));
  const rest =
    start === undefined ? null : /^[ \t]*(?:=[ \t]*([^\r\n]*)|\r?\n?$)/.exec(line.slice(start + option.length));
  return rest ? { commented: Boolean(comment) && start === lead.length, value: rest[1] ?? '' } : undefined;
}

/** Edits one section and leaves every other line as it is. The message is Ansible's for what was done. */
export function editIni(text: string, edit: IniEdit): { text: string; message: string } {
  // Ansible starts a new file with an empty line.
  const lines = splitLines(text.endsWith('\n') ? text : `${text}\n`);
  const range = findSection(lines, edit);
  if (!range && edit.state === 'present') {
    const message = edit.option ? 'section and option added' : 'only section added';
    const whole = edit.section ? [...lines, ...newSection(edit)] : [...newSection(edit), ...lines];
    return { text: whole.join(''), message };
  }
  const [start, end] = range ?? [0, 0];
  const body = lines.slice(start, end);
  const { body: edited, message } = edit.state === 'present' ? setOption(body, edit) : remove(body, edit);
  if (text === '' && edited.join('') === body.join('')) return { text, message: 'OK' };
  const result = [...lines.slice(0, start), ...edited, ...lines.slice(end)].join('');
  return { text: result, message: result === lines.join('') ? 'OK' : message };
}

/** The lines of the first section that fits, with its heading. Without a name it is all before the first heading. */
function findSection(lines: string[], { section, conditions }: IniEdit): [number, number] | undefined {
  const headings = lines.flatMap((line, index) => (line.startsWith('[') ? [index] : []));
  const ranges = [0, ...headings].map((start, index): [number, number] => [start, headings[index] ?? lines.length]);
  const named = section
    ? ranges.slice(1).filter(([start]) => {
        const inner = lines[start]?.slice(1).trimStart() ?? '';
        return inner.startsWith(section.trim()) && /^\s*\]/.test(inner.slice(section.trim().length));
      })
    : ranges.slice(0, 1);
  const meets = (line: string, { option, values }: IniCondition): boolean => {
    const setting = settingOf(line, option);
    return setting !== undefined && (values.length === 0 || values.includes(setting.value));
  };
  return named.find((range) =>
    conditions.every((condition) => lines.slice(...range).some((line) => meets(line, condition))),
  );
}

function assignment(edit: IniEdit, option: string, value: string | undefined): string {
  return value === undefined ? `${option}\n` : `${option}${edit.no_extra_spaces ? '=' : ' = '}${value}\n`;
}

function newSection(edit: IniEdit): string[] {
  const { option, conditions } = edit;
  const write = (name: string, values: string[]): string[] =>
    values.length === 0 && edit.allow_no_value ? [`${name}\n`] : values.map((value) => assignment(edit, name, value));
  const others = conditions.filter((condition) => condition.option !== option);
  const required = conditions.filter((condition) => condition.option === option).flatMap(({ values }) => values);
  const values = edit.exclusive ? edit.values : [...new Set([...edit.values, ...required])];
  return [
    ...(edit.section ? [`[${edit.section}]\n`] : []),
    ...others.flatMap((condition) => write(condition.option, condition.values)),
    ...(option ? write(option, values) : []),
  ];
}

function setOption(body: string[], edit: IniEdit): { body: string[]; message: string } {
  const { option, allow_no_value: bareAllowed } = edit;
  if (option === undefined && edit.exclusive && !bareAllowed) throw new ModuleFailure('A value needs an option.');
  if (!option) return { body, message: 'OK' };
  const settings = body
    .map((line) => settingOf(line, option))
    .map((setting) => (setting?.commented && !edit.modify_inactive_option ? undefined : setting));
  // Undefined stands for the option without a value.
  const pending: (string | undefined)[] = edit.values.length > 0 ? [...edit.values] : [undefined];
  const lines = [...body];
  const unclaimed: number[] = [];
  const assign = (index: number, value: string | undefined): void => {
    const setting = settings[index];
    if (edit.ignore_spaces && setting && !setting.commented && setting.value === (value ?? '')) return;
    lines[index] = assignment(edit, option, bareAllowed && value === '' ? undefined : value);
  };
  for (const [index, setting] of settings.entries()) {
    if (!setting) continue;
    const claimed = pending.findIndex((value) => value === undefined || value === setting.value);
    if (claimed < 0) unclaimed.push(index);
    else assign(index, pending.splice(claimed, 1)[0]);
  }
  if (edit.exclusive && !bareAllowed) {
    for (const index of unclaimed) {
      if (pending.length > 0) assign(index, pending.shift());
      else lines[index] = '';
    }
  }
  const end = lines.findLastIndex((line) => !/^[ \t]*(?:[#;]|\r?\n?$)/.test(line)) + 1;
  lines.splice(end, 0, ...pending.map((value) => assignment(edit, option, value)));
  return { body: lines, message: pending.length > 0 ? 'option added' : 'option changed' };
}

function remove(body: string[], { option, values, exclusive }: IniEdit): { body: string[]; message: string } {
  if (!option) return { body: [], message: 'section removed' };
  const stays = (line: string): boolean => {
    const setting = settingOf(line, option);
    return !setting || setting.commented || !(exclusive || values.includes(setting.value));
  };
  return { body: body.filter(stays), message: 'option changed' };
}
