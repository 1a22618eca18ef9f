import type { Position } from '../../shared/position.ts';
import { boolean, countOrAll, integer, type Kind, list, oneOf, path, paths, spaces, text } from './kinds.ts';
import type { Rule } from './versions.ts';

export interface Setting<Type> {
  /** `section.key` in `ansible.cfg`. Of several, the last that is set wins. */
  readonly keys: readonly string[];
  /** Environment variables, which win over the file. */
  readonly variables: readonly string[];
  readonly kind: Kind<NonNullable<Type>>;
  /** As it would be written. */
  readonly fallback: string | undefined;
}

export interface Given {
  /** As the user spelt it. */
  name: string;
  text: string;
  position?: Position;
}

export type FindSetting = (setting: Pick<Setting<unknown>, 'keys' | 'variables'>) => Given | undefined;

/** Keys without a section are in `[defaults]`; variables are given without their `ANSIBLE_`. */
export function setting<Type>(
  keys: string,
  variables: string,
  kind: Kind<NonNullable<Type>>,
  fallback: string,
): Setting<NonNullable<Type>>;
export function setting<Type>(
  keys: string,
  variables: string,
  kind: Kind<NonNullable<Type>>,
): Setting<Type | undefined>;
export function setting<Type>(
  keys: string,
  variables: string,
  kind: Kind<NonNullable<Type>>,
  fallback?: string,
): Setting<Type> {
  return { ...names(keys, variables), kind, fallback };
}

export function names(keys: string, variables: string): { keys: string[]; variables: string[] } {
  return {
    keys: keys
      .split(' ')
      .filter(Boolean)
      .map((key) => (key.includes('.') ? key : `defaults.${key}`)),
    variables: variables === '' ? [] : variables.split(' ').map((name) => `ANSIBLE_${name}`),
  };
}

const searchPath = paths(':');

export function plugins(key: string, folder: string): Setting<string[]> {
  const fallback = `$ANSIBLE_HOME/plugins/${folder}:/usr/share/ansible/plugins/${folder}`;
  return setting(key, key.toUpperCase(), searchPath, fallback);
}

/** The variables of `profile_tasks` do not start with `ANSIBLE_`. */
function profiling<Type>(key: string, kind: Kind<NonNullable<Type>>, fallback: string): Setting<NonNullable<Type>> {
  return { keys: [`callback_profile_tasks.${key}`], variables: [`PROFILE_TASKS_${key.toUpperCase()}`], kind, fallback };
}

const IGNORED_EXTENSIONS = '.pyc, .pyo, .swp, .bak, ~, .rpm, .md, .txt, .rst, .orig, .cfg, .retry';
const PRECEDENCE =
  'all_inventory, groups_inventory, all_plugins_inventory, all_plugins_play, groups_plugins_inventory, groups_plugins_play';

export const HOME = setting('home', 'HOME', path, '~/.ansible');

