import type { Settings } from '../config/settings.ts';
import type { Inventory } from '../inventory/types.ts';
import type { Context, Play } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Scope, Templar } from '../template/types.ts';
import type { Warn } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { FactCache } from './fact-cache.ts';
import { HostVariables } from './host-variables.ts';
import { Hostvars } from './live-dicts.ts';
import { type EditedParts, PlayVariables } from './play-variables.ts';
import type { RunVariables, VisibleOptions } from './run-variables.ts';
import { HostScope, type ScopeParts } from './scope.ts';
import type { SecretWatch } from './secret-watch.ts';
import { Tier } from './tier.ts';
import { VarsFiles } from './vars-files.ts';

interface Sources {
  inventory: Inventory;
  templar: Templar;
  files: ProjectFiles;
  settings: Settings;
  extraVars: readonly VarLayer[];
  options: VisibleOptions;
  playbookDir: string;
  warn: Warn;
  watch?: SecretWatch<HostScope>;
}

/** All variables of a run. `HostScope` puts them in Ansible's order of precedence. */
export class Variables implements RunVariables {
  readonly inventory: Inventory;
  readonly templar: Templar;
  readonly settings: Settings;
  readonly options: VisibleOptions;
  extraVars: Tier;
  readonly hostvars: Dict;
  /** Names that hold a hidden answer. */
  readonly concealed = new Set<string>();
  private playbookDirs: readonly [string];
  readonly files: ProjectFiles;
  readonly watch: SecretWatch<HostScope> | undefined;
  private readonly warnOfMissing: Warn | undefined;
  private readonly factCache: FactCache | undefined;
  private readonly hosts = new Map<string, HostVariables>();
  private readonly plays = new Map<Play, { variables: PlayVariables; varsFiles: VarsFiles; fixed?: VarLayer[] }>();
  private derived = { version: -1, groups: new Dict(), views: new Map<string, HostScope>() };

  constructor(sources: Sources) {
    this.inventory = sources.inventory;
    this.templar = sources.templar;
    this.files = sources.files;
    this.watch = sources.watch;
    this.settings = sources.settings;
    this.options = sources.options;
    this.extraVars = new Tier(sources.extraVars);
    this.playbookDirs = [sources.playbookDir];
    this.warnOfMissing = this.settings.ansible.rules.skipsMissingVarsFiles ? sources.warn : undefined;
    const { factCaching } = this.settings;
    this.factCache = factCaching.plugin === 'jsonfile' ? new FactCache(this.settings, sources.warn) : undefined;
    this.hostvars = this.hostvarsThrough((_host, scope) => scope);
  }

  hostvarsThrough(wrap: (host: string, scope: Scope) => Scope): Dict {
    return new Hostvars(this.inventory, this.templar, (host) =>
      wrap(this.ownName(host), this.viewOf(this.ownName(host))),
    );
  }

  get playbookDir(): string {
    return this.playbookDirs[0];
  }

  /** From here on, the `group_vars` and `host_vars` beside this play count. */
  enter(play: Play): void {
    if (play.directory === this.playbookDir) return;
    this.playbookDirs = [play.directory];
    this.derived.views.clear();
  }

  scope(
    parts: Pick<ScopeParts, 'host' | 'locals' | 'pending'> & {
      play?: Play;
      task?: { readonly context: Context; readonly action?: string };
    },
  ): HostScope {
    const { host, play, task, locals, pending } = parts;
    return new HostScope(this, {
      host,
      play: play && this.ofPlay(play),
      context: task?.context,
      action: task?.action,
      locals,
      pending,
    });
  }

  ofPlay(play: Play): PlayVariables {
    return this.entryOf(play).variables;
  }

  /** From now on the play has the variables of its edited self. */
  takeUp(play: Play, today: Play, edited: EditedParts): void {
    const { variables } = this.entryOf(play);
    variables.takeUp(today, edited);
    this.plays.set(play, { variables, varsFiles: new VarsFiles(today, this.files, this.warnOfMissing) });
  }

  ofHost(name: string): HostVariables {
    const host = this.ownName(name);
    let learnt = this.hosts.get(host);
    if (!learnt) {
      learnt = new HostVariables();
      const cached = this.factCache?.read(host);
      if (cached) learnt.addFacts(cached);
      this.hosts.set(host, learnt);
    }
    return learnt;
  }

  addFacts(host: string, facts: Dict): void {
    const learnt = this.ofHost(host);
    learnt.addFacts(facts);
    this.factCache?.write(this.ownName(host), learnt.facts.vars);
  }

  clearFacts(host: string): void {
    this.factCache?.remove(host);
    this.hosts.get(host)?.clearFacts();
  }

  groups(): Dict {
    return this.current().groups;
  }

  inventoryLayers(host: string): readonly VarLayer[] {
    return this.inventory.layers(host, this.playbookDirs);
  }

  /** Fills `layers`, which is part of `scope` already, with the play's `vars_files`. */
  loadVarsFiles(play: Play, layers: VarLayer[], scope: Scope, final: boolean): void {
    const entry = this.entryOf(play);
    if (entry.fixed) layers.push(...entry.fixed);
    else entry.varsFiles.load(layers, (value) => this.templar.resolve(value, scope), final);
    if (entry.varsFiles.fixed) entry.fixed ??= layers;
  }

  /** `localhost`, `127.0.0.1` and `::1` are one host, unless the inventory has several of them. */
  private ownName(name: string): string {
    return this.inventory.graph.find(name)?.name ?? name;
  }

  private entryOf(play: Play): { variables: PlayVariables; varsFiles: VarsFiles; fixed?: VarLayer[] } {
    let entry = this.plays.get(play);
    if (!entry) {
      entry = {
        variables: new PlayVariables(play, this.settings.ansible.rules.roleEntryVarsStayInRole),
        varsFiles: new VarsFiles(play, this.files, this.warnOfMissing),
      };
      this.plays.set(play, entry);
    }
    return entry;
  }

  /** A host as `hostvars` shows it. */
  viewOf(host: string): HostScope {
    const { views } = this.current();
    let view = views.get(host);
    if (!view) views.set(host, (view = new HostScope(this, { host, ofHostvars: true })));
    return view;
  }

  private current(): Variables['derived'] {
    const { version } = this.inventory;
    if (this.derived.version !== version) {
      const groups = new Dict([...this.inventory.groups()].map(([name, hosts]) => [name, hosts as string[]]));
      this.derived = { version, groups, views: new Map() };
    }
    return this.derived;
  }
}
