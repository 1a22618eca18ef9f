import { shortHostName } from '../inventory/addresses.ts';
import type { Context, RoleUse } from '../playbook/types.ts';
import type { Scope } from '../template/types.ts';
import { Dict, TemplateText, Tuple, type Value } from '../values/model.ts';
import { uuidOf } from '../values/uuid.ts';
import type { HostVariables } from './host-variables.ts';
import { ScopeDict } from './live-dicts.ts';
import type { PlayVariables } from './play-variables.ts';
import type { Reads } from './reads.ts';
import { allDependencies, includers } from './roles.ts';
import type { RunVariables } from './run-variables.ts';

/** The scope from which a special variable is seen. */
interface Viewpoint extends Scope {
  readonly variables: RunVariables;
  readonly host: string | undefined;
  readonly play: PlayVariables | undefined;
  readonly context: Context | undefined;
  readonly learnt: HostVariables | undefined;
  readonly delegate: string | undefined;
  readonly ofHostvars: boolean;
  readonly reads: Reads | undefined;
  set(name: string): Value | undefined;
  forHost(host: string): Viewpoint;
  asDict(): Dict;
  searchPath(): string[];
}

type Special = (scope: Viewpoint) => Value | undefined;

const ansibleVersion: Special = ({ variables }) => {
  const { full, minor, revision } = variables.settings.ansible;
  return Dict.of({ string: full, full, major: 2, minor, revision });
};

function names(roles: readonly RoleUse[]): string[] {
  return [...new Set(roles.map((role) => role.name))];
}

/** Once for each use. */
const ofPlayRoles: Special = ({ play }) => play && [...play.roles].map((role) => role.name);

function ofParents(scope: Viewpoint, read: (role: RoleUse) => string): Value | undefined {
  const parents = scope.context?.role ? includers(scope.context.role) : [];
  return parents.length > 0 ? parents.map(read) : undefined;
}

/** Those of the delegate, except that `inventory_hostname` stays the name of the play's host. */
function delegatedVars(scope: Viewpoint, delegate: string): Dict {
  const theirs = scope.forHost(delegate);
  const get = (name: string): Value | undefined => (name === 'inventory_hostname' ? scope : theirs).get(name);
  return new ScopeDict({ get, names: () => theirs.names() }, scope.variables.templar);
}

/** Ansible keeps what the command line lists in tuples, which templates see as such from 2.19. */
function optionList({ settings }: RunVariables, items: readonly string[]): Value {
  return settings.ansible.rules.nativeTemplates ? new Tuple([...items]) : [...items];
}

/** What a host knows of itself, unless a variable of that name is set. */
export const OF_HOST: ReadonlyMap<string, Special> = new Map(
  Object.entries<Special>({
    inventory_hostname: ({ host }) => host,
    inventory_hostname_short: ({ host }) => host && shortHostName(host),
    group_names: ({ host, variables }) => host && (variables.inventory.groupNames(host) as string[]),
    ansible_facts: ({ learnt }) => learnt?.factsNamespace(),
    // Where facts are no variables, this one still is.
    ansible_local: ({ learnt, variables }) =>
      learnt && !variables.settings.injectFactsAsVars
        ? (learnt.facts.vars.get('ansible_local') ?? new Dict())
        : undefined,
  }),
);

