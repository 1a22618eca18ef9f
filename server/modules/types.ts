import type { Diff } from '../../shared/events.ts';
import type { Position } from '../../shared/position.ts';
import type { Settings } from '../config/settings.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Scope, Templar } from '../template/types.ts';
import type { Script } from '../transport/sh.ts';
import type { ConnectionKeywords, Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import type { Dict, Value } from '../values/model.ts';
import type { Change, Subject } from './changes.ts';
import type { Job } from './jobs/job.ts';

/** What a module changes in the run itself. The engine applies and journals these. */
export type Effect =
  /** Facts from a host, under their `ansible_`-prefixed or plain names. */
  | { type: 'facts'; facts: Dict }
  | { type: 'set-vars'; vars: Dict; cacheable: boolean }
  /** `vars` may hold `TemplateText`, which stays lazy. */
  | { type: 'include-vars'; vars: Dict }
  | { type: 'add-host'; host: string; groups: string[]; vars: Dict }
  | { type: 'add-to-group'; group: string; parents: string[] }
  | { type: 'stats'; data: Dict; perHost: boolean; aggregate: boolean };

/** What Ansible would register and print. */
interface Returned {
  changed?: boolean;
  failed?: boolean;
  /** `early` is a skip that Ansible makes before it starts a module. Its result has no `failed`. */
  skipped?: boolean | 'early';
  /** The return values. The engine adds `changed`, `failed`, `stdout_lines` and `stderr_lines`. */
  data?: Dict | { readonly [key: string]: Plain };
  /** Applied unless the task fails. The engine repeats facts and variables in the result as `ansible_facts`. */
  effects?: Effect[];
  /** Print the result in the terminal although it is no failure. `bare` leaves out `changed`, as for `debug`. */
  show?: 'bare' | 'whole';
  /** Only under `poll: 0`: the rest of the work, which `defineModule` starts on the host. */
  job?: Job;
  /** The result's `diff`, where it is not just the printed diffs. It is called only where the task's result is read. */
  registeredDiff?(diffMode: boolean): Plain;
}

/** What the engine gets. */
export interface ModuleResult extends Returned {
  /** An action plugin asks for this result to be hidden, as under `no_log`. */
  hidden?: true;
  /** An action plugin raised this failure, so `failed_when` and `until` have no say. */
  final?: true;
  /** What was changed, or in check mode would be, with or without `--diff`. Missing where that is not known. */
  changes?: readonly Change[];
  /** Only under `--diff`. */
  diff?: Diff[];
}

/** What a module says of its work. */
export interface Report extends Returned {
  /** In place of the changes that were decided on, where doing or simulating the work has told more. */
  changes?: readonly Change[];
  /** Called only under `--diff`: for diffs that cost a round trip, or that are of no change. */
  furtherDiffs?(): Promise<Diff[]> | Diff[];
}

/** What a module has found that it must do. Deciding changes nothing. */
export type Decision =
  /** Nothing is to change, or the module only reads or computes. */
  | { readonly kind: 'done'; readonly report: Report }
  /** Both reports count as changed, unless they say otherwise. */
  | {
      readonly kind: 'change';
      readonly changes: readonly Change[];
      /** The same changes with the text that takes a further round trip to get. Called only under `--diff`. */
      withText?(): Promise<readonly Change[]>;
      /** What check mode reports. It may ask the host, and changes nothing. */
      predict?(): Promise<Report> | Report;
      apply(): Promise<Report>;
      /** `apply` has more to do once it has written a file, and may still fail. */
      readonly goesOn?: boolean;
      /** Called once the decision has been applied or dropped, to give back what it holds. */
      release?(): void;
    }
  /** What it changes is not known before it has run. Without `predict`, check mode skips the task. */
  | { readonly kind: 'unpredictable'; predict?(): Promise<Report> | Report; apply(tell: Tell): Promise<Report> };

/** For work that finds its changes on the way, and can name them before it makes them. It throws if it must not. */
export type Tell = (changes: readonly Change[]) => Promise<void> | void;

/** What a task is about to do, as far as is known. */
export type Intention =
  | { readonly kind: 'change'; readonly changes: readonly Change[] }
  | { readonly kind: 'unpredictable'; predict?(): Promise<Report> | Report }
  /** `predict` runs it in check mode, where it can be trusted to heed that. */
  | { readonly kind: 'bridged'; predict?(): Promise<ModuleResult> };

/** Thrown by `apply`, before any change, where the subject is no longer what was read. The module decides afresh. */
export class StaleDecision extends Error {
  constructor(readonly subject: Subject) {
    super(`${subject.name} was changed by something else while the task was editing it`);
  }
}

/** Fails the task with a message, and with further return values. */
export class ModuleFailure extends Error {
  constructor(
    message: string,
    readonly data: { readonly [key: string]: Plain } = {},
  ) {
    super(message);
  }
}

/** A failure that Ansible raises on the controller, in place of a result. `failed_when` and `until` may not see it. */
export class ControllerFailure extends ModuleFailure {}

/** One that they see in no version. */
export class FinalFailure extends ControllerFailure {}

/** The task asks for what the native module does not do. It is thrown before any change, and the bridge takes over. */
export class NotNative extends Error {}

/** The task, as a module sees it. */
export interface TaskContext {
  /** The inventory host that the task is for, also where it is delegated. */
  readonly hostName: string;
  /** The module's name as the task spells it. */
  readonly action: string;
  readonly position: Position;
  readonly verbosity: number;
  /** The rendered `environment` keyword, which `host.run` already applies. */
  readonly environment: Readonly<Record<string, string>>;
  /** The rendered connection keywords, which `host` already applies. */
  readonly connection?: ConnectionKeywords;
  /** The task has `no_log`. */
  readonly hidden?: boolean;
  /** The `async` and `poll` keywords in seconds, where the task is asynchronous. */
  readonly async: { limit: number; poll: number } | undefined;
  /** Aborted on Cancel and by the `timeout` keyword. Every wait must end with it. */
  readonly signal: AbortSignal;
  readonly templar: Templar;
  readonly scope: Scope;
  readonly files: ProjectFiles;
  readonly settings: Settings;
  /** The folders that relative sources are looked for in, nearest first: `ansible_search_path`. */
  readonly searchPath: readonly string[];
  /** The folder of the role that holds the task. */
  readonly rolePath: string | undefined;
  readonly playbookDir: string;
  /** For `package` and `service`: the `module_defaults` of the module that does the work, where the arguments lack them. */
  defaultsOf?(module: string): Dict;
  warn(message: string): void;
  /** Has this text masked in all that is stored. */
  secret(text: string): void;
  /** Streams a command's output to the run view. */
  output(stream: 'stdout' | 'stderr', chunk: Buffer): void;
  /** Tells the run view what the step waits for, and until when at most (milliseconds since the epoch). */
  waiting(label: string, until?: number): void;
}

/** The task, as the engine hands it over. Check mode and diffs are for `defineModule` and the bridge alone. */
export interface ActionContext extends TaskContext {
  /** The task has `delegate_to`, even if that names its own host. Action plugins tell the two apart. */
  readonly delegated: boolean;
  readonly check: boolean;
  readonly diff: boolean;
  /** It is told before anything is done, and throws if that must not be: it is off the plan, or cannot be recorded. */
  review?(intention: Intention): Promise<void> | void;
  /** Hears of changes that were begun, and may have been made in part or not at all. */
  brokeOff?(changes: readonly Change[]): void;
}

/** A module as the engine calls it, native or bridged. */
export interface Action {
  /** False where it only computes: it needs no fork, and can safely be repeated after a crash. */
  readonly touchesWorld: boolean;
  readonly bridged?: boolean;
  /** Under polled `async` the engine keeps its time. Otherwise, and for `poll: 0`, it is given `task.async`. */
  readonly jobInRunner?: boolean;
  /** Its registered `diff` is a dict, and not a list of them. */
  readonly oneDiff?: boolean;
  /** Options that it is given as written, not rendered: `that` of `assert`, `var` of `debug`. */
  readonly unrendered?: readonly string[];
  /** `invocation.module_args`: the arguments with every option's default, and without secrets. */
  moduleArgs?(args: Dict): Dict;
  /** Whether it only brings about a state with these arguments, so that a second run does no harm. */
  repeatable(args: Dict): boolean;
  /** What it would ask the host first. Finding that out has no effect. */
  firstQuestion?(args: Dict, task: TaskContext): Script | undefined;
  /** Free-form text is in `args` under `_raw_params`. Bad arguments are a `ModuleFailure`. */
  run(args: Dict, host: Host, task: ActionContext): Promise<ModuleResult> | ModuleResult;
}

interface OptionTypes {
  str: string;
  /** A string whose `~` and `$VARIABLES` are the host's to expand. */
  path: string;
  bool: boolean;
  int: number;
  float: number;
  /** A list of strings; a single string is split at commas. */
  strings: string[];
  list: Value[];
  dict: Dict;
  raw: Value;
}

export interface Option {
  readonly type: keyof OptionTypes;
  readonly aliases?: readonly string[];
  readonly choices?: readonly string[];
  readonly default?: Plain;
  readonly required?: true;
  /** The value is masked in all that is stored. */
  readonly secret?: true;
  readonly unrendered?: true;
  /** A switch that Ansible reads on the controller, where all that is not true is false. */
  readonly lenient?: true;
  /** Only older versions of Ansible have it, so `invocation` lists it only where it is given. */
  readonly former?: true;
}

export type Options = Readonly<Record<string, Option>>;

type OptionValue<O extends Option> = O extends { type: 'str'; choices: readonly (infer Choice)[] }
  ? Choice
  : OptionTypes[O['type']];

/** The checked arguments for a schema. */
export type Args<Schema extends Options> = {
  readonly [Name in keyof Schema]: Schema[Name] extends { required: true } | { default: Plain }
    ? OptionValue<Schema[Name]>
    : OptionValue<Schema[Name]> | undefined;
};

export interface ModuleSchema<Schema extends Options> {
  readonly options: Schema;
  /** Options of the reference that are not native: a task that sets one is `NotNative`. */
  readonly bridgedOptions?: readonly string[];
  /** Takes arguments outside the schema, as `set_fact` does; they come as the fourth parameter of `decide`. */
  readonly openEnded?: true;
  /** Unknown options come as that parameter too, and the module refuses them when Ansible's would. */
  readonly refusesLate?: true;
  /** What a missing option is, where Ansible looks for the required ones on the controller. */
  readonly whenMissing?: typeof ControllerFailure;
  /** True where it honours `task.async` itself, false where it refuses it. By default see `runUnpolled`. */
  readonly async?: boolean;
  /** Defaults to true. */
  readonly touchesWorld?: boolean;
}

export interface ModuleDefinition<Schema extends Options> extends ModuleSchema<Schema> {
  /** Whether it only brings about a state. Commands, `restarted` and `touch` act each time. */
  readonly repeatable: boolean | ((args: Args<Schema>, others: Dict) => boolean);
  readonly oneDiff?: Action['oneDiff'];
  /** In check mode Ansible skips it before it reads the arguments, so wrong ones are no failure there. */
  readonly skipsUnread?: true;
  /**
   * Its `decide` asks a question before it awaits or does anything else. In a loop, that question may be asked ahead: not
   * so where it may take long. A module that goes on to run a tool each time gains nothing by it.
   */
  readonly asksAtOnce?: true | ((args: Args<Schema>) => boolean);
  decide(args: Args<Schema>, host: Host, task: TaskContext, others: Dict): Promise<Decision> | Decision;
}

export interface NativeModule extends Action {
  /** Why Ansible's own module would misread these arguments, so that the task must not go to the bridge. */
  nativeOnly?(args: Dict): string | undefined;
  readonly options: Options;
  readonly bridgedOptions: readonly string[];
  readonly openEnded: boolean;
  /** For a module that hands its task on to this one, as `package` does. */
  decide(args: Dict, host: Host, task: TaskContext): Promise<Decision> | Decision;
}

/** Native modules by short name. `collections` are those that it also belongs to; `ansible.builtin` by default. */
export type ModuleTable = Readonly<
  Record<string, { load(): Promise<{ default: NativeModule }>; collections?: readonly string[] }>
>;
