import { resolve } from 'node:path';
import { Bridge } from '../bridge/bridge.ts';
import { withPythonPlugins } from '../bridge/template-plugins.ts';
import { PythonVarsPlugins } from '../bridge/vars-plugins.ts';
import { loadSettings } from '../config/load.ts';
import { resolvePath } from '../config/paths.ts';
import type { Settings } from '../config/settings.ts';
import type { RunOptions, World } from '../engine/world.ts';
import { limitHosts } from '../inventory/limit.ts';
import { loadInventory } from '../inventory/load.ts';
import type { HostLimit, Inventory } from '../inventory/types.ts';
import type { VarsPlugins } from '../inventory/vars-plugins.ts';
import { lookupsWith } from '../lookups/index.ts';
import { createLoader } from '../playbook/loader.ts';
import type { AdHocTask, Loader, Play } from '../playbook/types.ts';
import type { ProjectFiles, SourceFile } from '../project/files.ts';
import { openProject } from '../project/open.ts';
import { readVaultSecrets } from '../project/vault.ts';
import { filters } from '../template/filters/index.ts';
import { createTemplar } from '../template/templar.ts';
import { tests } from '../template/tests/index.ts';
import type { Templar, TemplatePlugins } from '../template/types.ts';
import { InputError, type Warn } from '../values/errors.ts';
import type { VarLayer } from '../values/origin.ts';
import { loadExtraVars } from '../vars/extra-vars.ts';
import { FactCache } from '../vars/fact-cache.ts';
import type { HostScope } from '../vars/scope.ts';
import type { SecretWatch } from '../vars/secret-watch.ts';
import { Tier } from '../vars/tier.ts';
import { Variables } from '../vars/variables.ts';
import { hasCallbacks } from './callbacks.ts';
import { type Sight, withForesight } from './foresight.ts';
import { type Catalogue, createActions } from './module-catalogue.ts';
import { withRequirements } from './installed-requirements.ts';
import { type Launch, type LaunchSecrets, playbookDirOf, playbookFolders } from './launch.ts';
import type { WorkspaceMemory } from './memory.ts';

/** Without a `forks` setting. Each host in flight costs a connection and some memory, not a process. */
const DEFAULT_FORKS = 200;

export interface WorkspaceHooks {
  warn: Warn;
  onSource?(source: SourceFile): void;
  onSecret?(text: string): void;
  /** With `watch`: the project, as far as it can be read ahead, holds what no Vault password at hand opens. */
  onLocked?(): void;
  watch?: SecretWatch<HostScope>;
  memory?: WorkspaceMemory;
}

/** A launch with its project loaded: all that a run, a check or a listing starts from. */
export interface Workspace {
  readonly settings: Settings;
  readonly options: RunOptions;
  readonly files: ProjectFiles;
  readonly plugins: TemplatePlugins;
  readonly templar: Templar;
  readonly inventory: Inventory;
  readonly limit: HostLimit | undefined;
  readonly extraVars: readonly VarLayer[];
  readonly variables: Variables;
  readonly catalogue: Catalogue;
  /** Whoever runs tasks closes it. Otherwise it ends with the process. */
  readonly bridge: Bridge;
  readonly varsPlugins: VarsPlugins;
  readonly loader: Loader;
  /** The plays of all playbooks. */
  plays(): Play[];
  reread: World['reread'];
}

const VARIABLE_FILE = /\/(?:host|group)_vars\/.*\.(?:ya?ml|json)$/;

function settingsOf({ directory, ansibleVersion, inheritedVersion }: Launch, warn: Warn): Settings {
  return loadSettings({ directory, env: process.env, warn, recordedVersion: ansibleVersion, inheritedVersion });
}

