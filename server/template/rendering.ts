import { join } from 'node:path';
import type { Position } from '../../shared/position.ts';
import type { Settings } from '../config/settings.ts';
import type { ProjectFiles } from '../project/files.ts';
import { InputError, type Warn } from '../values/errors.ts';
import { Dict, TemplateText, Tuple, type Value, VaultText } from '../values/model.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { describeChain, type Link, Undefined, UndefinedUse } from '../values/undefined.ts';
import { activity, enter, leave, LimitError } from './budget.ts';
import { located } from './failures.ts';
import { Frame, type Program, type Rendering } from './frame.ts';
import { isInert, isLazy, LazyDict, lazyList, privateCopy } from './lazy.ts';
import { defer, Sealed } from './markers.ts';
import { keepThoseOf, keepingApart } from './older/kept-text.ts';
import { TextOutput, type TextStyle } from './older/text-output.ts';
import { plainVariable, renderedWhole } from './older/variables.ts';
import { vetRead } from './older/vetting.ts';
import { Output } from './output.ts';
import { renderPage } from './pages.ts';
import { findPlugin, guardedFilter, guardedTest } from './plugins.ts';
import type { Programs } from './programs.ts';
import type { CallContext, Filter, Lookup, Scope, Templar, TemplatePlugins, Test } from './types.ts';
import { decrypted, readOn, traced } from './vault-trail.ts';

export interface TemplarOptions {
  plugins: TemplatePlugins;
  files: ProjectFiles;
  settings: Settings;
  warn: Warn;
  secret(text: string): void;
  redact?: CallContext['redact'];
}

/** What all renderings of one templar share. */
export interface Environment extends TemplarOptions {
  templar: Templar;
  programs: Programs;
}

/** Renders a template that stands in YAML. The result may still be lazy. */
export function renderText(
  environment: Environment,
  source: string,
  position: Position | undefined,
  scope: Scope,
): Value {
  try {
    const plain = environment.settings.ansible.rules.nativeTemplates ? undefined : plainVariable(source, scope);
    if (plain !== undefined) return plain;
    return withTrailingNewlines(runProgram(environment, environment.programs.templates.get(source), scope), source);
  } catch (error) {
    throw located(error, position);
  }
}

/** Jinja drops the last newline of a template, and Ansible gives text back as many as the template ends in. */
export function withTrailingNewlines(value: Value, source: string, newline = '\n'): Value {
  if (typeof value !== 'string' || !source.endsWith('\n')) return value;
  return value + newline.repeat(Math.max(0, trailingNewlines(source) - trailingNewlines(value)));
}

function trailingNewlines(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === '\n') count++;
  return count;
}

interface FileRendering {
  searchPath: readonly string[];
  /** It counts only before 2.19. */
  style: TextStyle;
}

export function runProgram(environment: Environment, program: Program, scope: Scope, file?: FileRendering): Value {
  const { ansible, jinjaNative } = environment.settings;
  if (ansible.rules.nativeTemplates) return run(environment, program, scope, file);
  return keepingApart(jinjaNative, () => run(environment, program, scope, file));
}

function run(environment: Environment, program: Program, scope: Scope, file?: FileRendering): Value {
  const frame = new Frame(new ScopeRendering(environment, program, scope, file));
  const { onCopies } = activity;
  enter();
  activity.onCopies = program.mutates;
  try {
    if (program.expression) {
      const value = program.expression(frame);
      return value instanceof Undefined ? value.fail() : value;
    }
    const output = frame.rendering.newOutput();
    if (program.hasTags) renderPage(program, frame, output);
    else program.body(frame, output);
    return output.result();
  } finally {
    activity.onCopies = onCopies;
    leave();
  }
}

/** Makes the raw value of the variable `name` one that a template can read, rendering only its top. */
export function bind(environment: Environment, raw: Value, name: string, scope: Scope): Value {
  vetRead(raw);
  readOn(name, raw);
  if (isInert(raw) || isLazy(raw)) return raw;
  if (raw instanceof TemplateText) return renderVariable(environment, raw, name, scope);
  const member = (value: Value): Value => bind(environment, value, name, scope);
  if (raw instanceof VaultText) return unsealed(raw);
  if (Array.isArray(raw)) return lazyList(raw, member);
  if (raw instanceof Tuple) return new Tuple(raw.items.map(member));
  return raw instanceof Dict ? new LazyDict(raw, member) : raw;
}

