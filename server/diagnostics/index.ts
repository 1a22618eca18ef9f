import type { Diagnostic } from '../../shared/diagnostic.ts';
import { formatPosition } from '../../shared/position.ts';
import type { Settings } from '../config/settings.ts';
import type { Inventory } from '../inventory/types.ts';
import type { ActionCatalogue, Play, Task } from '../playbook/types.ts';
import { tasksOf } from '../playbook/walk.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { TemplatePlugins } from '../template/types.ts';
import { duplicateKey } from './duplicate-key.ts';
import { withSourceLine } from './from-error.ts';
import { hiddenVarsFile } from './hidden-vars-file.ts';
import { ignoredDebugger } from './ignored-debugger.ts';
import { labelSelectors } from './label-selectors.ts';
import { misplacedHostVars } from './misplaced-host-vars.ts';
import { portable } from './portable.ts';
import { registerShape } from './register-shape.ts';
import { nodesOf, type Rule, type Subject } from './rule.ts';
import { shadowedLoopVariable } from './shadowed-loop-variable.ts';
import { siblingGroups } from './sibling-groups.ts';
import { type Snippet, Snippets } from './snippets.ts';
import { templateSyntax } from './template-syntax.ts';
import { unknownAction } from './unknown-action.ts';
import { unknownPlugin } from './unknown-plugin.ts';
import { unmatchedVars } from './unmatched-vars.ts';
import { unparsedInventory } from './unparsed-inventory.ts';
import { variableSetTwice } from './variable-set-twice.ts';
import { wholeLoopUntil } from './whole-loop-until.ts';

/** The rules by name, in the order in which they report. */
export const RULES: Readonly<Record<string, Rule>> = {
  'misplaced-host-vars': misplacedHostVars,
  'unparsed-inventory': unparsedInventory,
  'unmatched-vars': unmatchedVars,
  'hidden-vars-file': hiddenVarsFile,
  'variable-set-twice': variableSetTwice,
  'sibling-groups': siblingGroups,
  'duplicate-key': duplicateKey,
  'register-shape': registerShape,
  'shadowed-loop-variable': shadowedLoopVariable,
  'whole-loop-until': wholeLoopUntil,
  'label-selectors': labelSelectors,
  'ignored-debugger': ignoredDebugger,
  'template-syntax': templateSyntax,
  'unknown-plugin': unknownPlugin,
  'unknown-action': unknownAction,
};

export interface DiagnoseOptions {
  inventory: Inventory;
  plays: readonly Play[];
  files: ProjectFiles;
  settings: Settings;
  /** The same that the templar was given. */
  plugins: TemplatePlugins;
  catalogue: ActionCatalogue;
  /** Also list the uses of Playhead's extensions. */
  portable?: boolean;
}

/** What is wrong or suspect in a project that has loaded. None of it keeps a run from starting. */
export function diagnose(options: DiagnoseOptions): Diagnostic[] {
  const subject = subjectOf(options);
  const rules = Object.entries(options.portable ? { ...RULES, portable } : RULES);
  const found = rules.flatMap(([rule, run]) => [...run(subject)].map((finding) => ({ rule, ...finding })));
  return distinct(found).map((diagnostic) => withSourceLine(diagnostic, options.files));
}

/** A role that is used twice, or a condition that many tasks inherit, is reported once. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ position, message }: Diagnostic): string => `${position && formatPosition(position)} ${message}`;
  return [...new Map(diagnostics.map((diagnostic) => [keyOf(diagnostic), diagnostic])).values()];
}

function subjectOf({ inventory, plays, files, settings, plugins, catalogue }: DiagnoseOptions): Subject {
  const playbookDirs = [...new Set(plays.map((play) => play.directory))];
  const folders = [
    ...inventory.varsFolders('group_vars', playbookDirs),
    ...inventory.varsFolders('host_vars', playbookDirs),
  ];
  const tasks = plays.flatMap((play) => [...tasksOf(nodesOf(play))]);
  const snippets = new Snippets();
  return {
    inventory,
    plays,
    files,
    settings,
    plugins,
    actionNames: () => catalogue.names(),
    playbookDirs,
    varsFolders: folders.filter((folder) => folder.entries.size > 0),
    tasks,
    snippets,
    // A message about a template may quote a part of it, which masking would not find.
    everySnippet: everySnippet(plays, tasks, snippets).filter(
      ({ position }) => !files.isEncrypted(position?.file ?? ''),
    ),
  };
}

function everySnippet(plays: readonly Play[], tasks: readonly Task[], snippets: Snippets): Snippet[] {
  const contexts = tasks.map((task) => task.context);
  const roles = [...new Set(contexts.flatMap((context) => context.role ?? []))];
  const layers = [
    ...plays.flatMap((play) => play.vars),
    ...contexts.flatMap((context) => context.vars),
    ...roles.flatMap((role) => [...role.defaults, ...role.vars, ...role.params]),
  ];
  return [...snippets.ofValue(layers.map((layer) => layer.vars)), ...tasks.flatMap((task) => snippets.ofTask(task))];
}
