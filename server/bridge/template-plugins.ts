import { readFileSync } from 'node:fs';
import { activity, beginExcursion } from '../template/budget.ts';
import { isPrivateCopy, settled } from '../template/lazy.ts';
import type { CallContext, Filter, Keywords, Lookup, PluginTable, TemplatePlugins, Test } from '../template/types.ts';
import { truthy } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { varyingByName } from '../values/variation.ts';
import type { Bridge } from './bridge.ts';
import type { Services } from './helper.ts';
import { changeTo, PluginArguments, rendered } from './plugin-arguments.ts';
import { PluginFiles } from './plugin-files.ts';
import { givesSecrets } from './secret-plugins.ts';
import { variableService } from './variables.ts';
import type { Parameters } from './wire.ts';

type Kind = 'filter' | 'test' | 'lookup';

/** The native plugins, and behind them those in Python. */
export function withPythonPlugins(native: TemplatePlugins, bridge: Bridge): TemplatePlugins {
  const apply = (kind: Kind, name: string): Filter =>
    inPython((input, args, keywords, context) => {
      beginExcursion();
      const { lazyTemplates } = context.settings.ansible.rules;
      const passed = new PluginArguments();
      const originals = [input, ...args];
      const watched: number[] = [];
      const given = originals.map((value, place) => {
        const { references } = passed;
        const crossing = passed.crossing(value);
        // From 2.19 a plugin gets a copy of what is not a variable's value.
        const shared = lazyTemplates ? isPrivateCopy(value) : Array.isArray(value) || value instanceof Dict;
        if (activity.onCopies && shared && passed.references === references) watched.push(place);
        return crossing;
      });
      const named = dictOf(keywords, (value) => passed.crossing(value));
      const call = { kind, name, given, keywords: named, watched, stops: lazyTemplates && passed.anyUndefined };
      const [result = null, changes] = callWith(bridge, 'apply', call, context, passed);
      for (const [place, changed] of (changes as Dict).entries()) {
        changeTo(originals[place as number], varyingByName(name, changed));
      }
      return varyingByName(name, result);
    });
  const test = (name: string): Test => {
    const run = apply('test', name);
    return inPython<Test>((...call) => truthy(run(...call)));
  };
  const lookup = (name: string): Lookup =>
    inPython<Lookup>((given, keywords, context) => {
      const { scope, settings } = context;
      const passed = new PluginArguments();
      const cross = settings.ansible.rules.lazyTemplates ? (value: Value) => passed.crossing(value) : rendered;
      const call = {
        name,
        terms: given.map((term) => cross(term)),
        keywords: dictOf(keywords, cross),
        names: [...scope.names()],
        directory: scope.get('playbook_dir') ?? bridge.options.directory,
        stops: passed.anyUndefined,
      };
      const found = callWith(bridge, 'lookup', call, context, passed);
      if (givesSecrets(name)) bridge.options.files.keepSecret(settled(found));
      // The items of a loop hold nothing undefined.
      return varyingByName(name, scope.get('ansible_lookup_subfolder') ? found.map(rendered) : found);
    });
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

function inPython<Plugin extends Filter | Lookup = Filter>(plugin: Plugin): Plugin {
  return Object.assign(plugin, { inPython: true });
}

function callWith(
  bridge: Bridge,
  method: 'apply' | 'lookup',
  call: Parameters,
  context: CallContext,
  passed: PluginArguments,
): Value[] {
  const ofTask = variableService(context.templar, () => context.scope);
  const services: Services = {
    ...bridge.readService(() => context.files),
    variable: (given) => passed.read(given) ?? ofTask(given),
  };
  try {
    return passed.returned(bridge.call(method, call, services)) as Value[];
  } catch (error) {
    return passed.fail(error);
  }
}

function dictOf(keywords: Keywords, cross: (value: Value) => Value): Dict {
  return new Dict([...keywords].map(([name, value]) => [name, cross(value)]));
}
