/** `ansible.cfg` and `ANSIBLE_*` variables, parsed. Paths are absolute. Undefined means that the user set nothing. */
export interface Settings {
  /** The `ansible.cfg` in use. */
  file: string | undefined;
  inventory: string[];
  rolesPath: string[];
  collectionsPath: string[];
  library: string[];
  forks: number | undefined;
  strategy: string;
  gathering: 'implicit' | 'explicit' | 'smart';
  factCaching: { plugin: 'memory' | 'jsonfile'; path: string | undefined; prefix: string; timeout: number };
  injectFactsAsVars: boolean;
  hashBehaviour: 'replace' | 'merge';
  privateRoleVars: boolean;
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
  ansibleManaged: string;
  verbosity: number;
  diffAlways: boolean;
  diffContext: number;
  displaySkippedHosts: boolean;
  displayOkHosts: boolean;
  showCustomStats: boolean;
  checkModeMarkers: boolean;
  vaultIdentities: string[];
  transport: string;
  remoteUser: string | undefined;
  remotePort: number | undefined;
  privateKeyFile: string | undefined;
  /** Seconds to wait for a connection. */
  timeout: number;
  hostKeyChecking: boolean;
  sshArgs: string | undefined;
  sshCommonArgs: string | undefined;
  sshExtraArgs: string | undefined;
  sshRetries: number;
  become: boolean;
  becomeMethod: string;
  becomeUser: string;
  becomeExe: string | undefined;
  becomeFlags: string | undefined;
}
