import type { Json } from '../../shared/json.ts';
import { resolvePath } from '../config/paths.ts';
import { parseKeyValue } from '../playbook/key-value.ts';
import type { ProjectFiles } from '../project/files.ts';
import { toDict } from '../values/convert.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { typeName } from '../values/repr.ts';

/** The layers of `-e` arguments, which the operator wrote, and of variables from the API, which are data. */
export function loadExtraVars(
  given: {
    directory: string;
    extraVarArguments?: string[];
    extraVars?: Record<string, Json>;
    laterVarArguments?: string[];
  },
  files: ProjectFiles,
): VarLayer[] {
  const parseAll = (texts: string[] = []): Dict[] =>
    texts
      .filter((text) => text !== '')
      .map((text) => {
        const vars = parse(text, given.directory, files);
        if (vars instanceof Dict) return vars;
        throw new InputError(`Extra variables must be a mapping, but one -e argument gives a ${typeName(vars)}.`, {
          exitCode: 5,
        });
      });
  const data = given.extraVars ? [toDict(given.extraVars)] : [];
  const layers = [...parseAll(given.extraVarArguments), ...data, ...parseAll(given.laterVarArguments)];
  return layers.map((vars) => ({ level: 'extra vars', vars }));
}

function parse(text: string, directory: string, files: ProjectFiles): Value {
  if (text.startsWith('@')) return files.readYaml(resolvePath(text.slice(1), directory));
  if (/^[./]/.test(text)) {
    throw new InputError(`"${text}" looks like a file of extra variables.`, { help: `Write -e @${text}`, exitCode: 5 });
  }
  if (/^[[{]/.test(text)) return files.parseYaml(text, '<extra vars>');
  return parseKeyValue(text, { freeForm: false, trusted: true });
}