/** Undefined where the settings cannot be read, which opening the workspace then reports. */
export function readableSettings(launch: Launch): Settings | undefined {
  try {
    return settingsOf(launch, () => {});
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Throws `InputError`. */
export function openWorkspace(launch: Launch, secrets: LaunchSecrets, hooks: WorkspaceHooks): Workspace {
  const { directory } = launch;
  const { warn, onSource, onSecret, onLocked, watch } = hooks;
  const configured = settingsOf(launch, warn);
  const settings = launch.commit ? withRequirements(configured, directory, warn) : configured;
  const vaultIds = [...(launch.vaultIds ?? []), ...settings.vaultIdentities];
  const vault = [...(secrets.vaultPasswords ?? []), ...readVaultSecrets(vaultIds, directory, warn)];
  const secrecy = {
    vault,
    vaultIdMatch: settings.vaultIdMatch,
    onSecret,
    onLocked,
    onLoaded: watch?.loaded.bind(watch),
  };
  const read = new Map<string, string | undefined>();
  const files = openProject({
    ...secrecy,
    duplicateKeys: settings.duplicateKeys,
    unsafeIsText: !settings.ansible.rules.unsafeKeepsTypes,
    warn,
    onSource(source) {
      if (!read.has(source.path)) read.set(source.path, source.digest);
      onSource?.(source);
    },
  });
  const ahead = {
    files: openProject({ ...secrecy, warn: () => {} }),
    vault: vault.length > 0 || onLocked !== undefined,
    fromFirstPlay: onLocked !== undefined,
  };
  // A resume must know if it has changed.
  if (settings.file) files.readBytes(settings.file);
  const folders = playbookFolders(launch, settings);
  const bridge = new Bridge({
    directory,
    env: process.env,
    settings,
    folders,
    withoutCallbacks: !hasCallbacks(launch, settings),
    modulePaths: (launch.modulePaths ?? []).map((path) => resolve(directory, path)),
    defaults: { ...launch, ...secrets },
    commandLine: {
      args: launch.playbooks,
      inventory: launch.inventory.length > 0 ? launch.inventory : settings.inventory,
      subset: launch.limit ?? null,
      tags: launch.tags?.length ? launch.tags : ['all'],
      skip_tags: launch.skipTags ?? [],
      check: launch.check ?? false,
      diff: launch.diff ?? false,
    },
    vault,
    warn,
    files,
  });
  try {
    return load(launch, { settings, files, bridge, folders, ahead, read }, hooks);
  } catch (error) {
    if (error instanceof InputError && error.position) error.sourceLine ??= files.sourceLine(error.position);
    throw error;
  }
}

interface Opened extends Pick<Workspace, 'settings' | 'files' | 'bridge'> {
  folders: string[];
  ahead: Pick<Sight, 'files' | 'vault' | 'fromFirstPlay'>;
  /** What each path held when it was first read, or last found edited. */
  read: Map<string, string | undefined>;
}

function load(
  launch: Launch,
  { settings, files, bridge, folders, ahead, read }: Opened,
  { warn, onSecret, watch, memory }: WorkspaceHooks,
): Workspace {
  const { directory } = launch;
  const playbookDir = playbookDirOf(launch, settings);
  const playsOf = (loader: Loader): Play[] =>
    launch.adHoc
      ? [loader.adHoc(launch.adHoc, playbookDir)]
      : launch.playbooks.flatMap((playbook) => loader.playbook(resolve(directory, playbook)));
  const catalogue = createActions(bridge);
  const plugins = withPythonPlugins({ filters, tests, lookups: lookupsWith(memory?.passwords) }, bridge);
  const templar = createTemplar({
    plugins,
    files,
    settings,
    warn,
    secret: (text) => onSecret?.(text),
    redact: watch?.redact.bind(watch),
  });
  const extraVars = loadExtraVars(launch, files);
  for (const name of launch.secretVariables ?? []) watch?.secretName(name);
  const factCache = settings.factCaching.plugin === 'jsonfile' ? new FactCache(settings, warn) : undefined;
  const varsPlugins = new PythonVarsPlugins(bridge);
  const inventory = loadInventory({
    varsPlugins,
    sources: launch.inventory,
    directory,
    files,
    templar,
    settings,
    warn,
    extraVars,
    external: (path) => (bridge.python === undefined ? undefined : bridge.call('inventory', { path })),
    cachedFacts: (host) => factCache?.read(host),
    remember: memory?.listing.bind(memory),
  });
  memory?.inventoryLoaded();
  for (const { layers } of watch ? [...inventory.graph.groups.values(), ...inventory.graph.hosts.values()] : []) {
    for (const { vars } of layers) watch?.loaded(vars, '');
  }
  const limit = launch.limit ? limitHosts(inventory, { ...launch, limit: launch.limit }, warn) : undefined;
  const leftOfPattern = ({ pattern }: AdHocTask): boolean =>
    inventory.foresee([pattern]).some((host) => limit?.has(host));
  if (limit && inventory.hosts().length > 0 && (launch.adHoc ? !leftOfPattern(launch.adHoc) : limit.size === 0)) {
    throw new InputError(`The limit "${launch.limit}" leaves no hosts to target.`);
  }
  const options = optionsOf(launch, settings, limit);
  const variables = new Variables({
    inventory,
    templar,
    files,
    settings,
    extraVars,
    warn,
    watch,
    playbookDir,
    options: {
      ...options,
      // Playbooks that size a batch by `ansible_forks` expect Ansible's default.
      forks: launch.forks ?? settings.forks ?? 5,
      limit: launch.limit,
      python: () => bridge.python,
      connection: launch.connection ?? settings.transport,
      user: launch.user ?? settings.remoteUser,
      privateKeyFile: launch.privateKeyFile ? resolvePath(launch.privateKeyFile, directory) : settings.privateKeyFile,
      timeout: launch.timeout ?? settings.timeout,
    },
  });
  const loaderOver = (project: ProjectFiles, given: readonly VarLayer[]): Loader => {
    const special = variables.scope({});
    const plain = createLoader({
      files: project,
      templar,
      settings,
      catalogue,
      warn,
      extraVars: given,
      special,
      directory,
      lookups: plugins.lookups,
      folders,
    });
    return watch
      ? withForesight(plain, { ...ahead, watch, inventory, limit, extraVars: given, noLog: settings.noLog })
      : plain;
  };
  const loader = loaderOver(files, extraVars);
  const reread: Workspace['reread'] = () => {
    const now = [...read].map(([path, digest]) => ({ path, digest, today: files.digestOf(path) }));
    const edited = now.filter(({ digest, today }) => digest !== today);
    if (edited.length === 0) return undefined;
    // The record of the run's sources keeps the playbooks as they were. Its journal has their places, so it must not
    // be resumed with the edited ones.
    const given = loadExtraVars(launch, files);
    // A slip in a file of variables must show before other hosts are given it.
    for (const { path } of edited)
      if (VARIABLE_FILE.test(path) && files.stat(path)?.kind === 'file') ahead.files.readYaml(path);
    const fresh = loaderOver(ahead.files, given);
    const plays = playsOf(fresh);
    inventory.refresh();
    variables.extraVars = new Tier(given);
    for (const { path, today } of edited) read.set(path, today);
    return { edited: edited.map(({ path }) => path), plays, loader: fresh };
  };
  const plays = (): Play[] => playsOf(loader);
  return {
    settings,
    options,
    files,
    plugins,
    templar,
    inventory,
    limit,
    extraVars,
    variables,
    catalogue,
    bridge,
    varsPlugins,
    loader,
    plays,
    reread,
  };
}

function optionsOf(launch: Launch, settings: Settings, limit: HostLimit | undefined): Workspace['options'] {
  const tags = [...settings.tagsRun, ...(launch.tags ?? [])];
  return {
    check: launch.check ?? false,
    diff: launch.diff || settings.diffAlways,
    verbosity: launch.verbosity || settings.verbosity,
    forks: launch.forks ?? settings.forks ?? DEFAULT_FORKS,
    tags: tags.length > 0 ? tags : ['all'],
    skipTags: [...settings.tagsSkip, ...(launch.skipTags ?? [])],
    limit,
    startAtTask: launch.startAtTask,
    step: launch.step ?? false,
    holdOnFailure: launch.holdOnFailure ?? false,
    forceHandlers: launch.forceHandlers || settings.forceHandlers,
  };
}
