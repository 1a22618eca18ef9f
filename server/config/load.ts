import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, type Warn } from '../values/errors.ts';
import { parseIni } from '../values/ini.ts';
import { shortName } from '../values/plugin-names.ts';
import { becomePluginSettings } from './become-plugins.ts';
import { unquote } from './kinds.ts';
import { type Environment, resolvePath } from './paths.ts';
import type { Settings } from './settings.ts';
import { EARLIER_SETTINGS, type Given, HOME, SETTINGS, type Setting } from './table.ts';
import { requireUtf8, textOfFile } from './text.ts';
import { isYamlCallback, reviewSettings } from './unsupported.ts';
import { versionInForce } from './version-in-force.ts';

export interface SettingsOptions {
  directory: string;
  env: Environment;
  warn: Warn;
  /** The version of Ansible that a run began under. */
  recordedVersion?: string;
  /** That of the run which it continues. */
  inheritedVersion?: string;
}

type Values = { [Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name] extends Setting<infer Type> ? Type : never };

interface Entry {
  value: string;
  line: number;
}

export function loadSettings({ directory, env, warn, recordedVersion, inheritedVersion }: SettingsOptions): Settings {
  const file = findConfig(directory, env, warn);
  const entries = new Map(file ? readEntries(file) : []);
  const given = new Map([...entries].map(([key, { value }]) => [key, unquote(value)]));

  function find({ keys, variables }: Pick<Setting<unknown>, 'keys' | 'variables'>): Given | undefined {
    const variable = variables.findLast((name) => env[name] !== undefined);
    if (variable) return { name: variable, text: env[variable] ?? '' };
    const key = keys.findLast((name) => entries.has(name)) ?? '';
    const entry = entries.get(key);
    if (!entry || !file) return undefined;
    return {
      name: key.replace(/^.*\./, ''),
      text: unquote(entry.value),
      position: { file, line: entry.line, column: 1 },
    };
  }

  function read(setting: Setting<unknown>, pathEnv: Environment): unknown {
    const found = find(setting);
    if (found && setting.keys[0]) given.set(setting.keys[0], found.text);
    const text = found?.text ?? setting.fallback;
    if (text === undefined || (text === '' && setting.fallback === undefined)) return undefined;
    // A relative path in the file starts beside the file.
    const base = found?.position ? dirname(found.position.file) : directory;
    const value = setting.kind.parse(text, (path) =>
      resolvePath(
        path.replace('{{CWD}}', () => directory),
        base,
        pathEnv,
      ),
    );
    if (value !== undefined) return value;
    const message = `The setting ${found?.name} is "${text}". Expected: ${setting.kind.expects}.`;
    throw new InputError(message, { position: found?.position, exitCode: 5 });
  }

  const wanted = find({ keys: ['playhead.ansible_version'], variables: [] });
  const ansible = versionInForce({
    recorded: recordedVersion,
    inherited: inheritedVersion,
    env,
    setting: wanted,
    warn,
  });
  const earlier = EARLIER_SETTINGS.flatMap(([rule, settings]) => (ansible.rules[rule] ? [] : Object.entries(settings)));
  const table = new Map<string, Setting<unknown>>([...Object.entries(SETTINGS), ...earlier]);
  const pathEnv = { ...env, ANSIBLE_HOME: String(read(HOME, env)) };
  const pairs = [...table].map(([name, setting]) => [name, read(setting, pathEnv)]);
  const {
    cachePlugin,
    cachePath,
    cachePrefix,
    cacheTimeout,
    vaultPasswordFile,
    vaultIdentityList,
    stdoutCallback,
    ...plain
  } = Object.fromEntries(pairs) as Values;

  return {
    ...plain,
    ansible,
    file,
    given,
    refusals: reviewSettings(find, ansible, warn),
    becomePlugins: becomePluginSettings(find),
    resultFormat: isYamlCallback(stdoutCallback) ? 'yaml' : plain.resultFormat,
    noColor: plain.noColor || Boolean(env.NO_COLOR),
    factCaching: {
      plugin: shortName(cachePlugin) === 'jsonfile' ? 'jsonfile' : 'memory',
      path: cachePath,
      prefix: cachePrefix,
      timeout: cacheTimeout,
    },
    vaultIdentities: vaultPasswordFile
      ? [...vaultIdentityList, `${plain.vaultIdentity}@${vaultPasswordFile}`]
      : vaultIdentityList,
  };
}

/** By `section.key`. */
function readEntries(file: string): [string, Entry][] {
  const text = requireUtf8(textOfFile(readFileSync(file)), file, /^\s*#|^(?:[ -~\t]*\s)?;/);
  return [...parseIni(text, { file, inlineComments: true, exitCode: 5 })].flatMap(([section, keys]) =>
    [...keys].map(([key, { value, line }]): [string, Entry] => [
      `${section}.${key}`,
      { value: value?.trim() ?? '', line },
    ]),
  );
}

function findConfig(directory: string, env: Environment, warn: Warn): string | undefined {
  if (env.ANSIBLE_CONFIG) {
    const named = resolvePath(env.ANSIBLE_CONFIG, directory, env);
    const found = [join(named, 'ansible.cfg'), named].find(isReadableFile);
    if (found) return found;
  }
  const local = join(directory, 'ansible.cfg');
  if (isReadableFile(local)) {
    // Anybody could have put it there, and it can name programs to run.
    if ((statSync(directory).mode & constants.S_IWOTH) === 0) return local;
    warn(`${local} is not read, because everybody may write to its folder. Name it in ANSIBLE_CONFIG if you trust it.`);
  }
  return [resolvePath('~/.ansible.cfg', directory, env), '/etc/ansible/ansible.cfg'].find(isReadableFile);
}

function isReadableFile(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}
