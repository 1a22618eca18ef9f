import { dirname } from 'node:path';
import { OTHER_SETTINGS } from '../config/other-settings.ts';
import { resolvePath } from '../config/paths.ts';
import type { Settings } from '../config/settings.ts';
import { HOME, SETTINGS, type Setting } from '../config/table.ts';
import { oneOf, optional } from '../template/filters/signature.ts';
import type { CallContext } from '../template/types.ts';
import { type Plain, toValue } from '../values/convert.ts';
import { InputError } from '../values/errors.ts';
import { Tuple, type Value } from '../values/model.ts';
import { shortName } from '../values/plugin-names.ts';
import { str } from '../values/repr.ts';
import { defineLookup, termText } from './define.ts';

const OPTIONS = {
  on_missing: oneOf('error', 'skip', 'warn'),
  plugin_type: optional(str),
  plugin_name: optional(str),
  show_origin: false,
};

/** A setting's name is that of its environment variable, less `ANSIBLE_` and perhaps with `DEFAULT_`, except for these. */
const VARIABLES = new Map(
  Object.entries({
    COLLECTIONS_PATHS: 'COLLECTIONS_PATH',
    HOST_LIST: 'INVENTORY',
    INJECT_FACTS_AS_VARS: 'INJECT_FACT_VARS',
    INVENTORY_IGNORE_EXTS: 'INVENTORY_IGNORE',
    INVENTORY_IGNORE_PATTERNS: 'INVENTORY_IGNORE_REGEX',
    INVENTORY_UNPARSED_IS_FAILED: 'INVENTORY_UNPARSED_FAILED',
    MAX_FILE_SIZE_FOR_DIFF: 'MAX_DIFF_SIZE',
    MODULE_PATH: 'LIBRARY',
    MODULE_UTILS_PATH: 'MODULE_UTILS',
    TAGS_RUN: 'RUN_TAGS',
    TAGS_SKIP: 'SKIP_TAGS',
    VARIABLE_PRECEDENCE: 'PRECEDENCE',
    YAML_FILENAME_EXTENSIONS: 'YAML_FILENAME_EXT',
  }),
);

/** Ansible's defaults where Playhead has none, or another. */
const FALLBACKS = new Map<Setting<unknown>, Value>([
  [SETTINGS.forks, 5],
  [SETTINGS.privateRoleVars, false],
  [SETTINGS.remoteTmp, '~/.ansible/tmp'],
  [SETTINGS.asyncDir, '~/.ansible_async'],
  [SETTINGS.sshArgs, '-C -o ControlMaster=auto -o ControlPersist=60s'],
]);

const ALL: readonly Setting<unknown>[] = [HOME, ...Object.values(SETTINGS)];

function settingNamed(name: string): Setting<unknown> | undefined {
  if (Object.hasOwn(OTHER_SETTINGS, name)) return OTHER_SETTINGS[name];
  if (name === 'DEFAULT_MANAGED_STR') return SETTINGS.ansibleManaged;
  if (name === 'INTERPRETER_PYTHON') return SETTINGS.pythonInterpreter;
  if (name === 'DEFAULT_MODULE_NAME') return SETTINGS.moduleName;
  const short = name.replace(/^(?:DEFAULT|ANSIBLE)_/, '').replace(/_PLUGIN_PATH$/, '_PLUGINS');
  return ALL.find((setting) => setting.variables.includes(`ANSIBLE_${VARIABLES.get(short) ?? short}`));
}

/** A plugin's option has the name of its key in `ansible.cfg`. */
function pluginOption(name: string): Setting<unknown> | undefined {
  return name === 'port'
    ? SETTINGS.remotePort
    : ALL.find((setting) => setting.keys.some((key) => key.endsWith(`.${name}`)));
}

function current(setting: Setting<unknown>, settings: Settings): [value: Value, origin: string] {
  const variable = setting.variables.findLast((name) => process.env[name] !== undefined);
  const given = variable ? process.env[variable] : settings.given.get(setting.keys[0] ?? '');
  const origin = given === undefined ? 'default' : variable ? `env: ${variable}` : (settings.file ?? 'default');
  const base = origin === settings.file ? dirname(origin) : process.cwd();
  const text = given ?? setting.fallback;
  if (text === undefined) return [FALLBACKS.get(setting) ?? null, origin];
  const env = setting === HOME ? process.env : { ...process.env, ANSIBLE_HOME: str(current(HOME, settings)[0]) };
  return [toValue(setting.kind.parse(text, (path) => resolvePath(path, base, env)) as Plain), origin];
}

/** A variable of the host overrides a plugin's option. Of the names that an option has, the last one wins. */
function fromVariable(name: string, plugin: string, { scope, templar }: CallContext): [Value, string] | undefined {
  const short = name.replace(/^(?:remote|become)_(?=user$|exe$|flags$|pass$)/, '');
  const common = name.startsWith('become_') ? name : short;
  const variable = [`ansible_${common}`, `ansible_${shortName(plugin)}_${short}`].findLast(
    (each) => (scope.get(each) ?? null) !== null,
  );
  return variable ? [templar.resolve(scope.get(variable) ?? null, scope), `var: ${variable}`] : undefined;
}

function valueOf(name: string, plugin: string | null, context: CallContext): [Value, string] | undefined {
  if (name === 'CONFIG_FILE') return [context.settings.file ?? null, ''];
  const setting = plugin === null ? settingNamed(name) : pluginOption(name);
  const variable = plugin === null ? undefined : fromVariable(name, plugin, context);
  return variable ?? (setting && current(setting, context.settings));
}

export default defineLookup(OPTIONS, (terms, { options, context }) => {
  if ((options.plugin_type === null) !== (options.plugin_name === null)) {
    throw new InputError('give both "plugin_type" and "plugin_name", or neither');
  }
  return terms.map(termText).flatMap((name) => {
    const found = valueOf(name, options.plugin_name, context);
    if (found) return [options.show_origin ? new Tuple(found) : found[0]];
    const problem = `"${name}" is not a setting`;
    if (options.on_missing === 'error') throw new InputError(problem);
    if (options.on_missing === 'warn') context.warn(`The config lookup skips a name: ${problem}.`);
    return [];
  });
});
