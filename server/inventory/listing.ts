import type { Settings } from '../config/settings.ts';
import { Dict, type Value } from '../values/model.ts';
import { isWritten, type VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { type GroupNode, type HostNode, PRIORITY } from './graph.ts';
import { flatten } from './layers.ts';
import type { HostLimit, Inventory } from './types.ts';

export interface ListingOptions {
  playbookDirs: readonly string[];
  /** Stands in for the playbook's folder when a host's variables are worked out, and only then. */
  workingDirectory: string;
  /** Variables stay with the group that sets them, and are not worked out for each host. */
  exported: boolean;
  limit: HostLimit | undefined;
}

/** An inventory in the forms that `ansible-inventory` prints. */
export class Listing {
  constructor(
    private readonly inventory: Inventory,
    private readonly settings: Settings,
    private readonly options: ListingOptions,
  ) {}

  hostVars(host: HostNode): Dict {
    const { playbookDirs, workingDirectory, exported } = this.options;
    const own = (): VarLayer[] => [
      ...host.layers,
      ...this.inventory.varsFolders('host_vars', playbookDirs).flatMap((folder) => folder.layers(host.name)),
    ];
    const folders = playbookDirs.length > 0 ? playbookDirs : [workingDirectory];
    const vars = flatten(exported ? own() : this.inventory.layers(host.name, folders), this.settings);
    // Where facts are no variables, this one still is.
    if (!exported && !this.settings.injectFactsAsVars) vars.set('ansible_local', new Dict());
    vars.delete('inventory_file');
    vars.delete('inventory_dir');
    return vars;
  }

  /** The form that inventory scripts print. */
  json(): Dict {
    const { graph } = this.inventory;
    const listing = new Dict();
    const reached = new Set([graph.all]);
    for (const group of reached) {
      for (const child of group.children) reached.add(child);
      const entry = withoutEmpty({
        hosts: this.hostsOf(group).map((host) => host.name),
        children: [...group.children].map((child) => child.name),
        vars: this.options.exported ? markUnsafe(this.groupVars(group)) : [],
      });
      if (entry.size > 0) listing.set(group.name, entry);
    }
    const hostvars = new Dict();
    for (const host of graph.members(graph.all).filter((member) => this.isShown(member))) {
      const vars = this.hostVars(host);
      if (vars.size > 0) hostvars.set(host.name, markUnsafe(vars));
    }
    return listing.set('_meta', Dict.of({ hostvars, profile: 'inventory_legacy' }));
  }

  /** The form of a YAML inventory. A host or group has its content where it first appears. */
  nested(): Dict {
    const seen = new Set<GroupNode | HostNode>();
    const isFirst = (node: GroupNode | HostNode): boolean => seen.size < seen.add(node).size;
    const entryOf = (group: GroupNode): [string, Dict][] => {
      const children = [...group.children].flatMap((child): [string, Dict][] =>
        isFirst(child) ? entryOf(child) : [[child.name, new Dict()]],
      );
      const entry = withoutEmpty({
        children: new Dict(children),
        hosts: new Dict(
          this.hostsOf(group).map((host) => [host.name, isFirst(host) ? this.hostVars(host) : new Dict()]),
        ),
        vars: this.options.exported ? this.groupVars(group) : [],
      });
      return entry.size > 0 ? [[group.name, entry]] : [];
    };
    return new Dict(entryOf(this.inventory.graph.all));
  }

  *graph(group: GroupNode, withVars: boolean, depth = 0): Iterable<string> {
    yield indented(`@${group.name}:`, depth);
    for (const child of group.children) yield* this.graph(child, withVars, depth + 1);
    for (const host of this.hostsOf(group)) {
      yield indented(host.name, depth + 1);
      if (withVars) yield* varsLines(this.hostVars(host), depth + 2);
    }
    if (withVars) yield* varsLines(this.groupVars(group), depth + 1);
  }

  private groupVars(group: GroupNode): Dict {
    const folders = this.inventory.varsFolders('group_vars', this.options.playbookDirs);
    const vars = flatten([...group.layers, ...folders.flatMap((folder) => folder.layers(group.name))], this.settings);
    return group.priority === 1 ? vars : vars.set(PRIORITY, group.priority);
  }

  /** The hosts of `all` are listed under their other groups. */
  private hostsOf(group: GroupNode): HostNode[] {
    return group === this.inventory.graph.all ? [] : [...group.hosts].filter((host) => this.isShown(host));
  }

  private isShown(host: HostNode): boolean {
    return this.options.limit?.has(host.name) ?? true;
  }
}

function withoutEmpty(fields: Record<string, Value>): Dict {
  const isEmpty = (value: Value): boolean =>
    value instanceof Dict ? value.size === 0 : Array.isArray(value) && value.length === 0;
  return new Dict(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** Whoever reads the listing takes its strings for templates, unless they are marked. */
function markUnsafe(value: Value): Value {
  if (typeof value === 'string') return isWritten(value) ? value : Dict.of({ __ansible_unsafe: value });
  if (Array.isArray(value)) return value.map(markUnsafe);
  return value instanceof Dict ? new Dict(value.entries().map(([key, item]) => [key, markUnsafe(item)])) : value;
}

function indented(text: string, depth: number): string {
  return depth === 0 ? text : `${'  |'.repeat(depth)}--${text}`;
}

function varsLines(vars: Dict, depth: number): string[] {
  return vars
    .entries()
    .sort(([a], [b]) => (str(a) < str(b) ? -1 : 1))
    .map(([name, value]) => indented(`{${str(name)} = ${str(value)}}`, depth));
}
