import type { Diagnostic } from '../../../shared/diagnostic.ts';
import { Snippets } from '../snippets.ts';
import { unknownAction } from '../unknown-action.ts';
import { brokenInclude } from './broken-include.ts';
import { brokenTemplate } from './broken-template.ts';
import { decimalMode } from './decimal-mode.ts';
import { invalidChoice } from './invalid-choice.ts';
import { missingSource } from './missing-source.ts';
import type { Survey, ThoroughRule } from './survey.ts';
import { TemplateFiles } from './template-files.ts';
import { undefinedVariable } from './undefined-variable.ts';
import { unheardNotify } from './unheard-notify.ts';
import { unknownOption } from './unknown-option.ts';
import { upgradeOfCalls } from './upgrade.ts';
import { templateSyntaxAnywhere, unknownPluginAnywhere } from './wider.ts';

/** The rules that follow includes, read template files and load modules. `check` runs them, and `run` does not. */
const THOROUGH_RULES: Readonly<Record<string, ThoroughRule>> = {
  'broken-include': brokenInclude,
  'unheard-notify': unheardNotify,
  'missing-source': missingSource,
  'broken-template': brokenTemplate,
  'template-syntax': templateSyntaxAnywhere,
  'unknown-plugin': unknownPluginAnywhere,
  'unknown-action': unknownAction,
  'unknown-option': unknownOption,
  'invalid-choice': invalidChoice,
  'decimal-mode': decimalMode,
  'undefined-variable': undefinedVariable,
  upgrade: upgradeOfCalls,
};

export function diagnoseThoroughly(given: Omit<Survey, 'snippets' | 'templates'>): Diagnostic[] {
  const templates = new TemplateFiles(given.files, given.settings, given.values);
  const survey = { ...given, snippets: new Snippets(), templates };
  const found = Object.entries(THOROUGH_RULES).flatMap(([rule, run]) =>
    [...run(survey)].map((finding) => ({ rule, ...finding })),
  );
  // Of one fault that is come to in several ways the last is kept, and that must be the gravest.
  return found.sort((a, b) => Number(a.severity === 'error') - Number(b.severity === 'error'));
}
