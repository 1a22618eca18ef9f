import type { Position } from '../../shared/position.ts';
import type { Context } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import { keptAmong } from '../template/older/kept-text.ts';
import type { Scope } from '../template/types.ts';
import { mergeDicts } from '../values/merge.ts';
import { Dict, type Value } from '../values/model.ts';
import { ENTRY_VARS, isWritten, positionOfKey, type VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { HostVariables } from './host-variables.ts';
import { ScopeDict } from './live-dicts.ts';
import type { PlayVariables } from './play-variables.ts';
import { CONNECTION_FALLBACKS, OF_HOST, SPECIAL } from './special.ts';
import type { Reads } from './reads.ts';
import type { RunVariables } from './run-variables.ts';
import type { SecretWatch } from './secret-watch.ts';
import { Tier, topmost } from './tier.ts';

export interface Origin {
  layer: VarLayer;
  value: Value;
  position?: Position;
}

export interface ScopeParts {
  host?: string;
  play?: PlayVariables;
  context?: Context;
  action?: string;
  /** Loop variables, the outermost loop first. */
  locals?: readonly VarLayer[];
  /** What the task's earlier items and attempts have set, which the host does not have yet. */
  pending?: VarLayer;
  /** The view of another host, which has no `hostvars` of its own. */
  ofHostvars?: boolean;
}

const NO_LAYERS = new Tier([]);

/** An include's item yields to extra variables, and to the `vars` of the includes within it. */
function unbeaten(locals: readonly VarLayer[], extraVars: Tier, params: readonly VarLayer[]): readonly VarLayer[] {
  let left = locals;
  for (const [index, { vars, paramsBelow }] of locals.entries()) {
    if (paramsBelow === undefined) continue;
    const above = params.slice(paramsBelow);
    for (const name of vars.keys().map(str)) {
      if (extraVars.get(name) === undefined && topmost(above, name) === undefined) continue;
      left = left.map((layer, at) =>
        at > index ? layer : { ...layer, vars: new Dict(layer.vars.entries().filter(([key]) => key !== name)) },
      );
    }
  }
  return left;
}

/** The variables of one host in one task. Nothing is merged or copied: a name is looked up through the layers. */
export class HostScope implements Scope {
  readonly host: string | undefined;
  readonly play: PlayVariables | undefined;
  readonly context: Context | undefined;
  readonly ofHostvars: boolean;
  readonly learnt: HostVariables | undefined;
  /** The host that the task is delegated to, once that is known. */
  delegate: string | undefined;
  /** What templates have read, once `watch` is called. */
  read: Map<string, Value> | undefined;
  /** Where the step notes what it is given. */
  reads: Reads | undefined;
  private readonly locals: readonly VarLayer[] | undefined;
  /** Highest precedence first. */
  private readonly tiers: (Tier | readonly VarLayer[])[];

  constructor(
    readonly variables: RunVariables & { readonly watch: SecretWatch<HostScope> | undefined },
    private readonly parts: ScopeParts,
  ) {
    const { host, play, context } = parts;
    this.host = host;
    this.play = play;
    this.context = context;
    this.ofHostvars = parts.ofHostvars ?? false;
    const learnt = (this.learnt = host === undefined ? undefined : variables.ofHost(host));
    const task = context && play?.tiersOf(context);
    const varsFiles: VarLayer[] = [];
    // The paths of `vars_files` see only extra variables and the levels below their own.
    this.tiers = [
      variables.extraVars,
      varsFiles,
      play?.own ?? NO_LAYERS,
      learnt && variables.settings.injectFactsAsVars ? [learnt.facts] : NO_LAYERS,
      host === undefined ? NO_LAYERS : variables.inventoryLayers(host),
      task?.defaults ?? NO_LAYERS,
      play?.roleDefaults ?? NO_LAYERS,
    ];
    const final = parts.action !== undefined && learnt?.facts.vars.has('module_setup') === true;
    if (play) variables.loadVarsFiles(play.play, varsFiles, this, final);
    this.locals = parts.locals && unbeaten(parts.locals, variables.extraVars, context?.includeParams ?? []);
    this.tiers.splice(
      0,
      1,
      this.locals ?? NO_LAYERS,
      parts.pending ? [parts.pending] : NO_LAYERS,
      variables.extraVars,
      task?.params ?? NO_LAYERS,
      learnt ? [learnt.included, learnt.assigned] : NO_LAYERS,
      task?.vars ?? NO_LAYERS,
      play?.roleVars ?? NO_LAYERS,
    );
  }

  get files(): ProjectFiles | undefined {
    return this.reads?.files;
  }

  get(name: string): Value | undefined {
    const value = this.find(name);
    this.reads?.note(name, value);
    return value;
  }

  private find(name: string): Value | undefined {
    const special = SPECIAL.get(name)?.(this);
    if (special !== undefined) return special;
    const value = this.set(name);
    if (value !== undefined) return value;
    const own = OF_HOST.get(name)?.(this);
    if (own !== undefined || !this.context) return own;
    const fallback = CONNECTION_FALLBACKS.get(name);
    return fallback?.(this.delegate === undefined ? this : this.forHost(this.delegate), this.delegate !== undefined);
  }

  /** The value that someone set, without the variables that Ansible supplies. */
  set(name: string): Value | undefined {
    for (const tier of this.tiers) {
      const value = tier instanceof Tier ? tier.get(name) : topmost(tier, name);
      if (value === undefined) continue;
      return value instanceof Dict && this.variables.settings.hashBehaviour === 'merge' ? this.merged(name) : value;
    }
    return undefined;
  }

  keptIn(name: string): readonly string[] | undefined {
    const item = this.locals?.findLast(({ vars }) => vars.has(name));
    if (item) return keptAmong(item.vars);
    // `set_fact` stored what a template gave, so text that it did not get as written has been kept once already.
    const stored = this.learnt?.assigned.vars.get(name);
    return typeof stored === 'string' && stored === this.set(name) && !isWritten(stored) ? [stored] : undefined;
  }

  names(): Set<string> {
    const names = new Set(
      this.layers()
        .toReversed()
        .flatMap((layer) => layer.vars.keys().map(str)),
    );
    for (const [name, special] of [...OF_HOST, ...SPECIAL])
      if (name !== 'vars' && special(this) !== undefined) names.add(name);
    return names;
  }

  observe(name: string, value: Value): void {
    this.read?.set(name, value);
    this.variables.watch?.read(this, name, value);
  }

  handled(value: Value): void {
    this.variables.watch?.handled(this, value);
  }

  watch(reads?: Reads): this {
    this.reads = reads;
    this.read = new Map();
    return this;
  }

  get action(): string | undefined {
    return this.parts.action;
  }

  /** The same task as another host sees it. What is read there is not watched. */
  forHost(host: string): HostScope {
    return new HostScope(this.variables, { ...this.parts, host });
  }

  /** Every place that sets the name, the winner first. */
  origins(name: string): Origin[] {
    const origins: Origin[] = [];
    for (const tier of this.tiers) {
      if (tier instanceof Tier && tier.get(name) === undefined) continue;
      const layers = tier instanceof Tier ? tier.layers : tier;
      for (let index = layers.length - 1; index >= 0; index--) {
        const layer = layers[index] as VarLayer;
        const value = layer.vars.get(name);
        // A role's files stand in several tiers.
        if (value === undefined || origins.some((origin) => origin.layer.vars === layer.vars)) continue;
        origins.push({ layer, value, position: this.positionIn(layer, name) });
      }
    }
    return origins;
  }

  /** The `vars` variable. */
  asDict(): Dict {
    return new ScopeDict(this, this.variables.templar);
  }

  searchPath(): string[] {
    const directory = this.play?.play.directory ?? this.variables.playbookDir;
    return [...new Set([...(this.context?.searchPath ?? []), directory])];
  }

  private layers(): VarLayer[] {
    return this.tiers.flatMap((tier) => (tier instanceof Tier ? tier.layers : tier).toReversed());
  }

  private positionIn(layer: VarLayer, name: string): Position | undefined {
    if (layer === this.learnt?.assigned) return this.learnt.setAt.assigned.get(name);
    if (layer === this.learnt?.included) return this.learnt.setAt.included.get(name);
    return positionOfKey(layer.vars, name) ?? layer.position;
  }

  private merged(name: string): Value {
    // The `vars` around a task replace each other, as its include params do. Its own result replaces all.
    const { vars = [], includeParams = [] } = this.context ?? {};
    const rivals = [vars.filter(({ level }) => level !== ENTRY_VARS), includeParams];
    const isReplaced = (layer: VarLayer): boolean =>
      rivals.some((layers) => layers.includes(layer)) &&
      !rivals.some((layers) => layers.findLast((each) => each.vars.has(name)) === layer);
    const origins = this.origins(name).filter(({ layer }) => !isReplaced(layer));
    if (origins[0] && origins[0].layer === this.parts.pending) return origins[0].value;
    return origins
      .map((origin) => origin.value)
      .reduceRight((lower, higher) =>
        lower instanceof Dict && higher instanceof Dict
          ? mergeDicts(lower, higher, { recursive: true, listMerge: 'replace' })
          : higher,
      );
  }
}
