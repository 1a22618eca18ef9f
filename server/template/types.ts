import type { Position } from '../../shared/position.ts';
import type { Settings } from '../config/settings.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Warn } from '../values/errors.ts';
import type { Value } from '../values/model.ts';

/** The variables that a template sees. */
export interface Scope {
  /** The value as it was set: it may be or hold `TemplateText` and `VaultText`. It must not be changed. */
  get(name: string): Value | undefined;
  names(): Iterable<string>;
  /** The module of the task that the scope is for. */
  readonly action?: string;
  /** Before 2.19, the texts in a variable that are never read as a list, dict or boolean. */
  keptIn?(name: string): readonly string[] | undefined;
  /** The project, where what lookups and includes read is noted against a step. */
  readonly files?: ProjectFiles;
  /** Is told the (possibly still lazy) value of each variable that a template reads. */
  observe?(name: string, value: Value): void;
  /** Is told what lookups give and what plugins take for a secret. */
  handled?(value: Value): void;
}

export interface RenderOptions {
  /** The template's own path, for positions and for includes beside it. */
  file: string;
  /** Where `include`, `import` and `extends` look. */
  searchPath: readonly string[];
  trimBlocks?: boolean;
  lstripBlocks?: boolean;
  newlineSequence?: string;
  variableStart?: string;
  variableEnd?: string;
  blockStart?: string;
  blockEnd?: string;
  commentStart?: string;
  commentEnd?: string;
  /** For `renderValue` before 2.19: the options `convert_data` and `jinja2_native` of the lookup. */
  convert?: boolean;
  native?: boolean;
}

/** Jinja2 as Ansible uses it. A failure is an `InputError` with a position, or its subclass `UndefinedError`. */
export interface Templar {
  /**
   * Renders every template in a value, to any depth. The result holds nothing lazy or undefined, and containers
   * lose what is `omit`; the result itself may be `OMIT`. A value without templates is returned as it is.
   */
  resolve(value: Value, scope: Scope): Value;
  /** The same for a loop's items and for variables, in which `omit` lasts before 2.19. */
  resolveItems(value: Value, scope: Scope): Value;
  /** As `resolve`, for a template that gives a task's arguments: one that is `omit` stays, to take away a default. */
  resolveArguments(value: Value, scope: Scope): Value;
  /**
   * A variable, with its templates rendered only as far as they are read. It is `undefined` if it is not set, and an
   * instance of `Undefined` if its template reads something that is not.
   */
  variable(name: string, scope: Scope): Value | undefined;
  /**
   * A variable as `hostvars` and `vars` give it. A faulty one fails only where it is used. Before 2.19 it fails at
   * once, and a template that reads something undefined stays as written.
   */
  member(name: string, scope: Scope): Value | undefined;
  /** Evaluates an expression without braces, which the caller trusts. The result is as `resolve` gives it. */
  evaluate(expression: string, scope: Scope, position?: Position): Value;
  /** `when`, `until`, `changed_when` and `assert`: a boolean, a trusted expression or a `TemplateText`. */
  condition(condition: Value, scope: Scope, position?: Position): boolean;
  /** Renders the text of a template file. */
  render(source: string, scope: Scope, options: RenderOptions): string;
  /** The same for the `template` lookup: where the output is one value, it keeps its type, and no output is None. */
  renderValue(source: string, scope: Scope, options: RenderOptions): Value;
  /** What has been rendered so far of a lazy value, the rest as `TemplateText`. It evaluates nothing. */
  settled(value: Value): Value;
}

/** What a filter, test or lookup can reach. */
export interface CallContext {
  readonly templar: Templar;
  readonly scope: Scope;
  readonly files: ProjectFiles;
  readonly settings: Settings;
  readonly warn: Warn;
  /** Has this text masked in all that is stored or printed. */
  secret(text: string): void;
  /** The text without the secrets that are known so far. */
  redact?(text: string, placeholder: string): string;
  /** For `map`, `select` and their kin. They throw for an unknown name. */
  filter(name: string): Filter;
  test(name: string): Test;
  /** Whether this very object is the value of a variable that the calling template may read more than once. */
  hasRead?(value: Value): boolean;
}

export type Keywords = ReadonlyMap<string, Value>;

export interface Filter {
  (input: Value, args: Value[], keywords: Keywords, context: CallContext): Value;
  /** It is called with undefined input or arguments too. Otherwise the undefined value is the result. */
  acceptsUndefined?: boolean;
  /** It gets its arguments as they are, and itself finds out what an undefined one leads to. */
  inPython?: boolean;
  /** Its answer for a vault value that cannot be decrypted, where it has one. */
  whenSealed?: boolean;
}

export interface Test {
  (input: Value, args: Value[], keywords: Keywords, context: CallContext): boolean;
  acceptsUndefined?: boolean;
  inPython?: boolean;
}

export interface Lookup {
  /** `terms` are fully resolved, unless the lookup accepts undefined values. */
  (terms: Value[], keywords: Keywords, context: CallContext): Value[];
  acceptsUndefined?: boolean;
  /** From 2.19, its terms may be lazy and partly undefined. */
  inPython?: boolean;
}

/** Plugins of one kind, by short or full name. */
export interface PluginTable<Plugin> {
  find(name: string): Plugin | undefined;
  names(): Iterable<string>;
}

export interface TemplatePlugins {
  filters: PluginTable<Filter>;
  tests: PluginTable<Test>;
  lookups: PluginTable<Lookup>;
}
