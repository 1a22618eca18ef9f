import type { Position } from '../../shared/position.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Warn } from '../values/errors.ts';
import type { Dict, TemplateText, Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';

/** One entry of `when`, `until`, `changed_when`, `failed_when` or `break_when`, as written. */
export interface Condition {
  readonly value: Value;
  readonly position: Position;
}

/** Keywords that pass from play to role to block to task, the nearest winning. They are not rendered yet. */
export type InheritedKeyword =
  | 'any_errors_fatal'
  | 'become'
  | 'become_exe'
  | 'become_flags'
  | 'become_method'
  | 'become_user'
  | 'check_mode'
  | 'connection'
  | 'debugger'
  | 'delegate_facts'
  | 'delegate_to'
  | 'diff'
  | 'ignore_errors'
  | 'ignore_unreachable'
  | 'no_log'
  | 'notify'
  | 'port'
  | 'remote_user'
  | 'run_once'
  | 'throttle'
  | 'timeout';

/** All that a task has from itself and from what encloses it. The loader has worked out the inheritance. */
export interface Context {
  readonly keywords: Readonly<Partial<Record<InheritedKeyword, Value>>>;
  /** Outermost first, like the lists below. */
  readonly when: readonly Condition[];
  readonly tags: readonly (string | TemplateText)[];
  /** Those of them that an include's `apply` gave. */
  readonly appliedTags?: readonly (string | TemplateText)[];
  readonly environment: readonly Value[];
  /** Keys are canonical action names or `group/NAME`. */
  readonly moduleDefaults: readonly Dict[];
  readonly collections: readonly string[];
  /** The `vars` of enclosing blocks, imports and includes, and of the task. */
  readonly vars: readonly VarLayer[];
  /** The `vars` of enclosing dynamic includes and role imports once more, at the level of include parameters. */
  readonly includeParams: readonly VarLayer[];
  readonly role: RoleUse | undefined;
  /** `ansible_search_path` without the playbook's folder: the role and its parents, then the task's own folder. */
  readonly searchPath: readonly string[];
}

/** One use of a role: in `roles`, as a dependency, or by `import_role` or `include_role`. */
export interface RoleUse {
  /** As it stands before ` : ` in a banner. */
  readonly name: string;
  readonly shortName: string;
  readonly collection: string | undefined;
  readonly path: string;
  /** Equal for uses that Ansible takes for the same, and runs once a host unless `allowDuplicates`. */
  readonly identity: string;
  readonly allowDuplicates: boolean;
  /** `private_role_vars` keeps its variables from the rest of the play, although it is in `roles`. */
  readonly private?: boolean;
  /** The role's own files, lowest first. */
  readonly defaults: readonly VarLayer[];
  readonly vars: readonly VarLayer[];
  /** Inline parameters of this use. */
  readonly params: readonly VarLayer[];
  /** Direct dependencies, whose `parent` is this use. */
  readonly dependencies: readonly RoleUse[];
  /** The role that depends on, imports or includes this one. */
  readonly parent: RoleUse | undefined;
  readonly via: 'roles' | 'dependency' | 'import' | 'include';
}

export interface Loop {
  readonly source:
    | { readonly kind: 'list'; readonly value: Value }
    | { readonly kind: 'lookup'; readonly lookup: string; readonly terms: Value }
    /** `foreach`: an expression without braces. Its name is in `variable`. */
    | { readonly kind: 'expression'; readonly expression: string }
    /** `with_nested_dependents`: each a list, a template, or an expression without braces. */
    | { readonly kind: 'dependent'; readonly levels: readonly Value[] };
  /** `item` by default. */
  readonly variable: string | TemplateText;
  readonly indexVariable?: string | TemplateText;
  readonly label?: Value;
  readonly pause?: Value;
  readonly extended?: Value;
  readonly extendedAllItems?: Value;
  readonly breakWhen: readonly Condition[];
  readonly position: Position;
}

/** Present where `until` or `retries` is. */
export interface Retry {
  readonly until: readonly Condition[];
  readonly retries?: Value;
  readonly delay?: Value;
  /** `loop_control.until_scope`, where it is written. */
  readonly scope?: 'item' | 'loop';
}

export interface Task {
  readonly kind: 'task';
  readonly position: Position;
  /** The `name` keyword. */
  readonly name: string | TemplateText | undefined;
  /** The action as it is spelt. It is a template only in `action: "{{ x }}"`. */
  readonly spelling: string | TemplateText;
  /**
   * The short name for what is native or part of the engine (`meta`, `pause`, `include_tasks`, `include_role`),
   * otherwise the name that the catalogue gave. Undefined where it is unknown or a template.
   */
  readonly action: string | undefined;
  /** From every form: a mapping, `key=value` and `args`. Free-form text is under `_raw_params`. */
  readonly args: Dict;
  /** Templates that give a dict of arguments (`args: "{{ x }}"`, `copy: "{{ x }}"`), lowest first, below `args`. */
  readonly argTemplates: readonly TemplateText[];
  /** Of an include, as it is written. */
  readonly apply?: Dict;
  readonly context: Context;
  readonly loop?: Loop;
  readonly retry?: Retry;
  readonly register?: string;
  /** `register` as a mapping: for each name, a template that gives its value. */
  readonly projections?: ReadonlyMap<string, TemplateText>;
  readonly changedWhen: readonly Condition[];
  readonly failedWhen: readonly Condition[];
  readonly async?: Value;
  readonly poll?: Value;
  /** Topics, for a handler. */
  readonly listen: readonly string[];
  /** Of a handler: where its block begins, or the handlers between two blocks. Imports part none. */
  readonly handlerGroup?: Position;
}

/** A block, or the tasks of a static import. */
export interface Block {
  readonly kind: 'block';
  readonly imported?: true;
  readonly position: Position;
  readonly name: string | TemplateText | undefined;
  readonly block: readonly Node[];
  readonly rescue: readonly Node[];
  readonly always: readonly Node[];
  /** For the block's own `loop` and `until`. */
  readonly context: Context;
  readonly loop?: Loop;
  readonly retry?: Retry;
}

/** A role's tasks, with the check of its argument spec first. Its dependencies are nodes before it. */
export interface RoleTasks {
  readonly kind: 'role';
  readonly role: RoleUse;
  readonly tasks: readonly Node[];
}

export type Node = Task | Block | RoleTasks;

export interface VarsPrompt {
  readonly name: string;
  readonly prompt?: Value;
  readonly default?: Value;
  readonly private: boolean;
  readonly confirm: boolean;
  readonly unsafe: boolean;
  readonly encrypt?: string;
  readonly salt?: string;
  readonly saltSize?: number;
}

export interface Play {
  readonly position: Position;
  /** It is the first play of a playbook on the command line. */
  readonly startsPlaybook?: true;
  /** The folder of the file that holds the play. */
  readonly directory: string;
  readonly name: string | TemplateText | undefined;
  readonly hosts: Value;
  readonly order?: Value;
  readonly serial?: Value;
  readonly strategy?: Value;
  readonly maxFailPercentage?: Value;
  readonly forceHandlers?: Value;
  readonly gatherFacts?: Value;
  /** The implicit `Gathering Facts` task, with the play's `gather_subset`, `gather_timeout` and `fact_path`. */
  readonly gatherTask: Task;
  /** The play's `vars`, then those of enclosing `import_playbook` entries. */
  readonly vars: readonly VarLayer[];
  /** Each a path or a list of alternatives, perhaps with templates. */
  readonly varsFiles: readonly { readonly value: Value; readonly position: Position }[];
  readonly varsPrompt: readonly VarsPrompt[];
  /** The play's own keywords. Its `vars` are not in here. */
  readonly context: Context;
  /** The roles whose variables the whole play sees: those in `roles`, and public static imports. */
  readonly roles: readonly RoleUse[];
  readonly preTasks: readonly Node[];
  /** `roles`, then `tasks`. */
  readonly tasks: readonly Node[];
  readonly postTasks: readonly Node[];
  /** In the order in which they run: those of roles, then the play's. Blocks and imports are flattened. */
  readonly handlers: readonly Task[];
}

/** What a dynamic include brings. */
export interface Included {
  /** The file's absolute path, or the role's name. */
  readonly name: string;
  readonly nodes: readonly Node[];
  readonly handlers: readonly Task[];
  /** Roles whose variables the rest of the play sees: `public: true`, and static imports inside. */
  readonly publicRoles: readonly RoleUse[];
}

/** Tells the loader which modules exist. */
export interface ActionCatalogue {
  /** The canonical name. `folders` are those of the playbook and its roles, whose `library/` counts. */
  resolve(name: string, where: { collections: readonly string[]; folders: readonly string[] }): string | undefined;
  names(): Iterable<string>;
}

/** One task on a pattern of hosts, as `ansible` takes it. */
export interface AdHocTask {
  pattern: string;
  module: string;
  /** `args` is what `-a` was given, and may hold templates. A `command` is from the API: data, and never split. */
  given: { args: string } | { command: string };
  /** Seconds: `async`, `poll` and `timeout`. */
  background?: number;
  poll?: number;
  timeout?: number;
}

/** Turns YAML into plays. A failure is an `InputError` with a position, and with Ansible's exit code. */
export interface Loader {
  /** The plays of a playbook, with every static import in place. */
  playbook(path: string): Play[];
  adHoc(task: AdHocTask, directory: string): Play;
  /** The tasks of an `include_tasks` or `include_role` with these rendered arguments. It is cached. Static imports inside see `loopVars`. */
  include(play: Play, task: Task, args: Dict, loopVars?: readonly VarLayer[]): Included;
  /** What an include with plain arguments would bring, read by other means so that it leaves no trace. */
  peek(task: Task, means: { files: ProjectFiles; warn: Warn; catalogue: ActionCatalogue }): Included;
}
