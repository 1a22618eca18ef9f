import { statSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import type { Settings } from '../config/settings.ts';
import { PyDateTime } from '../values/dates.ts';
import { formatValue } from '../values/format.ts';
import type { Value } from '../values/model.ts';
import { writtenText } from '../values/origin.ts';
import type { Scope } from './types.ts';
import { varying } from '../values/variation.ts';

export interface TemplateFile {
  /** As the task or lookup names it. */
  name: string;
  path: string;
  dest?: string;
  /** Where the lookups within it search, if not where those of the task do. */
  searchPath?: string[];
}

/** Adds the variables that Ansible gives a template file. Each is worked out only if it is read. */
export function templateFileScope(scope: Scope, file: TemplateFile, settings: Settings): Scope {
  const added = new Map<string, () => Value>([
    [
      'ansible_managed',
      () =>
        (settings.ansible.rules.ownManagedText ? scope.get('ansible_managed') : undefined) ??
        managedText(settings.ansibleManaged, file.path),
    ],
    ['template_host', hostname],
    ['template_path', () => file.name],
    ['template_fullpath', () => file.path],
    ['template_destpath', () => file.dest ?? null],
    ['template_mtime', () => PyDateTime.at(statSync(file.path).mtimeMs)],
    ['template_run_date', () => PyDateTime.at(varying(Date.now()))],
    ['template_uid', () => ownerOf(file.path)],
  ]);
  const { searchPath } = file;
  if (searchPath) added.set('ansible_search_path', () => searchPath);
  return {
    get: (name) => (added.has(name) ? added.get(name)?.() : scope.get(name)),
    keptIn: scope.keptIn?.bind(scope),
    action: scope.action,
    get files() {
      return scope.files;
    },
    names: () => new Set([...scope.names(), ...added.keys()]),
    observe: scope.observe?.bind(scope),
  };
}

/** The setting goes through Python's `format`, then `strftime` with the file's time, and is then a template. */
function managedText(setting: string, path: string): Value {
  const fields: Readonly<Record<string, string>> = {
    file: 'template_path',
    host: 'template_host',
    uid: 'template_uid',
  };
  const text = setting.replace(/\{\{|\}\}|\{(file|host|uid)\}/g, (all, field?: string) =>
    field === undefined ? all.charAt(0) : `{{ ${fields[field]} }}`,
  );
  return writtenText(text.includes('%') ? formatValue(PyDateTime.at(statSync(path).mtimeMs), text) : text);
}

/** Node can name only the current user. Ansible too falls back on the number. */
function ownerOf(path: string): Value {
  const { uid } = statSync(path);
  return uid === 0 ? 'root' : uid === process.getuid?.() ? userInfo().username : uid;
}

/** Where a template file's `include`, `import` and `extends` look. */
export function templateSearchPath(searchPath: readonly string[], path: string): string[] {
  return [...searchPath, dirname(path)].flatMap((folder) => [join(folder, 'templates'), folder]);
}
