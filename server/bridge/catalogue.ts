import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeName } from '../modules/registry.ts';
import { findCollection } from '../playbook/paths.ts';
import { statOf } from '../project/disk.ts';
import { Dict, type Value } from '../values/model.ts';
import { BUILTIN, shortName } from '../values/plugin-names.ts';
import type { Bridge } from './bridge.ts';
import { comesWithAnsible } from './known-modules.ts';
import { plainModule } from './plain-modules.ts';
import { PluginFiles } from './plugin-files.ts';
import { RejectedModules } from './rejected-modules.ts';
import { type ScriptStyle, scriptStyleOf } from './script-style.ts';

/** The action groups of native modules, which must hold without Ansible. */
const NATIVE_GROUPS: Readonly<Record<string, RegExp>> = { k8s_info: /^(?:ansible\.builtin\.|kubernetes\.core\.)?k8s$/ };

/** A module that is not native. */
export interface ForeignModule {
  /** How a task named it, which also decides its action plugin. */
  readonly spelling: string;
  readonly collections: readonly string[];
  /** Present where it is a program in `library/` that needs no Ansible. */
  readonly script?: { readonly path: string; readonly style: ScriptStyle };
  /** Its module and action plugin, where they are the project's. */
  readonly files?: readonly string[];
  /** The full name of its action plugin, where Ansible has told it. */
  readonly action?: string;
}

/** Tells what the name of a module stands for. Native modules go by their short names, all others by full ones. */
export class ModuleCatalogue {
  /** Each in all its spellings, since a collection may route two names of a module to different actions. */
  readonly foreign = new Map<string, [ForeignModule, ...ForeignModule[]]>();
  private readonly library: PluginFiles;
  private readonly actionPlugins: PluginFiles;
  private readonly rejected: RejectedModules;
  private readonly resolved = new Map<string, string | undefined>();
  private readonly once = new Map<string, boolean>();
  private readonly groups = new Map<string, Set<string>>();

  constructor(private readonly bridge: Bridge) {
    const { folders, modulePaths, settings, files } = bridge.options;
    this.rejected = new RejectedModules(settings, files);
    this.library = new PluginFiles('library', folders, [...modulePaths, ...settings.library]);
    this.actionPlugins = new PluginFiles('action_plugins', folders, settings.actionPlugins);
  }

  resolve(spelling: string, collections: readonly string[]): string | undefined {
    this.rejected.check(spelling);
    const key = `${this.bridge.options.folders.length} ${spelling} ${collections.join()}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.search(spelling, collections));
    return this.resolved.get(key);
  }

  inGroup(name: string, group: string): boolean {
    if (NATIVE_GROUPS[name]?.test(group)) return true;
    if (this.bridge.python === undefined) return false;
    let members = this.groups.get(group);
    if (!members) {
      const names = this.bridge.call('group', { name: group }) as string[];
      this.groups.set(group, (members = new Set(names.map((member) => nativeName(member) ?? member))));
    }
    return members.has(name);
  }

  runsOnce(name: string): boolean {
    const [module] = this.foreign.get(name) ?? [];
    if (!module || module.script || this.bridge.python === undefined) return false;
    if (!this.once.has(name)) {
      const call = { name: module.spelling, collections: searchList(module.collections) };
      this.once.set(name, this.bridge.call('runs_once', call) === true);
    }
    return this.once.get(name) === true;
  }

  /** What an installed Ansible can tell of the options of a module. Null for a native one. */
  optionsOf(name: string): Value {
    const [module] = this.foreign.get(name) ?? [];
    if (!module || module.script || this.bridge.python === undefined) return null;
    return this.bridge.call('options', { name: module.spelling, collections: searchList(module.collections) });
  }

  private search(spelling: string, listed: readonly string[]): string | undefined {
    if (!/^\w[\w.-]*$/.test(spelling)) return undefined;
    const qualified = /^\w+\.\w+\./.test(spelling);
    const collections = qualified ? [] : listed;
    const earlier = collections.filter((collection) => !BUILTIN.includes(collection));
    const short = spelling.replace(/^ansible\.legacy\./, '');
    if (!earlier.some((collection) => this.mayHold(collection, spelling))) {
      const own = this.ofProject(short, { spelling, collections });
      const known = own ?? nativeName(spelling);
      if (known !== undefined) return known;
    }
    const { full, action } =
      this.bridge.python === undefined ? { full: this.guess(spelling, earlier) } : this.ask(spelling, collections);
    if (full?.startsWith('ansible.legacy.')) {
      const own = this.ofProject(short, { spelling, collections });
      if (own !== undefined) return own;
    }
    // A native module needs no collection installed.
    if (full === undefined) return nativeName(spelling) ?? inAny(earlier, spelling);
    return nativeName(full) ?? this.note(full, { spelling, collections, action });
  }

  private ofProject(name: string, module: ForeignModule): string | undefined {
    const path = this.library.find(name);
    const plugin = this.actionPlugins.find(name);
    if (path === undefined && plugin === undefined) return undefined;
    const style = path !== undefined && plugin === undefined ? scriptStyleOf(path, readFileSync(path)) : undefined;
    const files = [path ?? [], plugin ?? []].flat();
    return this.note(`ansible.legacy.${name}`, {
      ...module,
      files,
      script: path && style ? { path, style } : undefined,
    });
  }

  private ask(name: string, collections: readonly string[]): { full?: string; action?: string } {
    const plain = collections.length === 0 ? plainModule(name, this.bridge.options) : undefined;
    if (plain !== undefined) {
      if (nativeName(plain) === undefined) this.bridge.prepareAhead();
      this.once.set(plain, false);
      return { full: plain };
    }
    const found = this.bridge.call('describe', { name, collections: searchList(collections) });
    if (!(found instanceof Dict)) return {};
    return { full: found.get('name') as string, action: (found.get('action') as string | null) ?? undefined };
  }

  /** The name that an installed Ansible might resolve, where none is. */
  private guess(spelling: string, collections: readonly string[]): string | undefined {
    const holder = collections.find((collection) => this.mayHold(collection, spelling));
    if (holder !== undefined) return `${holder}.${spelling}`;
    const short = shortName(spelling);
    if (/^\w+\.\w+\./.test(short)) return spelling;
    if (comesWithAnsible(short)) return `ansible.builtin.${short}`;
    return inAny(collections, spelling) ?? (collections[0] && `${collections[0]}.${spelling}`);
  }

  /** Whether a collection of the `collections` keyword could have this module, and so come before a native one. */
  private mayHold(collection: string, name: string): boolean {
    const root = findCollection(collection, this.bridge.options.folders, this.bridge.options.settings);
    // Those that come with Ansible are known only to its Python.
    if (root === undefined) return this.bridge.python !== undefined;
    return ['modules', 'action'].some((kind) => statOf(join(root, 'plugins', kind, `${name}.py`)));
  }

  private note(name: string, module: ForeignModule): string {
    const known = this.foreign.get(name);
    if (!known) this.foreign.set(name, [module]);
    else if (!known.some(({ spelling }) => spelling === module.spelling)) known.push(module);
    return name;
  }
}

/** Where Ansible looks for a short name under the `collections` keyword. */
export function searchList(collections: readonly string[]): string[] {
  return collections.length > 0 ? [...new Set([...collections, 'ansible.legacy'])] : [];
}

function inAny(collections: readonly string[], name: string): string | undefined {
  return collections.map((collection) => nativeName(`${collection}.${name}`)).find(Boolean);
}
