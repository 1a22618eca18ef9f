import type { BecomeMethod, BecomeSettings } from './become-plugins.ts';
import type { SettingRefusal } from './unsupported.ts';
import type { AnsibleVersion } from './versions.ts';

export const TIMING_CALLBACKS = ['profile_tasks', 'timer'] as const;
export type TimingCallback = (typeof TIMING_CALLBACKS)[number];

/** `ansible.cfg` and `ANSIBLE_*` variables, parsed. Paths are absolute. Undefined means that the user set nothing. */
export interface Settings {
  /** The `ansible.cfg` in use. */
  file: string | undefined;
  /** The version in force. */
  ansible: AnsibleVersion;
  /** Settings that Playhead cannot honour. With any, no run starts. */
  refusals: readonly SettingRefusal[];
  inventory: string[];
  rolesPath: string[];
  collectionsPath: string[];
  collectionsScanSysPath: boolean;
  library: string[];
  forks: number | undefined;
  strategy: string;
  gathering: 'implicit' | 'explicit' | 'smart';
  /** These three count only before 2.18. */
  gatherSubset: string[] | undefined;
  gatherTimeout: number | undefined;
  factPath: string | undefined;
  factCaching: { plugin: 'memory' | 'jsonfile'; path: string | undefined; prefix: string; timeout: number };
  injectFactsAsVars: boolean;
  injectInvocation: boolean;
  hashBehaviour: 'replace' | 'merge';
  /** Not set, it hides the variables of included roles only. */
  privateRoleVars: boolean | undefined;
  forceHandlers: boolean;
  anyErrorsFatal: boolean;
  errorOnMissingHandler: boolean;
  taskTimeout: number;
  pollInterval: number;
  noLog: boolean;
  tagsRun: string[];
  tagsSkip: string[];
  allowBrokenConditionals: boolean;
  allowEmbeddedTemplates: boolean;
  /** It counts only before 2.19. */
  jinjaNative: boolean;
  jinjaExtensions: string[];
  ansibleManaged: string;
  verbosity: number;
  diffAlways: boolean;
  diffContext: number;
  displaySkippedHosts: boolean;
  displayOkHosts: boolean;
  displayIncludedHosts: boolean;
  showCustomStats: boolean;
  checkModeMarkers: boolean;
  resultFormat: 'json' | 'yaml';
  /** Not set, it holds for YAML only. */
  resultPretty: boolean | undefined;
  resultIndent: number;
  profileLimit: number | 'all';
  profileOrder: 'descending' | 'ascending' | 'none';
  profileSummaryOnly: boolean;
  logPath: string | undefined;
  retryFiles: boolean;
  retryFolder: string | undefined;
  /** These three are for ad hoc tasks. */
  moduleName: string;
  moduleArgs: string | undefined;
  adHocCallbacks: boolean;
  vaultIdentities: string[];
  transport: string;
  remoteUser: string | undefined;
  remotePort: number | undefined;
  privateKeyFile: string | undefined;
  /** Seconds to wait for a connection. */
  timeout: number;
  hostKeyChecking: boolean;
  /** The text of a key. */
  privateKey: string | undefined;
  privateKeyPassphrase: string | undefined;
  sshExecutable: string | undefined;
  pkcs11Provider: string | undefined;
  sshAgent: string | undefined;
  sshArgs: string | undefined;
  sshCommonArgs: string | undefined;
  sshExtraArgs: string | undefined;
  sshRetries: number;
  become: boolean;
  becomeMethod: string;
  becomePlugins: Record<BecomeMethod, BecomeSettings>;
  becomeAllowSameUser: boolean;
  becomePasswordFile: string | undefined;
  connectionPasswordFile: string | undefined;
  askPass: boolean;
  askBecomePass: boolean;
  askVaultPass: boolean;
  /** The label of a password that has none. */
  vaultIdentity: string;
  vaultSalt: string | undefined;
  vaultIdMatch: boolean;
  vaultEncryptIdentity: string | undefined;
  editor: string;
  /** The shell on the hosts. */
  pythonInterpreter: string;
  executable: string;
  remoteTmp: string | undefined;
  asyncDir: string | undefined;
  /** Seconds, for `network_cli`. */
  networkSshType: string | undefined;
  libsshProxyCommand: string | undefined;
  libsshConfigFile: string | undefined;
  libsshHostKeys: string | undefined;
  libsshKeyAlgorithms: string | undefined;
  libsshKeyExchange: string | undefined;
  paramikoProxyCommand: string | undefined;
  paramikoUsesRsaSha2: boolean | undefined;
  iosTrialMinutes: number | undefined;
  iosConfirmsAtOnce: boolean | undefined;
  persistentCommandTimeout: number;
  persistentConnectTimeout: number;
  filterPlugins: string[];
  testPlugins: string[];
  lookupPlugins: string[];
  actionPlugins: string[];
  inventoryPlugins: string[];
  varsPlugins: string[];
  varsEnabled: string[];
  callbackPlugins: string[];
  callbacksEnabled: string[];
  connectionPluginPaths: string[];
  becomePluginPaths: string[];
  /** The file that forbids modules. */
  pluginFilters: string | undefined;
  moduleUtils: string[];
  duplicateKeys: 'warn' | 'error' | 'ignore';
  invalidTaskAttributeFailed: boolean;
  hostPatternMismatch: 'warning' | 'error' | 'ignore';
  invalidGroupCharacters: 'never' | 'ignore' | 'always' | 'silently';
  inventoryEnabled: string[];
  inventoryIgnoreExtensions: string[];
  inventoryIgnorePatterns: string[];
  inventoryUnparsedFails: boolean;
  inventoryAnyUnparsedFails: boolean;
  inventoryUnparsedWarning: boolean;
  inventoryUsesExtraVars: boolean;
  inventoryExport: boolean;
  /** The order of the group levels among a host's variables. */
  variablePrecedence: string[];
  yamlExtensions: string[];
  /** For commands that take no playbook. */
  playbookDir: string | undefined;
  forceColor: boolean;
  noColor: boolean;
  displayFailedStderr: boolean;
  /** What the user set, by the key in `ansible.cfg` (`defaults.forks`), as written, supported or not. */
  given: ReadonlyMap<string, string>;
}
