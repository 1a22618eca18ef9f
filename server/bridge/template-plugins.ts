import { readFileSync } from 'node:fs';
import { beginExcursion } from '../template/budget.ts';
import type { CallContext, Filter, Keywords, Lookup, PluginTable, TemplatePlugins, Test } from '../template/types.ts';
import { truthy } from '../values/compare.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { varyingByName } from '../values/variation.ts';
import type { Bridge } from './bridge.ts';
import type { Services } from './helper.ts';
import { PassedVariables, rendered } from './passed-variables.ts';
import { PluginFiles } from './plugin-files.ts';
import { givesSecrets } from './secret-plugins.ts';
import { variableService, withoutStandIns } from './variables.ts';

type Kind = 'filter' | 'test' | 'lookup';

/** The native plugins, and behind them those in Python. */
export function withPythonPlugins(native: TemplatePlugins, bridge: Bridge): TemplatePlugins {
  const apply =
    (kind: Kind, name: string): Filter =>
    (input, args, keywords, context) => {
      beginExcursion();
      const passed = new PassedVariables();
      const cross = (value: Value): Value => passed.crossing(value);
      const call = { kind, name, value: cross(input), args: args.map(cross), keywords: dictOf(keywords, cross) };
      try {
        return varyingByName(name, withoutStandIns(bridge.call('apply', call, servicesOf(bridge, context, passed))));
      } catch (error) {
        const { failure } = passed;
        throw failure && messageOf(error).includes(failure.message) ? failure : error;
      }
    };
  const test = (name: string): Test => {
    const run = apply('test', name);
    return (...call) => truthy(run(...call));
  };
  const lookup =
    (name: string): Lookup =>
    (terms, keywords, context) => {
      const { scope } = context;
      const directory = scope.get('playbook_dir') ?? bridge.options.directory;
      const call = { name, terms, keywords: dictOf(keywords, rendered), names: [...scope.names()], directory };
      const found = bridge.call('lookup', call, servicesOf(bridge, context)) as Value[];
      if (givesSecrets(name)) bridge.options.files.keepSecret(found);
      const results = found.map(withoutStandIns);
      // The items of a loop hold nothing undefined.
      return varyingByName(name, scope.get('ansible_lookup_subfolder') ? results.map(rendered) : results);
    };
  return {
    filters: extend('filter', native.filters, bridge, (name) => apply('filter', name)),
    tests: extend('test', native.tests, bridge, test),
    lookups: extend('lookup', native.lookups, bridge, lookup),
  };
}

function extend<Plugin>(
  kind: Kind,
  native: PluginTable<Plugin>,
  bridge: Bridge,
  create: (name: string) => Plugin,
): PluginTable<Plugin> {
  const { folders, settings } = bridge.options;
  const own = new PluginFiles(`${kind}_plugins`, folders, settings[`${kind}Plugins`]);
  const texts = new Map<string, string>();
  const textOf = (path: string): string =>
    texts.get(path) ?? (texts.set(path, readFileSync(path, 'utf8')).get(path) as string);
  /** A project's plugin replaces a built-in one of its name. Python is asked only where a file could hold one. */
  const mayBeReplaced = (name: string): boolean =>
    kind === 'lookup'
      ? own.find(name) !== undefined
      : own
          .paths()
          .some(
            (path) =>
              path.endsWith('.py') && new RegExp(`["']${name}["']\\s*[:\\]]|[(,]\\s*${name}=`).test(textOf(path)),
          );

  const choose = (name: string): Plugin | undefined => {
    const builtIn = native.find(name);
    const short = name.replace(/^ansible\.legacy\./, '');
    if (builtIn && (short.includes('.') || !mayBeReplaced(short))) return builtIn;
    if (!/^\w[\w.-]*$/.test(name) || bridge.python === undefined) return builtIn;
    const path = bridge.call('find_plugin', { kind, name });
    if (typeof path !== 'string' || (builtIn && !own.paths().includes(path))) return builtIn;
    return create(name);
  };

  const chosen = new Map<string, Plugin | undefined>();
  let foldersKnown = 0;
  return {
    names: () => native.names(),
    find(name) {
      if (foldersKnown !== folders.length) chosen.clear();
      foldersKnown = folders.length;
      const known = chosen.get(name);
      if (known || chosen.has(name)) return known;
      try {
        chosen.set(name, choose(name));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        // As in Ansible, a plugin that cannot be loaded fails only where it is used.
        const broken = (): never => {
          throw new InputError(error.message);
        };
        chosen.set(name, broken as Plugin);
      }
      return chosen.get(name);
    },
  };
}

function servicesOf(bridge: Bridge, context: CallContext, passed?: PassedVariables): Services {
  const ofTask = variableService(context.templar, () => context.scope);
  return { ...bridge.readService(() => context.files), variable: (given) => passed?.read(given) ?? ofTask(given) };
}

function dictOf(keywords: Keywords, cross: (value: Value) => Value): Dict {
  return new Dict([...keywords].map(([name, value]) => [name, cross(value)]));
}
