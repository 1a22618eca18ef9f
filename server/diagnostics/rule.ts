import { relative } from 'node:path';
import type { Diagnostic } from '../../shared/diagnostic.ts';
import type { Settings } from '../config/settings.ts';
import type { Inventory } from '../inventory/types.ts';
import type { VarsFolder } from '../inventory/vars-folders.ts';
import type { Node, Play, Task } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { TemplatePlugins } from '../template/types.ts';
import type { Snippet, Snippets } from './snippets.ts';

/** What every rule may look at. */
export interface Subject {
  readonly inventory: Inventory;
  readonly plays: readonly Play[];
  readonly files: ProjectFiles;
  readonly settings: Settings;
  readonly plugins: TemplatePlugins;
  readonly actionNames: () => Iterable<string>;
  readonly playbookDirs: readonly string[];
  /** Every `group_vars` and `host_vars` folder that holds something. */
  readonly varsFolders: readonly VarsFolder[];
  /** Every task and handler that is known before the run, in the order written. */
  readonly tasks: readonly Task[];
  readonly snippets: Snippets;
  /** Those of all tasks, and of the variables of plays, roles and tasks. */
  readonly everySnippet: readonly Snippet[];
}

export type Finding = Omit<Diagnostic, 'rule' | 'sourceLine'>;

export type Rule = (subject: Subject) => Iterable<Finding>;

export function nodesOf(play: Play): Node[] {
  return [...play.preTasks, ...play.tasks, ...play.postTasks, ...play.handlers];
}

/** `a, b and c`, or `a, b, c and 12 more`. */
export function listed(names: readonly string[], most = 8): string {
  if (names.length > most) return `${names.slice(0, most).join(', ')} and ${names.length - most} more`;
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

/** A path from `group_vars` or `host_vars` on. */
export function shortPath(folder: VarsFolder, path: string): string {
  return relative(folder.base, path);
}