/** Variables that Ansible sets itself, above every other level. */
export const SPECIAL: ReadonlyMap<string, Special> = new Map(
  Object.entries<Special>({
    groups: ({ variables }) => variables.groups(),
    hostvars: ({ variables, ofHostvars, reads }) => (ofHostvars ? undefined : (reads ?? variables).hostvars),
    vars: (scope) => (scope.ofHostvars ? undefined : scope.asDict()),
    playbook_dir: ({ play, variables }) => play?.play.directory ?? variables.playbookDir,
    ansible_playbook_python: ({ variables }) => variables.options.python?.() ?? 'python3',
    ansible_config_file: ({ variables }) => variables.settings.file ?? null,
    ansible_version: ansibleVersion,
    ansible_check_mode: ({ variables }) => variables.options.check,
    ansible_diff_mode: ({ variables }) => variables.options.diff,
    ansible_forks: ({ variables }) => variables.options.forks,
    ansible_verbosity: ({ variables }) => variables.options.verbosity,
    ansible_inventory_sources: ({ variables }) => optionList(variables, variables.inventory.sources),
    ansible_run_tags: ({ variables }) => optionList(variables, variables.options.tags),
    ansible_skip_tags: ({ variables }) => optionList(variables, variables.options.skipTags),
    ansible_limit: ({ variables }) => variables.options.limit,
    ansible_play_name: ({ play }) => play?.name,
    ansible_play_hosts_all: ({ play }) => play?.allHosts,
    ansible_play_hosts: ({ play }) => play?.hosts(),
    ansible_play_batch: ({ play }) => play?.batch(),
    ansible_current_hosts: ({ play, context }) => context && play?.currentHosts(),
    ansible_failed_hosts: ({ play, context }) => context && play?.failedHosts(),
    ansible_delegated_vars: (scope) =>
      scope.delegate === undefined ? undefined : new Dict([[scope.delegate, delegatedVars(scope, scope.delegate)]]),
    play_hosts: ({ play }) => play?.batch(),
    role_names: ofPlayRoles,
    ansible_play_role_names: ofPlayRoles,
    ansible_dependent_role_names: ({ play }) => play && names([...play.roles].flatMap(allDependencies)),
    ansible_role_names: ({ play }) => play && names([...[...play.roles].flatMap(allDependencies), ...play.roles]),
    role_name: ({ context }) => context?.role?.shortName,
    role_path: ({ context }) => context?.role?.path,
    role_uuid: ({ context }) => context?.role && uuidOf('0'.repeat(32), context.role.identity),
    ansible_role_name: ({ context }) => context?.role?.name,
    ansible_collection_name: ({ context }) => context?.role && (context.role.collection ?? null),
    ansible_parent_role_names: (scope) => ofParents(scope, (role) => role.name),
    ansible_parent_role_paths: (scope) => ofParents(scope, (role) => role.path),
    environment: ({ context }) => context && [...context.environment],
    ansible_search_path: (scope) => scope.play && scope.searchPath(),
  }),
);

function keyword(scope: Viewpoint, name: 'connection' | 'remote_user'): Value | undefined {
  return scope.context?.keywords[name];
}

type Fallback = (scope: Viewpoint, delegated: boolean) => Value | undefined;

/** `ansible_NAME` and `ansible_ssh_NAME` stand in for each other, unless one is written in terms of the other. */
function bothSpellings(name: string, otherwise: Fallback): Record<string, Fallback> {
  const [short, long] = [`ansible_${name}`, `ansible_ssh_${name}`];
  const standIn =
    (own: string, other: string): Fallback =>
    (scope, delegated) => {
      const value = scope.set(own) ?? scope.set(other);
      if (value instanceof TemplateText && value.source.split(/\W/).includes(own)) return undefined;
      return value ?? otherwise(scope, delegated);
    };
  return { [short]: standIn(short, long), [long]: standIn(long, short) };
}

const address: Fallback = ({ host, variables }, delegated) =>
  host === 'localhost' && !delegated && !variables.inventory.hosts().includes(host) ? '127.0.0.1' : host;

/** What a task sees of its connection where no variable says otherwise. */
export const CONNECTION_FALLBACKS: ReadonlyMap<string, Fallback> = new Map(
  Object.entries<Fallback>({
    ...bothSpellings('host', address),
    ...bothSpellings('user', (scope) => keyword(scope, 'remote_user') ?? scope.variables.options.user),
    ...bothSpellings('port', ({ variables }) => variables.settings.remotePort),
    ...bothSpellings('private_key_file', ({ variables }) => variables.options.privateKeyFile),
    ansible_module_compression: () => 'ZIP_DEFLATED',
    ansible_connection: (scope) =>
      scope.set('ansible_connection') ?? keyword(scope, 'connection') ?? scope.variables.options.connection,
    ansible_timeout: ({ variables }) => variables.options.timeout,
    ansible_ssh_timeout: ({ variables }) => variables.options.timeout,
    ansible_shell_executable: ({ variables }) => variables.settings.executable,
    ansible_pipelining: () => false,
    ansible_ssh_pipelining: () => false,
  }),
);
