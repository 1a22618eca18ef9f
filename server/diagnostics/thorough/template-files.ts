import { join } from 'node:path';
import type { Position } from '../../../shared/position.ts';
import type { Settings } from '../../config/settings.ts';
import { statOf } from '../../project/disk.ts';
import type { ProjectFiles } from '../../project/files.ts';
import { findInSearchPath } from '../../project/search.ts';
import type { Expression } from '../../template/ast.ts';
import { type Parsed, parseTemplate } from '../../template/parse.ts';
import { DEFAULT_SYNTAX, type Syntax } from '../../template/syntax.ts';
import { templateSearchPath } from '../../template/template-file.ts';
import { ifItLoads, InputError } from '../../values/errors.ts';
import { shortName } from '../../values/plugin-names.ts';
import { type Snippet, textOf } from '../snippets.ts';
import { argumentOf } from './arguments.ts';
import { ANY, filesFitting } from './patterns.ts';
import type { Possible, PossibleValues } from './possible-values.ts';
import { readsOf } from './reads.ts';
import { searchPathOf, type Visit } from './survey.ts';

export interface TemplateFile {
  readonly path: string;
  readonly parsed?: Parsed;
  readonly error?: InputError;
}

/** A template that a task may render. */
export interface TemplateUse {
  /** The file, and all that it includes, imports or extends. */
  readonly family: readonly TemplateFile[];
  /** What these name and is not there. */
  readonly missing: readonly { name: string; position: Position | undefined; always: boolean }[];
  /** It only fits a name of which a part is not known. */
  readonly guessed: boolean;
  /** A lookup hands it variables of its own. */
  readonly ownVariables: boolean;
}

const DELIMITERS = {
  variable_start_string: 'variableStart',
  variable_end_string: 'variableEnd',
  block_start_string: 'blockStart',
  block_end_string: 'blockEnd',
  comment_start_string: 'commentStart',
  comment_end_string: 'commentEnd',
} as const;

/** Finds and parses the template files of tasks and lookups, each once. */
export class TemplateFiles {
  private readonly parsed = new Map<string, TemplateFile>();
  private readonly byName = new Map<string, TemplateUse[]>();
  private readonly byVisit = new Map<Visit, TemplateUse[]>();

  constructor(
    private readonly files: ProjectFiles,
    private readonly settings: Settings,
    private readonly values: PossibleValues,
  ) {}

  /** Those of a `template` task. */
  ofTask(visit: Visit): TemplateUse[] {
    const { task } = visit;
    if (!/(?:^|\.win_)template$/.test(task.action ?? '') || task.argTemplates.length > 0) return [];
    let uses = this.byVisit.get(visit);
    if (uses) return uses;
    const given = (option: string): Possible[] => argumentOf(visit, option, this.values);
    this.byVisit.set(visit, (uses = this.uses(given('src'), given, visit, false)));
    return uses;
  }

  /** Those that `lookup('template', …)` renders. */
  ofSnippet({ expressions }: Snippet, visit: Visit): TemplateUse[] {
    return expressions.flatMap((call) => {
      if (call.kind !== 'call' || call.callee.kind !== 'name' || !/^(?:lookup|query|q)$/.test(call.callee.name))
        return [];
      const [plugin, ...terms] = call.args.positional;
      if (shortName(textOf(plugin) ?? '') !== 'template') return [];
      const possible = (expression: Expression): Possible[] => this.values.ofExpression(expression, visit);
      const given = (option: string): Possible[] =>
        call.args.keywords.flatMap(([name, value]) => (name === option ? possible(value) : []));
      return this.uses(terms.flatMap(possible), given, visit, given('template_vars').length > 0);
    });
  }

  private uses(names: Possible[], given: (option: string) => Possible[], visit: Visit, own: boolean): TemplateUse[] {
    const syntax = { ...DEFAULT_SYNTAX };
    for (const [option, field] of Object.entries(DELIMITERS)) {
      const [first, other] = given(option);
      if (!first) continue;
      if (other || typeof first.value !== 'string' || first.value.includes(ANY)) return [];
      syntax[field] = first.value;
    }
    const searchPath = searchPathOf(visit);
    return [...new Set(names.map(({ value }) => value))].flatMap((name) => {
      if (typeof name !== 'string') return [];
      const key = JSON.stringify([name, searchPath, syntax, own]);
      let uses = this.byName.get(key);
      if (uses) return uses;
      const guessed = name.includes(ANY);
      const paths = guessed
        ? filesFitting(searchPath.slice(0, 1), 'templates', name).filter((path) => path.endsWith('.j2'))
        : [findInSearchPath(searchPath, 'templates', name) ?? []].flat();
      uses = paths.map((path) => ({ ...this.family(path, syntax, visit), guessed, ownVariables: own }));
      this.byName.set(key, uses);
      return uses;
    });
  }

  private family(path: string, syntax: Syntax, visit: Visit): Pick<TemplateUse, 'family' | 'missing'> {
    const folders = templateSearchPath(searchPathOf(visit), path);
    const first = this.read(path, syntax, false);
    const family = new Set([first]);
    const missing: TemplateUse['missing'][number][] = [];
    // A set's iterator also visits what is added meanwhile.
    for (const { parsed } of family) {
      if (!parsed) continue;
      for (const link of readsOf(parsed.body).links) {
        const name = textOf(link.template);
        if (name === undefined) continue;
        const found = folders.map((folder) => join(folder, name)).find((each) => statOf(each)?.isFile());
        if (found !== undefined) family.add(this.read(found, parsed.syntax, true));
        else if (link.kind !== 'include' || !link.ignoreMissing) {
          const always = parsed === first.parsed && parsed.body.includes(link);
          missing.push({ name, position: parsed.source.position(link.offset), always });
        }
      }
    }
    return { family: [...family], missing };
  }

  private read(path: string, syntax: Syntax, included: boolean): TemplateFile {
    const key = JSON.stringify([path, syntax, included]);
    let file = this.parsed.get(key);
    if (file) return file;
    const text = ifItLoads(() => this.files.readText(path));
    try {
      const { jinjaExtensions: extensions, ansible } = this.settings;
      const options = { file: path, syntax, included, extensions, strictHeader: ansible.rules.checksTemplateHeaders };
      file = { path, parsed: text === undefined ? undefined : parseTemplate(text, options) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      file = { path, error };
    }
    this.parsed.set(key, file);
    return file;
  }
}
