import { join } from 'node:path';
import type { Settings } from '../../config/settings.ts';
import type { Inventory } from '../../inventory/types.ts';
import type { Condition, Task } from '../../playbook/types.ts';
import type { ProjectFiles } from '../../project/files.ts';
import { Dict, TemplateText, type Value } from '../../values/model.ts';
import { positionOfKey, positionOfValue } from '../../values/origin.ts';
import { str } from '../../values/repr.ts';
import type { Finding } from '../rule.ts';
import { type Change, type Found, noticesOf } from './change.ts';
import { changeOfCondition } from './conditions.ts';
import { Kinds } from './kinds.ts';
import { changeOfLoop } from './loops.ts';
import { changeOfTask } from './tasks.ts';
import { changeOfTemplate } from './templates.ts';

export interface UpgradeSubject {
  tasks: readonly Task[];
  /** Every mapping of variables. */
  variables: readonly Dict[];
  inventory: Inventory;
  settings: Settings;
  files: ProjectFiles;
}

/** The lines of a project for a version before 2.19 that mean something else from then on. */
export function upgrade(subject: UpgradeSubject): Finding[] {
  return noticesOf(changes(subject), subject.files);
}

function* changes({ tasks, variables, inventory, settings, files }: UpgradeSubject): Iterable<Found> {
  const stored = tasks.filter(({ action }) => action === 'set_fact').map(({ args }) => args);
  const values = new Map<string, Value[]>();
  for (const [name, value] of [...variables, ...stored].flatMap((vars) => vars.entries())) {
    const list = values.get(str(name)) ?? [];
    values.set(str(name), list);
    list.push(value);
  }
  const kinds = new Kinds(values, new Set(tasks.flatMap(({ register }) => register ?? [])));
  const native = settings.jinjaNative;

  function* templates(value: Value, typed: boolean): Iterable<Found> {
    if (value instanceof TemplateText) yield [changeOfTemplate(value, kinds, { typed, native }), value.position];
    else if (Array.isArray(value) || value instanceof Dict)
      for (const item of value.values()) yield* templates(item, true);
  }

  for (const vars of variables) {
    yield* templates(vars, true);
    if (vars.has('ansible_managed')) yield [MANAGED, positionOfKey(vars, 'ansible_managed')];
  }
  for (const position of files.unsafeTexts.values()) yield [UNSAFE, position];
  for (const task of tasks) {
    yield [changeOfTask(task, tasks), task.position];
    for (const condition of conditionsOf(task)) yield [changeOfCondition(condition, kinds), condition.position];
    for (const [name, value] of task.args.entries()) {
      if (task.action === 'assert' && name === 'that') continue;
      yield* templates(value, task.action === 'set_fact');
      if (task.action === 'set_fact' && !native && typeof value === 'string' && /^(?:true|false|yes|no)$/i.test(value))
        yield [WORD, positionOfValue(task.args, name) ?? task.position];
    }
    if (task.loop) yield [changeOfLoop(task.loop, kinds), task.loop.position];
    const source = task.loop?.source;
    const items = source?.kind === 'list' ? source.value : source?.kind === 'lookup' ? source.terms : null;
    if (task.loop && Array.isArray(items) && /\bomit\b/.test(str(items))) yield [OMITTED, task.loop.position];
    // A loop takes a range.
    for (const found of templates(items, false)) if (!found[0]?.[0].startsWith('a range')) yield found;
  }
  if (settings.given.has('defaults.inventory_ignore_extensions')) return;
  for (const folder of inventory.sources.filter((path) => files.stat(path)?.kind === 'directory')) {
    for (const { name } of files.list(folder))
      if (name.endsWith('.ini')) yield [INI, { file: join(folder, name), line: 1, column: 1 }];
  }
}

const MANAGED: Change = ['this variable overrides the setting in template files', 'Remove one of the two.'];
const WORD: Change = [
  'set_fact keeps this as text, which so far became a boolean',
  'Write true or false without quotes, in a mapping.',
];
const UNSAFE: Change = [
  'this `!unsafe` value is a number, boolean, date or null, even in quotes, which so far was text',
  'Remove the tag, which it does not need, and put the value in quotes.',
];
const OMITTED: Change = [
  '`omit` takes its key or item out of the loop at once',
  'Add `| default(omit)` where the item is used.',
];
const INI: Change = [
  'this file of the inventory folder is read, which so far is passed over',
  'Move it away if its hosts are not meant.',
];

function conditionsOf({ action, args, context, changedWhen, failedWhen, retry, position }: Task): Condition[] {
  const that = action === 'assert' ? (args.get('that') ?? []) : [];
  const asserted = [that].flat().map((value, index) => ({
    value,
    position: (Array.isArray(that) ? positionOfValue(that, index) : positionOfValue(args, 'that')) ?? position,
  }));
  return [...context.when, ...changedWhen, ...failedWhen, ...(retry?.until ?? []), ...asserted];
}
