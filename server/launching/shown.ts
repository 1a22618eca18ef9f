// A launch's settings as people may see them.
import type { Json } from '../../shared/json.ts';
import { MASK, type Masker } from '../masking/masker.ts';
import { maskSettings } from '../masking/passwords.ts';
import { isPasswordName } from '../values/secret-names.ts';
import type { Launch } from '../workspace/launch.ts';
import { takeOutSecrets } from './remains.ts';

/** It also teaches the masker the secrets among them. */
export function shownSettings(
  masker: Masker,
  { directory: _directory, limitTerms: _limitTerms, secretVariables = [], ...given }: Partial<Launch>,
): Record<string, Json> {
  const settings = JSON.parse(JSON.stringify(given));
  for (const name of secretVariables) {
    const value = given.extraVars?.[name];
    if (value === undefined) continue;
    masker.add(typeof value === 'string' ? value : JSON.stringify(value));
    settings.extraVars[name] = MASK;
  }
  // The first pass learns the passwords, which may stand in other settings too.
  maskSettings(masker, settings);
  return maskSettings(masker, settings) as Record<string, Json>;
}

/** What is stored of a run's settings: those that are shown, and what a relaunch can take from its variables. */
export function storedSettings(masker: Masker, launch: Launch): Record<string, Json> {
  const shown = shownSettings(masker, launch);
  if (!JSON.stringify([shown.extraVars, shown.extraVarArguments, shown.laterVarArguments]).includes(MASK)) return shown;
  const remains = takeOutSecrets(launch, {
    inText: (text) => maskSettings(masker, text, 'extraVarArguments') !== text,
    inValue(path, value) {
      const keys = path.filter((step) => typeof step === 'string');
      if (launch.secretVariables?.includes(keys[0] ?? '')) return true;
      return maskSettings(masker, value, keys.find(isPasswordName) ?? keys.at(-1)) !== value;
    },
  });
  return { ...shown, remains: JSON.parse(JSON.stringify(remains ?? null)) };
}
