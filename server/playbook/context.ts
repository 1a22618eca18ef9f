import { dirname } from 'node:path';
import { didYouMean } from '../values/errors.ts';
import { Dict, TemplateText, type Value } from '../values/model.ts';
import { type VarLayer, writtenText } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { mergeArguments, resolveAction } from './action.ts';
import { checkVariableName, Entry, isText, isVariableName, kindOf, malformed } from './entry.ts';
import { isInherited } from './keywords.ts';
import type { Session } from './site.ts';
import type { Condition, Context, InheritedKeyword } from './types.ts';

export const EMPTY_CONTEXT: Context = {
  keywords: {},
  when: [],
  tags: [],
  environment: [],
  moduleDefaults: [],
  collections: [],
  vars: [],
  includeParams: [],
  role: undefined,
  searchPath: [],
};

/** The context inside an entry. It is `outer` itself where the entry changes nothing. `level` names its `vars`. */
export function inherit(outer: Context, entry: Entry, level: string | undefined, session: Session): Context {
  let context = outer;
  let keywords: Partial<Record<InheritedKeyword, Value>> | undefined;
  if (entry.has('collections')) context = { ...context, collections: readCollections(entry) };
  for (const key of entry.fields.keys()) {
    if (isInherited(key)) {
      keywords ??= { ...outer.keywords };
      keywords[key] = overriding(key, entry.get(key), outer.keywords[key]);
    } else if (key === 'when') {
      context = { ...context, when: [...outer.when, ...readConditions(entry)] };
    } else if (key === 'tags') {
      context = { ...context, tags: [...new Set([...outer.tags, ...readTags(entry)])] };
    } else if (key === 'environment') {
      context = { ...context, environment: [...outer.environment, ...entry.items(key).map(({ value }) => value)] };
    } else if (key === 'module_defaults') {
      context = {
        ...context,
        moduleDefaults: [...outer.moduleDefaults, ...readModuleDefaults(entry, context, session)],
      };
    } else if (key === 'vars' && level !== undefined) {
      context = { ...context, vars: [...outer.vars, ...readVars(entry, level, session)] };
    }
  }
  return keywords ? { ...context, keywords } : context;
}

/** A keyword's template, with the enclosing value that applies if it gives `omit`. */
export class OverridingText extends TemplateText {
  constructor(
    text: TemplateText,
    readonly inherited: Value,
  ) {
    super(text.source, text.position);
  }
}

function overriding(key: InheritedKeyword, own: Value | undefined, inherited: Value | undefined): Value | undefined {
  // An omitted `delegate_to` means the host itself, whatever encloses the task.
  return own instanceof TemplateText && inherited !== undefined && key !== 'delegate_to'
    ? new OverridingText(own, inherited)
    : own;
}

export function withKeyword(context: Context, keyword: InheritedKeyword, value: Value): Context {
  return { ...context, keywords: { ...context.keywords, [keyword]: value } };
}

/** The context for the tasks of a file: relative sources are looked for in the roles, then beside the file. */
export function inFile(context: Context, file: string): Context {
  const folders = new Set<string>();
  for (let role = context.role; role; role = role.parent) folders.add(role.path);
  return { ...context, searchPath: [...folders.add(dirname(file))] };
}

export function varsOf(entry: Entry, { settings, warn }: Session): Entry | undefined {
  const written = entry.get('vars');
  if (!Array.isArray(written)) return entry.mapping('vars');
  const position = entry.at('vars');
  if (settings.ansible.rules.dropsVarsLists || !written.every((part) => part instanceof Dict))
    throw malformed('"vars" must be a mapping, not a list.', position, 'Remove the dash before each variable.');
  warn('From Ansible 2.18, "vars" must be a mapping. Remove the dash before each variable.', position);
  return new Entry(mergeArguments(written, position), position);
}

export function readVars(entry: Entry, level: string, session: Session): VarLayer[] {
  const vars = varsOf(entry, session);
  if (!vars) return [];
  for (const name of vars.fields.keys()) if (!isVariableName(name)) checkVariableName(name, vars.keyAt(name), 1);
  return [{ level, vars: vars.fields, position: vars.position }];
}

/** A dash with nothing after it is no condition. */
export function readConditions(entry: Entry): Condition[] {
  return entry.items('when').filter(({ value }) => value !== null);
}

export function readTags(entry: Entry): (string | TemplateText)[] {
  const written = entry.get('tags');
  if (typeof written === 'string') return written.split(',').map((tag) => tag.trim());
  if (written instanceof TemplateText) {
    const parts = written.source.match(/(?:\{\{.*?\}\}|\{%.*%\}|[^,])+/gs) ?? [];
    if (parts.length > 1) return parts.map((part) => writtenText(part.trim(), entry.at('tags')));
  }
  if (written instanceof Dict) throw entry.wrongKind('tags', 'a list or text');
  const flatten = (value: Value): (string | TemplateText)[] => {
    if (Array.isArray(value)) return value.flatMap(flatten);
    if (value instanceof Dict) throw malformed('A tag must be text or a number, not a mapping.', entry.at('tags'));
    return value === null ? [] : [isText(value) ? value : str(value)];
  };
  return flatten(written ?? null);
}

export function readCollections(entry: Entry): string[] {
  return entry.items('collections').map(({ value, position }) => {
    if (!isText(value)) throw malformed(`A collection's name must be text, not ${kindOf(value)}.`, position);
    return str(value);
  });
}

function readModuleDefaults(entry: Entry, context: Context, session: Session): Dict[] {
  return entry.items('module_defaults').map(({ value, position }) => {
    if (!(value instanceof Dict)) {
      const help = 'Its keys are modules or "group/NAME". Only the values under them may be templates.';
      throw malformed(`"module_defaults" must be a mapping or a list of them, not ${kindOf(value)}.`, position, help);
    }
    const defaults = new Dict();
    for (const [key, args] of value.entries()) {
      const name = str(key);
      const action = name.startsWith('group/') ? name : resolveAction(name, context.collections, session);
      if (action === undefined) {
        const help =
          key instanceof TemplateText ? 'It cannot be a template.' : didYouMean(name, session.catalogue.names());
        throw malformed(
          `"module_defaults" names the unknown module "${name}".`,
          new Entry(value, position).keyAt(key),
          help,
        );
      }
      defaults.set(action, args);
    }
    return defaults;
  });
}
