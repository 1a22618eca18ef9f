/** Every limit of size, nesting and rate. Each is set above real use, and a refusal names it. */
export const LIMITS = {
  /** Inputs of one saved launch. */
  launchInputs: 100,
  /** Choices of one input. */
  inputChoices: 1000,
  /** Characters of the note that a run is launched with. */
  noteCharacters: 2000,
  /** Dynamic includes inside one another. */
  includeDepth: 200,
  /** Bytes of one file that a run reads on the controller, and of an inventory script's output. */
  fileBytes: 1024 * 1024 * 1024,
  /** Lists and mappings inside one another in a YAML file. */
  yamlDepth: 200,
  /** Values that the aliases of one YAML document stand for. */
  yamlAliasedValues: 5_000_000,
  /** Hosts in an inventory, ranges expanded. */
  inventoryHosts: 200_000,
  /** Inventory groups inside one another. */
  groupDepth: 200,
  /** Static imports and role dependencies inside one another. */
  importDepth: 100,
  /** Tasks of one play once its imports and roles are expanded. */
  playTasks: 100_000,
  /** Items of one loop. */
  loopItems: 1_000_000,
  /** Bytes of each output stream of one command. With more, the command runs to its end and the task fails. */
  commandOutputBytes: 64 * 1024 * 1024,
  /** Bytes of output held for all running commands, above which those that print much take turns. */
  outputInFlightBytes: 64 * 1024 * 1024,
  /** Commands running at once on one host as one user. Further ones wait. */
  commandsPerHost: 256,
  /** Seconds for which a lock waits for an interrupted run's command on a host where that cannot be seen. */
  unseenCommandSeconds: 900,
  /** Lists and dicts inside one another, in JSON and in what a template gives. */
  valueDepth: 500,
  /** Characters of text that one template makes. */
  templateOutput: 100_000_000,
  /** Items of a list that a template makes by `range`, `*` or `+`. */
  templateItems: 5_000_000,
  /** Brackets, operators and statements inside one another in one template. */
  templateNesting: 200,
  /** Variables, macros, includes and recursive loops that call one another. */
  templateRecursion: 250,
  /** Seconds that one template may compute, apart from its lookups, and that one regular expression may take. */
  templateSeconds: 60,
  /** Bits of an integer that a template makes by `*` or `**`. */
  integerBits: 1_000_000,
  /** Width or precision of one field in `%` and `format`. */
  formatWidth: 100_000,
  /** Characters stored of one result. The rest is cut, and a mark says so. */
  bodyCharacters: 2_000_000,
  /** Characters that the different answers to an ad hoc task share where they are listed, for each kind of output. */
  answerCharacters: 4_000_000,
  /** Changes recorded of one task or item on one host, such as the files of an archive. The rest are counted. */
  changesPerStep: 1000,
  /** A host's own facts (`ansible_local`) that the fleet offers as columns. Its page shows them all. */
  localFactsInFleet: 20,
  /** Characters kept of the diff of one change. */
  diffCharacters: 32_000,
  /** Characters of diffs kept for one task or item on one host. */
  stepDiffCharacters: 500_000,
  /** Characters of diffs kept for one run. Later changes are recorded without theirs. */
  runDiffCharacters: 100_000_000,
  /** Days for which a check run's plan can be applied. */
  planDays: 7,
  /** Changes that a deviation gate shows for one step on one host. The rest are counted. */
  deviationsShown: 10,
  /** Different changes that the Changes view of a run lists. The rest are counted. */
  listedChanges: 5000,
  /** Characters of live output stored for one task on one host: half from its start, half the latest. */
  streamedCharacters: 1_000_000,
  /** Characters of the text that a run's output is searched for. */
  searchCharacters: 500,
  /** Matches in one page of a search through a run. */
  matchesPerPage: 1000,
  /** Characters that a match gives of its line, around the place. */
  matchCharacters: 1000,
  /** Bytes of one source file whose text a run keeps for its Source tab. */
  keptSourceBytes: 4 * 1024 * 1024,
  /** Runs of one server that work at once, unless `--max-runs` says otherwise. The rest queue. */
  concurrentRuns: 32,
  /** Bytes of one API request. */
  requestBytes: 4 * 1024 * 1024,
  /** Results that one API request fetches. */
  bodiesPerRequest: 500,
  /** Characters in an `Idempotency-Key`. */
  idempotencyKeyCharacters: 200,
  /** Requests a minute from one address, and messages a minute on one socket. */
  requestsPerMinute: 60_000,
  /** Days that a browser stays signed in. */
  signInDays: 30,
  /** Hours that a browser stays signed in by single sign-on. */
  singleSignOnHours: 12,
  /** Days after a single sign-on that its groups count for the person's tokens and schedules. */
  groupDays: 14,
  /** Minutes that a person may take at the provider. */
  providerVisitMinutes: 15,
  /** Seconds that the provider may take to answer. */
  providerSeconds: 10,
  /** Wrong passwords in a row for one name, after which each attempt must wait twice as long as the last. */
  wrongPasswords: 5,
  /** Seconds that this wait grows to. */
  passwordWaitSeconds: 300,
  /** Sign-ins that wait for their password to be checked. */
  waitingSignIns: 100,
  /** Characters of a credential's key, file or variables. */
  credentialCharacters: 65_536,
  /** Environment variables of one credential. */
  credentialVariables: 100,
  /** API tokens of one account. */
  tokensPerAccount: 200,
  /** Seconds that one call of git or ansible-galaxy may take. */
  fetchSeconds: 600,
  /** Roles that a project's requirements.yml brings, with their dependencies. */
  requiredRoles: 1000,
  /** Checkouts kept of one repository, besides those of the last hour. */
  keptCheckouts: 5,
  /** Bytes that the store keeps of the files that a run writes into its working copy. The rest are on its machine. */
  keptWrittenBytes: 32 * 1024 * 1024,
  /** Files that a run's page lists as written. */
  listedWrittenFiles: 1000,
  /** Files of a project folder whose digests an approval holds. Of further ones it goes by their times. */
  approvedFiles: 50_000,
  /** Bytes that an approval hashes of files other than playbooks, roles, variables and templates. */
  approvedBytes: 256 * 1024 * 1024,
  /** Bytes of approved files that a run keeps, to show what a later edit does. */
  approvedTextBytes: 8 * 1024 * 1024,
  /** Seconds by which a schedule may fire late. A firing missed by more is skipped. */
  scheduleLateSeconds: 600,
  /** Runs that one socket follows at once. */
  subscriptionsPerSocket: 200,
  /** Bytes of an imported run, once unpacked. */
  importBytes: 4 * 1024 * 1024 * 1024,
  /** Seconds that the server spends on reading a project for a page or a preview. */
  inspectionSeconds: 60,
  /** Bytes of a file on a host that a module reads whole, to edit, search or return it. */
  remoteFileBytes: 128 * 1024 * 1024,
  /** Bytes that a `pipe`, `lines` or `url` lookup reads. */
  lookupBytes: 128 * 1024 * 1024,
  /** Characters of one line that the dashboard draws. The rest is cut, and a mark says so. */
  shownLineCharacters: 5000,
  /** Characters of one output that the dashboard draws at first, from its end. A button adds as many again. */
  shownOutputCharacters: 100_000,
  /** Seconds that a Python filter, test, lookup or inventory plugin may take over one call. */
  bridgeCallSeconds: 300,
  /** Bridged tasks that run at once, each in a Python process. Others wait their turn. */
  bridgeWorkers: 50,
  /** Seconds that `playhead launch --follow` waits for a server to come back. */
  serverOutageSeconds: 600,
  /** Seconds that its connection may be silent before it makes another. */
  serverSilenceSeconds: 15,
  /** Seconds that a receiver of notifications has to answer. */
  receiverSeconds: 10,
  /** Attempts to send one notification, over about a day. */
  notificationAttempts: 36,
  /** Seconds that a run waits for PostgreSQL to come back, before it is interrupted. */
  databaseOutageSeconds: 300,
  /** Seconds that a connection to PostgreSQL may be silent. It is then given up, unless its query is still at work. */
  databaseSilenceSeconds: 3,
  /** Seconds that a process waits for SQLite's write lock. */
  writeLockSeconds: 30,
} as const;