function unsealed(text: VaultText): Value {
  try {
    return decrypted(text, text.decrypt());
  } catch (error) {
    return error instanceof InputError && !(error instanceof LimitError) ? new Sealed(error) : defer(error);
  }
}

/** The variables whose templates are being rendered, outermost first. */
const underway: (Link & { text: TemplateText; scope: Scope })[] = [];

function renderVariable(environment: Environment, text: TemplateText, name: string, scope: Scope): Value {
  const { source, position } = text;
  const link = { name, position, text, scope };
  if (underway.some((other) => other.text === text && other.scope === scope)) {
    const help = describeChain([...underway, link]);
    throw new LimitError(`Recursive loop detected in template: '${name}' refers to itself.`, { position, help });
  }
  underway.push(link);
  try {
    return traced(text, true, () => renderText(environment, source, position, scope));
  } catch (error) {
    if (!(error instanceof UndefinedUse)) return defer(error);
    const { message, chain, variable } = error.value;
    return new Undefined(message, [{ name, position: error.position }, ...chain], variable);
  } finally {
    underway.pop();
  }
}

class ScopeRendering implements Rendering {
  private read: Map<string, Value> | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly program: Program,
    readonly scope: Scope,
    private readonly file: FileRendering | undefined,
  ) {}

  get templar(): Templar {
    return this.environment.templar;
  }
  get files(): ProjectFiles {
    return this.scope.files ?? this.environment.files;
  }
  get settings(): Settings {
    return this.environment.settings;
  }
  get warn(): Warn {
    return this.environment.warn;
  }
  get secret(): (text: string) => void {
    return (text) => {
      this.environment.secret(text);
      this.scope.handled?.(text);
    };
  }
  get redact(): CallContext['redact'] {
    return this.environment.redact;
  }
  get searchPath(): readonly string[] {
    const playbookFolder = this.scope.get('playbook_dir');
    return this.file?.searchPath ?? (typeof playbookFolder === 'string' ? [playbookFolder] : []);
  }
  filter(name: string): Filter {
    return guardedFilter(name, findPlugin('filter', this.environment.plugins.filters, name));
  }
  test(name: string): Test {
    return guardedTest(name, findPlugin('test', this.environment.plugins.tests, name));
  }
  lookup(name: string): Lookup {
    return findPlugin('lookup', this.environment.plugins.lookups, name);
  }

  variable(name: string): Value | undefined {
    const known = this.read?.get(name);
    if (known !== undefined) return known;
    const raw = this.scope.get(name);
    if (raw === undefined) return undefined;
    const { nativeTemplates, lazyTemplates } = this.settings.ansible.rules;
    if (!nativeTemplates) keepThoseOf(name, this.scope);
    const bound = bind(this.environment, raw, name, this.scope);
    const view = lazyTemplates ? bound : renderedWhole(bound);
    // What is observed must keep a secret that the template takes out of its copy.
    const value = this.program.mutates ? privateCopy(view) : view;
    if (this.program.rereads) (this.read ??= new Map()).set(name, value);
    // A member that reads its sibling must not displace the view that the outer template is filling.
    if (!underway.some((link) => link.name === name)) this.scope.observe?.(name, view);
    return value;
  }

  newOutput(): Output {
    const { ansible, jinjaNative } = this.settings;
    if (ansible.rules.nativeTemplates) return new Output();
    return new TextOutput(this.file?.style ?? (jinjaNative ? 'literals' : 'containers'), jinjaNative ? 'None' : '');
  }

  hasRead(value: Value): boolean {
    return this.read !== undefined && [...this.read.values()].includes(value);
  }

  adopt(raw: Value, name: string): Value {
    const value = bind(this.environment, raw, name, this.scope);
    return this.program.mutates ? privateCopy(value) : value;
  }

  embedded(source: string): Value {
    return this.adopt(new TemplateText(source), source);
  }

  load(name: string): Program | undefined {
    // As in Jinja, a name cannot lead out of the search path.
    if (name.split('/').includes('..') || name.includes('\0')) return undefined;
    const file = this.searchPath
      .map((folder) => join(folder, name))
      .find((path) => this.files.stat(path)?.kind === 'file');
    if (file === undefined) return undefined;
    const text = bytesToText(this.files.readBytes(file));
    return this.environment.programs.file(text, { file, syntax: this.program.syntax, included: true });
  }
}
