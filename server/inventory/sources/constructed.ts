import type { Scope } from '../../template/types.ts';
import { asBoolean, truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { Dict, OMIT, type Value } from '../../values/model.ts';
import { positionOf, positionOfValue, type VarLayer } from '../../values/origin.ts';
import { str, typeName } from '../../values/repr.ts';
import { shortHostName } from '../addresses.ts';
import { type GroupNode, type HostNode, safeGroupName, withAncestors } from '../graph.ts';
import { flatten, Layering } from '../layers.ts';
import type { SourceContext } from './context.ts';

/** The `constructed` plugin: variables and groups from expressions over the hosts that earlier sources gave. */
export function readConstructed(config: Dict, context: SourceContext): void {
  const plugin = new Constructed(config, context);
  for (const host of context.graph.hosts.values()) plugin.apply(host);
}

class Constructed {
  private readonly strict: boolean;
  private readonly layering: Layering | undefined;
  private readonly extraVars: readonly VarLayer[];

  constructor(
    private readonly config: Dict,
    private readonly context: SourceContext,
  ) {
    const { graph, sources, files, settings, extraVars = [] } = context;
    this.strict = this.flag('strict', false);
    this.layering = this.flag('use_vars_plugins', false) ? new Layering(graph, sources, files, settings) : undefined;
    this.extraVars = this.flag('use_extra_vars', settings.inventoryUsesExtraVars) ? extraVars : [];
  }

  apply(host: HostNode): void {
    const { graph, templar } = this.context;
    const [compose, groups] = [this.mapping('compose'), this.mapping('groups')];
    // Expressions do not see the groups that this source itself adds.
    const before = graph.groupsOf(host);
    const facts = { level: 'facts', vars: this.context.cachedFacts?.(host.name) ?? new Dict() };
    const [plain, withExtraVars] = [[facts], [facts, ...this.extraVars]];
    let scope = this.scope(host, before, withExtraVars);
    for (const name of compose.keys()) {
      const value = this.evaluate(compose, name, host, scope);
      if (value === undefined || value === OMIT) continue;
      host.layers.push({
        level: 'constructed',
        vars: new Dict([[name, value]]),
        position: positionOfValue(compose, name),
      });
    }
    scope = this.scope(host, before, plain);
    for (const [name, condition] of groups.entries()) {
      const position = positionOfValue(groups, name);
      if (this.attempt(host, () => templar.condition(condition, scope, position))) {
        graph.join(graph.group(safeGroupName(str(name))), host);
      }
    }
    const keyed = this.config.get('keyed_groups') ?? [];
    if (!Array.isArray(keyed) || !keyed.every((entry) => entry instanceof Dict))
      throw this.wrong('keyed_groups', 'a list of mappings');
    for (const entry of keyed) this.keyedGroups(entry, host, this.scope(host, before, withExtraVars));
  }

  private keyedGroups(entry: Dict, host: HostNode, scope: Scope): void {
    const { graph, templar } = this.context;
    const key = this.evaluate(entry, 'key', host, scope);
    if (key === undefined) return;
    const prefix = str(entry.get('prefix') ?? '');
    const separator = str(entry.get('separator') ?? '_');
    const names = keyedNames(key, entry, separator);
    if (names.length === 0) {
      if (!this.strict || Array.isArray(key) || key instanceof Dict) return;
      throw new InputError(`The key of a keyed group is empty for ${host.name}.`, { position: positionOf(entry) });
    }
    const parent = this.attempt(host, () => templar.resolve(entry.get('parent_group') ?? null, scope));
    if (parent === undefined) return;
    const start = prefix === '' && !this.flag('leading_separator', true) ? '' : prefix + separator;
    for (const name of names) {
      const group = graph.group(safeGroupName(start + name));
      graph.join(group, host);
      if (parent !== OMIT && truthy(parent)) graph.link(graph.group(safeGroupName(str(parent))), group);
    }
  }

  private evaluate(container: Dict, key: Value, host: HostNode, scope: Scope): Value | undefined {
    const expression = str(container.get(key) ?? null);
    return this.attempt(host, () => this.context.templar.evaluate(expression, scope, positionOfValue(container, key)));
  }

  /** Without `strict`, an expression that fails for a host is passed over. */
  private attempt<Result>(host: HostNode, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!this.strict) return undefined;
      throw new InputError(`For the host ${host.name}: ${error.message}`, { position: error.position });
    }
  }

  private scope(host: HostNode, groups: GroupNode[], above: readonly VarLayer[]): Scope {
    const { graph, settings } = this.context;
    // So early, a host is in `all` only where a source has put it there.
    const withAll = withAncestors(host.groups).has(graph.all) ? [graph.all, ...groups] : groups;
    const fromFiles = (kind: 'group_vars' | 'host_vars', names: string[]): VarLayer[] =>
      this.layering?.folders(kind, []).flatMap((folder) => names.flatMap((name) => folder.layers(name))) ?? [];
    const special = Dict.of({
      inventory_hostname: host.name,
      inventory_hostname_short: shortHostName(host.name),
      group_names: groups.map((group) => group.name).sort(),
    });
    const layers = [
      ...withAll.flatMap((group) => group.layers),
      ...fromFiles(
        'group_vars',
        withAll.map((group) => group.name),
      ),
      ...host.layers,
      { level: 'special', vars: special },
      ...fromFiles('host_vars', [host.name]),
      ...above,
    ];
    const dicts = settings.hashBehaviour === 'merge' ? [flatten(layers, settings)] : layers.map(({ vars }) => vars);
    return {
      get: (name) => dicts.findLast((vars) => vars.has(name))?.get(name),
      names: () => new Set(dicts.flatMap((vars) => vars.keys().map(str))),
    };
  }

  private flag(name: string, fallback: boolean): boolean {
    return asBoolean(this.config.get(name) ?? fallback) ?? false;
  }

  private mapping(name: string): Dict {
    const value = this.config.get(name) ?? new Dict();
    if (value instanceof Dict) return value;
    throw this.wrong(name, 'a mapping');
  }

  private wrong(name: string, expected: string): InputError {
    return new InputError(`${name} must be ${expected}.`, { position: positionOfValue(this.config, name) });
  }
}

/** The group names that a key's value gives, without their prefix. */
function keyedNames(key: Value, entry: Dict, separator: string): string[] {
  const position = positionOf(entry);
  const fallback = entry.get('default_value') ?? null;
  const trailing = entry.get('trailing_separator') ?? null;
  if (fallback !== null && trailing !== null) {
    throw new InputError('A keyed group cannot have both default_value and trailing_separator.', { position });
  }
  const isBlank = (value: Value): boolean => value === null || value === '';
  const filled = (value: Value): Value => (isBlank(value) && fallback !== null ? fallback : value);
  if (isBlank(key) && fallback !== null) return [str(fallback)];
  if (!truthy(key)) return [];
  if (typeof key === 'string') return [key];
  if (Array.isArray(key)) return key.map((item) => str(filled(item)));
  if (key instanceof Dict) {
    return key
      .entries()
      .map(([name, value]) =>
        isBlank(value) && trailing === false ? str(name) : str(name) + separator + str(filled(value)),
      );
  }
  throw new InputError(`The key of a keyed group must give text, a list or a mapping, not ${typeName(key)}.`, {
    position,
  });
}
