import { LIMITS } from '../../shared/limits.ts';
import type { Position } from '../../shared/position.ts';
import type { Settings } from '../config/settings.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { PluginTable, Scope, Templar } from '../template/types.ts';
import { InputError, type Warn } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import type { Entry } from './entry.ts';
import type { ActionCatalogue, Condition, Context, Play, RoleUse, Task } from './types.ts';

export interface LoaderOptions {
  readonly files: ProjectFiles;
  readonly templar: Templar;
  readonly settings: Settings;
  readonly catalogue: ActionCatalogue;
  readonly warn: Warn;
  /** Lowest first. */
  readonly extraVars: readonly VarLayer[];
  /** The special variables that need no play or host, such as `groups`, for the names of imports. */
  readonly special?: Scope;
  /** The working folder, from which a role may be given as a path. */
  readonly directory?: string;
  /** With it, a `with_*` keyword that names no lookup is refused on loading, as in Ansible. */
  readonly lookups?: PluginTable<unknown>;
  /** Is filled with the folders of playbooks and roles, for whoever looks for plugins in them. */
  readonly folders?: string[];
}

/** What one loader keeps across plays. */
export interface Session extends LoaderOptions {
  /** Playbook and role folders met so far. As in Ansible, their `library/` counts from then on. */
  readonly folders: string[];
  /** The collections that roles have been looked for in, by play folder and name. Each search goes through all `folders`. */
  readonly collections: Map<string, string>;
  /** For each dynamic include: where it stands, without its own keywords, and its `apply`. */
  readonly includes: WeakMap<Task, { site: Site; entry: Entry; apply: Entry | undefined }>;
}

/** What static imports add to their play, or to the dynamic include that they are in. */
export interface Gathered {
  readonly handlers: Task[];
  readonly roles: RoleUse[];
  /** The number of tasks and roles so far. */
  size: number;
  /** The task files read so far, since one may be imported many times. */
  readonly contents: Map<string, Value>;
}

export function nothingGathered(): Gathered {
  return { handlers: [], roles: [], size: 0, contents: new Map() };
}

export interface TaskFile {
  /** As the import or include gives it. */
  readonly name: string;
  readonly path: string;
}

/** The place in a play at which tasks are being read. */
export interface Site {
  readonly session: Session;
  readonly play: Pick<Play, 'directory' | 'vars' | 'varsFiles'> & { readonly roles: readonly RoleUse[] };
  readonly gathered: Gathered;
  readonly context: Context;
  readonly inHandlers: boolean;
  /** A dynamic include is around this place. */
  readonly included?: true;
  /** The imported and included files around this place, nearest first. */
  readonly enclosingFiles: readonly TaskFile[];
  /** A variable of the loops around the dynamic include that is being read. */
  loopVariable?(name: string): Value | undefined;
  /** The conditions of the role entries around this place. */
  readonly entryConditions?: readonly Condition[];
  /** The conditions under which the enclosing role was brought in. The handlers of a role that it imports lack them. */
  readonly unheard?: readonly Condition[];
  /** The files and roles that are being imported, outermost first. */
  readonly imports: readonly string[];
}

/** Adds to a chain of imports. A file may recur with other variables, so only an endless chain is taken for a cycle. */
export function deeper(imports: readonly string[], name: string, position: Position): string[] {
  if (imports.length < LIMITS.importDepth) return [...imports, name];
  const start = imports.lastIndexOf(name);
  if (start < 0) throw new InputError(`Imports are nested more than ${LIMITS.importDepth} deep.`, { position });
  throw new InputError(`${name} imports or depends on itself: ${[...imports.slice(start), name].join(' -> ')}`, {
    position,
    help: 'Imports and dependencies are expanded before "when" is tested. To recurse, use include_tasks or include_role.',
  });
}

export function countTask({ gathered }: Site, position: Position): void {
  if (++gathered.size > LIMITS.playTasks) {
    throw new InputError(`The play is past the limit of ${LIMITS.playTasks} tasks once its imports are expanded.`, {
      position,
    });
  }
}