/** The settings that Playhead honours. */
export const SETTINGS = {
  inventory: setting('inventory', 'INVENTORY', paths(','), '/etc/ansible/hosts'),
  rolesPath: setting(
    'roles_path',
    'ROLES_PATH',
    searchPath,
    '$ANSIBLE_HOME/roles:/usr/share/ansible/roles:/etc/ansible/roles',
  ),
  collectionsPath: setting(
    'collections_path',
    'COLLECTIONS_PATH',
    searchPath,
    '$ANSIBLE_HOME/collections:/usr/share/ansible/collections',
  ),
  collectionsScanSysPath: setting('collections_scan_sys_path', 'COLLECTIONS_SCAN_SYS_PATH', boolean, 'true'),
  library: plugins('library', 'modules'),
  moduleUtils: plugins('module_utils', 'module_utils'),
  filterPlugins: plugins('filter_plugins', 'filter'),
  testPlugins: plugins('test_plugins', 'test'),
  lookupPlugins: plugins('lookup_plugins', 'lookup'),
  actionPlugins: plugins('action_plugins', 'action'),
  inventoryPlugins: plugins('inventory_plugins', 'inventory'),
  varsPlugins: plugins('vars_plugins', 'vars'),
  varsEnabled: setting('vars_plugins_enabled', 'VARS_ENABLED', list, 'host_group_vars'),
  callbackPlugins: plugins('callback_plugins', 'callback'),
  callbacksEnabled: setting('callbacks_enabled', 'CALLBACKS_ENABLED', list, ''),
  connectionPluginPaths: plugins('connection_plugins', 'connection'),
  becomePluginPaths: plugins('become_plugins', 'become'),
  pluginFilters: setting('plugin_filters_cfg', '', path),
  playbookDir: setting('playbook_dir', 'PLAYBOOK_DIR', path),

  forks: setting('forks', 'FORKS', integer),
  strategy: setting('strategy', 'STRATEGY', text, 'linear'),
  gathering: setting('gathering', 'GATHERING', oneOf('implicit', 'explicit', 'smart'), 'implicit'),
  gatherSubset: setting('gather_subset', 'GATHER_SUBSET', list),
  gatherTimeout: setting('gather_timeout', 'GATHER_TIMEOUT', integer),
  factPath: setting('fact_path', 'FACT_PATH', text),
  cachePlugin: setting('fact_caching', 'CACHE_PLUGIN', text, 'memory'),
  cachePath: setting('fact_caching_connection', 'CACHE_PLUGIN_CONNECTION', path),
  cachePrefix: setting('fact_caching_prefix', 'CACHE_PLUGIN_PREFIX', text, ''),
  cacheTimeout: setting('fact_caching_timeout', 'CACHE_PLUGIN_TIMEOUT', integer, '86400'),
  injectInvocation: setting('inject_invocation', 'INJECT_INVOCATION', boolean, 'false'),
  injectFactsAsVars: setting('inject_facts_as_vars', 'INJECT_FACT_VARS', boolean, 'true'),
  hashBehaviour: setting('hash_behaviour', 'HASH_BEHAVIOUR', oneOf('replace', 'merge'), 'replace'),
  privateRoleVars: setting('private_role_vars', 'PRIVATE_ROLE_VARS', boolean),
  variablePrecedence: setting('precedence', 'PRECEDENCE', list, PRECEDENCE),
  forceHandlers: setting('force_handlers', 'FORCE_HANDLERS', boolean, 'false'),
  anyErrorsFatal: setting('any_errors_fatal', 'ANY_ERRORS_FATAL', boolean, 'false'),
  errorOnMissingHandler: setting('error_on_missing_handler', 'ERROR_ON_MISSING_HANDLER', boolean, 'true'),
  invalidTaskAttributeFailed: setting(
    'invalid_task_attribute_failed',
    'INVALID_TASK_ATTRIBUTE_FAILED',
    boolean,
    'true',
  ),
  taskTimeout: setting('task_timeout', 'TASK_TIMEOUT', integer, '0'),
  pollInterval: setting('poll_interval', 'POLL_INTERVAL', integer, '15'),
  noLog: setting('no_log', 'NO_LOG', boolean, 'false'),
  tagsRun: setting('tags.run', 'RUN_TAGS', list, ''),
  tagsSkip: setting('tags.skip', 'SKIP_TAGS', list, ''),
  allowBrokenConditionals: setting('allow_broken_conditionals', 'ALLOW_BROKEN_CONDITIONALS', boolean, 'false'),
  allowEmbeddedTemplates: setting('allow_embedded_templates', 'ALLOW_EMBEDDED_TEMPLATES', boolean, 'true'),
  jinjaNative: setting('jinja2_native', 'JINJA2_NATIVE', boolean, 'false'),
  jinjaExtensions: setting('jinja2_extensions', 'JINJA2_EXTENSIONS', list, ''),
  ansibleManaged: setting('ansible_managed', '', text, 'Ansible managed'),
  duplicateKeys: setting('duplicate_dict_key', 'DUPLICATE_YAML_DICT_KEY', oneOf('warn', 'error', 'ignore'), 'warn'),
  yamlExtensions: setting('yaml_valid_extensions', 'YAML_FILENAME_EXT', list, '.yml, .yaml, .json'),

  verbosity: setting('verbosity', 'VERBOSITY', integer, '0'),
  diffAlways: setting('diff.always', 'DIFF_ALWAYS', boolean, 'false'),
  diffContext: setting('diff.context', 'DIFF_CONTEXT', integer, '3'),
  displaySkippedHosts: setting('display_skipped_hosts', 'DISPLAY_SKIPPED_HOSTS', boolean, 'true'),
  displayOkHosts: setting('display_ok_hosts', 'DISPLAY_OK_HOSTS', boolean, 'true'),
  displayIncludedHosts: setting('display_included_hosts', 'DISPLAY_INCLUDED_HOSTS', boolean, 'true'),
  displayFailedStderr: setting('display_failed_stderr', 'DISPLAY_FAILED_STDERR', boolean, 'false'),
  showCustomStats: setting('show_custom_stats', 'SHOW_CUSTOM_STATS', boolean, 'false'),
  checkModeMarkers: setting('check_mode_markers', 'CHECK_MODE_MARKERS', boolean, 'false'),
  stdoutCallback: setting('stdout_callback', 'STDOUT_CALLBACK', text, 'default'),
  resultFormat: setting('callback_result_format', 'CALLBACK_RESULT_FORMAT', oneOf('json', 'yaml'), 'json'),
  resultPretty: setting('callback_format_pretty', 'CALLBACK_FORMAT_PRETTY', boolean),
  resultIndent: setting('callback_result_indentation', 'CALLBACK_RESULT_INDENTATION', spaces, '4'),
  profileLimit: profiling('task_output_limit', countOrAll, '20'),
  profileOrder: profiling('sort_order', oneOf('descending', 'ascending', 'none'), 'descending'),
  profileSummaryOnly: profiling('summary_only', boolean, 'false'),
  logPath: setting('log_path', 'LOG_PATH', path),
  retryFiles: setting('retry_files_enabled', 'RETRY_FILES_ENABLED', boolean, 'false'),
  retryFolder: setting('retry_files_save_path', 'RETRY_FILES_SAVE_PATH', path),
  moduleName: setting('module_name', '', text, 'command'),
  moduleArgs: setting('module_args', 'MODULE_ARGS', text),
  adHocCallbacks: setting('bin_ansible_callbacks', 'LOAD_CALLBACK_PLUGINS', boolean, 'false'),
  forceColor: setting('force_color', 'FORCE_COLOR', boolean, 'false'),
  noColor: setting('nocolor', 'NOCOLOR', boolean, 'false'),

  vaultPasswordFile: setting('vault_password_file', 'VAULT_PASSWORD_FILE', path),
  vaultIdentityList: setting('vault_identity_list', 'VAULT_IDENTITY_LIST', list, ''),
  vaultIdentity: setting('vault_identity', 'VAULT_IDENTITY', text, 'default'),
  vaultEncryptIdentity: setting('vault_encrypt_identity', 'VAULT_ENCRYPT_IDENTITY', text),
  editor: setting('editor', 'EDITOR', text, 'vi'),
  vaultSalt: setting('vault_encrypt_salt', 'VAULT_ENCRYPT_SALT', text),
  vaultIdMatch: setting('vault_id_match', 'VAULT_ID_MATCH', boolean, 'false'),
  askVaultPass: setting('ask_vault_pass', 'ASK_VAULT_PASS', boolean, 'false'),

  inventoryEnabled: setting(
    'inventory.enable_plugins',
    'INVENTORY_ENABLED',
    list,
    'host_list, script, auto, yaml, ini, toml',
  ),
  inventoryIgnoreExtensions: setting(
    'inventory_ignore_extensions inventory.ignore_extensions',
    'INVENTORY_IGNORE',
    list,
    IGNORED_EXTENSIONS,
  ),
  inventoryIgnorePatterns: setting(
    'inventory_ignore_patterns inventory.ignore_patterns',
    'INVENTORY_IGNORE_REGEX',
    list,
    '',
  ),
  inventoryUnparsedFails: setting('inventory.unparsed_is_failed', 'INVENTORY_UNPARSED_FAILED', boolean, 'false'),
  inventoryAnyUnparsedFails: setting(
    'inventory.any_unparsed_is_failed',
    'INVENTORY_ANY_UNPARSED_IS_FAILED',
    boolean,
    'false',
  ),
  inventoryUnparsedWarning: setting(
    'inventory.inventory_unparsed_warning',
    'INVENTORY_UNPARSED_WARNING',
    boolean,
    'true',
  ),
  inventoryUsesExtraVars: setting('inventory_plugins.use_extra_vars', 'INVENTORY_USE_EXTRA_VARS', boolean, 'false'),
  inventoryExport: setting('inventory.export', 'INVENTORY_EXPORT', boolean, 'false'),
  hostPatternMismatch: setting(
    'inventory.host_pattern_mismatch',
    'HOST_PATTERN_MISMATCH',
    oneOf('warning', 'error', 'ignore'),
    'warning',
  ),
  invalidGroupCharacters: setting(
    'force_valid_group_names',
    'TRANSFORM_INVALID_GROUP_CHARS',
    oneOf('never', 'ignore', 'always', 'silently'),
    'never',
  ),

  transport: setting('transport', 'TRANSPORT', text, 'ssh'),
  remoteUser: setting('remote_user', 'REMOTE_USER', text),
  remotePort: setting('remote_port', 'REMOTE_PORT', integer),
  privateKeyFile: setting('private_key_file', 'PRIVATE_KEY_FILE', path),
  askPass: setting('ask_pass', 'ASK_PASS', boolean, 'false'),
  connectionPasswordFile: setting('connection_password_file', 'CONNECTION_PASSWORD_FILE', path),
  timeout: setting('timeout ssh_connection.timeout', 'TIMEOUT SSH_TIMEOUT', integer, '10'),
  hostKeyChecking: setting(
    'host_key_checking ssh_connection.host_key_checking',
    'HOST_KEY_CHECKING SSH_HOST_KEY_CHECKING',
    boolean,
    'true',
  ),
  privateKey: setting('', 'PRIVATE_KEY', text),
  privateKeyPassphrase: setting('', 'PRIVATE_KEY_PASSPHRASE', text),
  sshExecutable: setting('ssh_connection.ssh_executable', 'SSH_EXECUTABLE', text),
  pkcs11Provider: setting('ssh_connection.pkcs11_provider', 'PKCS11_PROVIDER', text),
  sshAgent: setting('connection.ssh_agent', 'SSH_AGENT', text),
  sshArgs: setting('ssh_connection.ssh_args', 'SSH_ARGS', text),
  sshCommonArgs: setting('ssh_connection.ssh_common_args', 'SSH_COMMON_ARGS', text),
  sshExtraArgs: setting('ssh_connection.ssh_extra_args', 'SSH_EXTRA_ARGS', text),
  sshRetries: setting('connection.retries ssh_connection.retries', 'SSH_RETRIES', integer, '0'),
  pythonInterpreter: setting('interpreter_python', 'PYTHON_INTERPRETER', text, 'auto'),
  executable: setting('executable', 'EXECUTABLE', text, '/bin/sh'),
  remoteTmp: setting('remote_tmp', 'REMOTE_TEMP REMOTE_TMP', text),
  asyncDir: setting('async_dir', 'ASYNC_DIR', text),
  networkSshType: setting('persistent_connection.ssh_type', 'NETWORK_CLI_SSH_TYPE', text),
  libsshProxyCommand: setting('libssh_connection.proxy_command', 'LIBSSH_PROXY_COMMAND', text),
  libsshConfigFile: setting('libssh_connection.config_file', 'LIBSSH_CONFIG_FILE', path),
  libsshHostKeys: setting('libssh_connection.hostkeys', 'LIBSSH_HOSTKEYS', text),
  libsshKeyAlgorithms: setting('libssh_connection.publickey_algorithms', 'LIBSSH_PUBLICKEY_ALGORITHMS', text),
  libsshKeyExchange: setting('libssh_connection.key_exchange_algorithms', 'LIBSSH_KEY_EXCHANGE_ALGORITHMS', text),
  paramikoProxyCommand: setting('paramiko_connection.proxy_command', 'PARAMIKO_PROXY_COMMAND', text),
  paramikoUsesRsaSha2: setting(
    'paramiko_connection.use_rsa_sha2_algorithms',
    'PARAMIKO_USE_RSA_SHA2_ALGORITHMS',
    boolean,
  ),
  iosTrialMinutes: setting('', 'IOS_COMMIT_CONFIRM_TIMEOUT', integer),
  iosConfirmsAtOnce: setting('', 'IOS_COMMIT_CONFIRM_IMMEDIATE', boolean),
  persistentCommandTimeout: setting(
    'persistent_connection.command_timeout',
    'PERSISTENT_COMMAND_TIMEOUT',
    integer,
    '30',
  ),
  persistentConnectTimeout: setting(
    'persistent_connection.connect_timeout',
    'PERSISTENT_CONNECT_TIMEOUT',
    integer,
    '30',
  ),

  become: setting('privilege_escalation.become', 'BECOME', boolean, 'false'),
  becomeMethod: setting('privilege_escalation.become_method', 'BECOME_METHOD', text, 'sudo'),
  becomeUser: setting('privilege_escalation.become_user', 'BECOME_USER', text, 'root'),
  becomeExe: setting('privilege_escalation.become_exe', 'BECOME_EXE', text),
  becomeFlags: setting('privilege_escalation.become_flags', 'BECOME_FLAGS', text),
  becomeAllowSameUser: setting(
    'privilege_escalation.become_allow_same_user',
    'BECOME_ALLOW_SAME_USER',
    boolean,
    'false',
  ),
  askBecomePass: setting('privilege_escalation.become_ask_pass', 'BECOME_ASK_PASS', boolean, 'false'),
  becomePasswordFile: setting('become_password_file', 'BECOME_PASSWORD_FILE', path),
};

/** How settings were read in the versions for which a rule does not hold yet. */
export const EARLIER_SETTINGS: readonly [Rule, { [Name in keyof typeof SETTINGS]?: (typeof SETTINGS)[Name] }][] = [
  [
    'readsIniInFolders',
    { inventoryIgnoreExtensions: { ...SETTINGS.inventoryIgnoreExtensions, fallback: `${IGNORED_EXTENSIONS}, .ini` } },
  ],
  [
    'dropsCollectionsPaths',
    {
      collectionsPath: {
        ...SETTINGS.collectionsPath,
        ...names('collections_paths collections_path', 'COLLECTIONS_PATHS COLLECTIONS_PATH'),
      },
    },
  ],
];
