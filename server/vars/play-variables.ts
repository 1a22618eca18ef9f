import type { Context, Play, RoleUse } from '../playbook/types.ts';
import { Dict } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { exported, ownLayers } from './roles.ts';
import { Tier } from './tier.ts';

/** The layers that a task has from its role and from what encloses it. */
export interface TaskTiers {
  readonly defaults: Tier;
  readonly vars: Tier;
  readonly params: Tier;
}

/** What tasks and roles have become in edited files, whose variables count from now on. */
export interface EditedParts {
  readonly contexts: WeakMap<Context, Context>;
  readonly roles: WeakMap<RoleUse, RoleUse>;
}

type Removal = 'failed' | 'unreachable' | 'ended';

/** The variables of a play that do not depend on the host, and the play's lists of hosts. */
export class PlayVariables {
  name = '';
  /** `ansible_play_hosts_all`. */
  allHosts: string[] = [];
  readonly prompted: VarLayer = { level: 'vars_prompt', vars: new Dict() };
  own: Tier;
  /** All that the play has used so far, for `ansible_play_role_names`. */
  readonly roles = new Set<RoleUse>();
  roleDefaults = new Tier([]);
  roleVars = new Tier([]);
  private publicRoles: RoleUse[] = [];
  private batchHosts: readonly string[] = [];
  private removed = new Map<string, Removal | 'earlier'>();
  private remaining: { play?: string[]; batch?: string[] } = {};
  private tiers = new WeakMap<Context, TaskTiers>();
  private edited: EditedParts | undefined;

  constructor(
    readonly play: Play,
    private readonly hidesDefaults: boolean,
  ) {
    this.own = new Tier([...play.vars, this.prompted]);
    this.publish(play.roles);
  }

  /** Shows these roles' variables to the rest of the play. */
  publish(roles: readonly RoleUse[]): void {
    const added = roles.filter((role) => !this.publicRoles.includes(role));
    if (added.length === 0) return;
    this.publicRoles.push(...added);
    added.forEach((role) => this.note(role));
    this.stackRoles();
  }

  takeUp(today: Play, edited: EditedParts): void {
    this.edited = edited;
    this.own = new Tier([...today.vars, this.prompted]);
    this.tiers = new WeakMap();
    // A role without tasks has none to be known by.
    for (const [index, role] of this.play.roles.entries()) {
      const now = today.roles[index];
      if (now?.path === role.path && today.roles.length === this.play.roles.length) edited.roles.set(role, now);
    }
    this.stackRoles();
  }

  private stackRoles(): void {
    const roles = this.publicRoles.map((role) => this.edited?.roles.get(role) ?? role);
    const shown = roles.filter((role) => !role.private);
    this.roleDefaults = new Tier((this.hidesDefaults ? shown : roles).flatMap((role) => exported(role, 'defaults')));
    this.roleVars = new Tier(shown.flatMap((role) => exported(role, 'vars')));
  }

  note(role: RoleUse): void {
    this.roles.add(role);
  }

  tiersOf(context: Context): TaskTiers {
    let tiers = this.tiers.get(context);
    if (!tiers) {
      const { role: used, vars, includeParams } = this.edited?.contexts.get(context) ?? context;
      const role = used ? ownLayers(this.edited?.roles.get(used) ?? used) : { defaults: [], vars: [], params: [] };
      tiers = {
        defaults: new Tier(role.defaults),
        vars: new Tier([...role.vars, ...vars]),
        params: new Tier([...role.params, ...includeParams]),
      };
      this.tiers.set(context, tiers);
    }
    return tiers;
  }

  /** What an earlier batch included is forgotten, and so is which hosts it ended. */
  startBatch(hosts: readonly string[], lost: Iterable<string>): void {
    if (this.roles.size > this.play.roles.length) {
      this.roles.clear();
      this.publicRoles = [];
      this.roleDefaults = this.roleVars = new Tier([]);
      this.publish(this.play.roles);
    }
    this.batchHosts = hosts;
    this.removed = new Map([...lost].map((host) => [host, 'earlier']));
    this.remaining = {};
  }

  /** Takes a host that failed, vanished or was ended out of the lists. */
  remove(host: string, cause: Removal): void {
    this.removed.set(host, cause);
    this.remaining = {};
  }

  /** Undoes `remove`, for `clear_host_errors`. */
  restore(host: string): void {
    this.removed.delete(host);
    this.remaining = {};
  }

  /** `ansible_play_hosts`. */
  hosts(): string[] {
    return (this.remaining.play ??= this.allHosts.filter((host) => !this.removed.has(host)));
  }

  /** `ansible_failed_hosts`. */
  failedHosts(): string[] {
    return this.batchHosts.filter((host) => this.removed.get(host) === 'failed');
  }

  /** `ansible_current_hosts`. */
  currentHosts(): string[] {
    return this.batchHosts.filter((host) => !['failed', 'unreachable'].includes(this.removed.get(host) ?? ''));
  }

  /** `ansible_play_batch`. */
  batch(): string[] {
    return (this.remaining.batch ??= this.batchHosts.filter((host) => !this.removed.has(host)));
  }
}
