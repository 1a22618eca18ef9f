/** The releases of ansible-core that Playhead can follow, each with the patch that stands for it where none is given. */
export const RELEASES = [
  '2.14.18',
  '2.15.13',
  '2.16.14',
  '2.17.14',
  '2.18.12',
  '2.19.5',
  '2.20.3',
  '2.21.0',
  '2.22.0',
] as const;

/** Where nothing says otherwise. */
export const REFERENCE = '2.20.3';

/**
 * Every difference between the releases that Playhead makes, with the 2.x from which it holds. What a release only
 * adds is accepted under all of them, and is not here.
 */
export const DIFFERENCES = {
  roleEntryVarsStayInRole: {
    since: 15,
    before:
      "The `vars` of a role's entry rank below its `vars/` files and reach the whole play. `private_role_vars` hides no defaults",
    after: 'They beat those files, and stay in the role',
  },
  checksNull: {
    since: 15,
    before: "`null` passes for any option of a role's argument spec",
    after: 'It is checked where the option is required or has a default',
  },
  refusesBlankDelegate: {
    since: 15,
    before: 'A `delegate_to` whose template gives empty text runs the task on the host itself',
    after: 'It fails',
  },
  debianPointRelease: {
    since: 15,
    before: "Debian's `distribution_version` is `12`, unless the host has `python3-distro` 1.8 or later",
    after: 'It is `12.5`, unless the host has an older one',
  },
  skipsMissingVarsFiles: {
    since: 15,
    before: 'A missing file of `vars_files` ends the run',
    after: 'It is left out. Playhead warns of it',
  },
  dropsGetMd5: {
    since: 16,
    before: '`stat` takes `get_md5`',
    after: 'It is refused',
  },
  reordersSets: {
    since: 16,
    before: '`union`, `intersect` and their kin keep the order of their input',
    after: "They give numbers in the order of Python's sets",
  },
  dropsInclude: {
    since: 16,
    before:
      '`include` imports a task file, or includes it where it loops, has a template for a name or is itself included',
    after: 'It is refused',
  },
  retriesWithoutUntil: {
    since: 16,
    before: '`retries` on a task without `until` does nothing',
    after: 'It repeats the task until it succeeds',
  },
  reportsIncludedRoles: {
    since: 17,
    before: '`include_role` has no result, and does not count in the recap',
    after: 'It is reported as `included`',
  },
  rescuesTogether: {
    since: 17,
    before: 'Under `any_errors_fatal`, only the host that failed goes to `rescue`',
    after: 'All hosts do',
  },
  fatalKeepsExitCode: {
    since: 17,
    before: 'A run that `any_errors_fatal` ends has the exit code 2',
    after: 'It has 4 if a host was unreachable',
  },
  uriSkipsPastUntil: {
    since: 17,
    before: '`until` also judges a `uri` task that check mode skips',
    after: 'The task is skipped at once',
  },
  discoversNewestPython: {
    since: 17,
    before: "The facts about Python are those of the system's own",
    after: 'They are those of the newest `python3.N` on `PATH`',
  },
  dropsGatherSettings: {
    since: 18,
    before: '`gather_subset`, `gather_timeout` and `fact_path` are settings too',
    after: 'They are keywords only',
  },
  dropsVarsLists: {
    since: 18,
    before: '`vars` may be a list of mappings',
    after: 'It must be one mapping',
  },
  dropsHexSequences: {
    since: 17,
    before: 'The `sequence` lookup takes numbers such as `0x0f00`',
    after: 'They are refused',
  },
  readsSizesStrictly: {
    since: 18,
    before: '`human_to_bytes` takes the number and word that a text starts with, as in `2 megabytes free`',
    after: 'The text must be a size and nothing else',
  },
  limitsPasswordHashes: {
    since: 19,
    before: '`password_hash` also makes hashes such as `ldap_salted_sha1`',
    after: 'It makes only `md5`, `sha256`, `sha512` and `blowfish`, and the `password` lookup the others',
  },
  checksTemplateHeaders: {
    since: 19,
    before: 'A `#jinja2:` header may have unknown keys, and any value for a switch: `"False"` in quotes is true',
    after: 'Both fail the template',
  },
  sortsJsonKeysAsText: {
    since: 19,
    before: '`to_nice_json` and `sort_keys` put keys that are numbers in the order of their values',
    after: 'They sort all keys as text, so 443 comes before 80',
  },
  firstFoundSkipsFiles: {
    since: 19,
    before: 'Outside a loop, the `first_found` lookup also looks in `files/`',
    after: 'Until 2.21 it does not',
  },
  dropsCollectionsPaths: {
    since: 19,
    before: '`collections_paths` is another name of `collections_path`',
    after: 'It is passed over',
  },
  readsIniInFolders: {
    since: 19,
    before: 'In an inventory folder, files that end in `.ini` are passed over',
    after: 'They are read',
  },
  wrapsCachedFacts: {
    since: 19,
    before: 'The `jsonfile` cache holds plain JSON, in a file named after the host',
    after: 'It holds an envelope, in `s1_HOST`',
  },
  nativeTemplates: {
    since: 19,
    before: 'A template gives text, which becomes a list, dict or boolean if it looks like one',
    after: 'A template that is one expression gives its value, and any other gives text',
  },
  lazyTemplates: {
    since: 19,
    before: 'A variable is rendered whole, and is undefined if a member is. An undefined value fails in most filters',
    after: 'Only what is used is rendered, and an undefined value passes through filters',
  },
  ownManagedText: {
    since: 19,
    before: '`ansible_managed` in a template is always the setting',
    after: 'A variable of that name overrides it',
  },
  booleanConditions: {
    since: 19,
    before: 'A condition may give any value, and is rendered as a template first',
    after: 'A condition must give a boolean',
  },
  controllerErrorsAreFinal: {
    since: 19,
    before: '`failed_when` and `until` also judge a missing source file and a faulty template',
    after: 'These fail the task at once',
  },
  loopsTakeTermsAsGiven: {
    since: 19,
    before: '`with_items` goes through the keys of a dict. To `with_nested` and `with_together`, a text is one item',
    after: 'The dict is one item, and a text is its characters',
  },
  loopsOutliveErrors: {
    since: 19,
    before: "An error in an item's arguments or `when` ends the loop, and the result has no `results`",
    after: 'It fails that item, and the later ones run',
  },
  delegatesBeforeWhen: {
    since: 19,
    before: 'An undefined `delegate_to` is no error in a task that `when` skips',
    after: 'It fails the task',
  },
  resultsHoldExceptions: {
    since: 19,
    before: 'The result of a failure has no `exception`',
    after: 'It has, or `failed_when_suppressed_exception`',
  },
  actionsSkipPastUntil: {
    since: 19,
    before: '`until` also judges a `script` or `unarchive` that `creates` or check mode skips',
    after: 'The task is skipped at once',
  },
  errorsSayChanged: {
    since: 19,
    before: 'The result of a task whose arguments, `when` or loop cannot be rendered has no `changed`',
    after: 'It has',
  },
  loopsSayUnreachable: {
    since: 19,
    before: "Only the items of a loop's result say `unreachable`, where that is ignored",
    after: 'The whole result does too',
  },
  applySplitsHosts: {
    since: 19,
    before: 'Hosts share an include, and so its `run_once` tasks, whatever its `apply` gives for each',
    after: 'Only those for which that is the same do',
  },
  unsafeKeepsTypes: {
    since: 19,
    before: 'A single value with the tag `!unsafe` is text',
    after: 'It is a number, boolean or null where it looks like one, even in quotes',
  },
  hidesLoopNames: {
    since: 19,
    before: 'In a loop, `debug` with `var` also prints `ansible_loop_var` and `ansible_index_var`',
    after: 'It leaves them out',
  },
  nullIsEmptyText: {
    since: 19,
    before: 'From 2.15, a module or a role refuses `null` for text that is required or has a default',
    after: 'It means empty text',
  },
  jobFlagsAreBooleans: {
    since: 19,
    before: "A job's `started` and `finished` are 1 or 0",
    after: 'They are booleans',
  },
  hidesCarriageReturns: {
    since: 20,
    before: 'A `replace` whose `regexp` names `\\r` finds it in CRLF endings',
    after: 'It sees plain endings',
  },
  rpmFactsAreText: {
    since: 20,
    before: '`package_facts` gives the `epoch` of an RPM as a number, or as `null`',
    after: 'It gives text, such as `None`',
  },
  diskUsage: {
    since: 21,
    before: '`stat` returns no `disk_usage_bytes`',
    after: 'It does',
  },
  appendNeedsGroups: {
    since: 21,
    before: '`user` warns of `append` without `groups`',
    after: 'It fails',
  },
  userReturnsAllGroups: {
    since: 21,
    before: '`user` returns the `groups` that it was given',
    after: 'It returns those that the user is in',
  },
  deb822KeepsName: {
    since: 21,
    before: '`deb822_repository` names its files in lower case, with letters, digits and dashes',
    after: 'It keeps case, dots and underscores, unless a file has the older name',
  },
  gitChecksVersion: {
    since: 21,
    before: 'In check mode, `git` takes a `version` that the remote lacks for a change',
    after: 'It fails, unless that could be the id of a commit',
  },
  pipEditsEveryName: {
    since: 21,
    before: '`editable` of `pip` holds only for the first name',
    after: 'It holds for every name',
  },
  gitKeepsLocalCommits: {
    since: 22,
    before: '`git` moves a branch to where the remote has it, past any local commits',
    after: 'It fails where there are local commits, unless `force` is set',
  },
  requiresRoleFiles: {
    since: 21,
    before:
      'A missing `tasks_from` file, or one of its kin, ends the run. It is passed over where the role lacks the whole folder',
    after: 'It always fails `include_role`, as a task',
  },
  leanLoopResults: {
    since: 21,
    before: "A loop's result has `skipped: false`, and its items have `invocation`",
    after: 'They have neither, unless `inject_invocation` asks for that',
  },
  keepsChangedWhenResult: {
    since: 21,
    before: 'A result has `changed_when_result` only where the condition is faulty, and no `break_when_result`',
    after: 'It has each wherever the task has that keyword, and a faulty `break_when` keeps the rest of the result',
  },
  faultyUntilKeepsResult: {
    since: 21,
    before: "A faulty `until` fails the task, and the module's result is lost",
    after: 'The result is kept',
  },
  resultsAlwaysSayFailed: {
    since: 21,
    before: 'The result of a skipped task, or of a loop that went well, has no `failed`',
    after: 'It has `failed: false`, and that of an empty loop has `skip_reason`',
  },
  ignoresWholeLoop: {
    since: 21,
    before: 'A loop goes on to the next task if `ignore_errors` holds for every item that failed',
    after: 'It is enough that it holds for any item that ran. So it is with `ignore_unreachable`',
  },
  labelsOnlyWarn: {
    since: 21,
    before: 'A faulty `loop_control.label` fails the item',
    after: 'It gives a warning',
  },
  decryptsToYaml: {
    since: 21,
    before: '`to_yaml` writes an inline Vault value encrypted, unless `vault_behavior` says otherwise',
    after: 'It writes it decrypted, unless that says otherwise',
  },
  firstFoundFollowsTask: {
    since: 21,
    before: 'Outside a loop, the `first_found` lookup does not heed the task',
    after: "It looks in `templates/`, `vars/` or `files/` by the task's module, as its loop does",
  },
  formatsFractions: {
    since: 21,
    before: 'The `strftime` filter leaves `%f` and `%:z` as they are',
    after: 'It fills them in',
  },
  refusesEmptyDelegate: {
    since: 22,
    before: '`delegate_to: ""` runs the task on the host itself',
    after: 'It fails, like a template that gives no name',
  },
  judgesMissingTemplates: {
    since: 22,
    before: 'From 2.19, `failed_when` does not judge a missing template',
    after: 'It does again',
  },
  vaultValuesStayMarked: {
    since: 19,
    before: '`to_yaml` writes an inline Vault value encrypted only where it is read straight from its variable',
    after: 'It does so also after a reference, `combine` or `set_fact`',
  },
  masksOutput: {
    since: 22,
    before: 'In a terminal, `debug` and `assert` print secrets as they are told to',
    after: 'They print them masked',
  },
} satisfies Record<string, { since: number; before: string; after: string }>;

export type Rule = keyof typeof DIFFERENCES;

/** The ansible-core whose meaning a project has. Ask its `rules`; compare its number nowhere else. */
export interface AnsibleVersion {
  /** Such as `2.20.3`. */
  readonly full: string;
  readonly minor: number;
  readonly revision: number;
  readonly rules: Readonly<Record<Rule, boolean>>;
}

/** Takes `2.17`, `2.17.6` or `2.22.0rc1`. Undefined for what is no version of ansible-core. */
export function ansibleVersion(text: string): AnsibleVersion | undefined {
  const known = RELEASES.find((release) => release.startsWith(`${text}.`) && text.includes('.'));
  const [full, minor, revision] = /^2\.(\d+)\.(\d+)[\w.+]*$/.exec(known ?? text) ?? [];
  if (full === undefined) return undefined;
  const holding = Object.entries(DIFFERENCES).map(([rule, { since }]) => [rule, Number(minor) >= since]);
  const rules = Object.fromEntries(holding) as Record<Rule, boolean>;
  return { full, minor: Number(minor), revision: Number(revision), rules };
}

export function isFollowed({ minor }: AnsibleVersion): boolean {
  return RELEASES.some((release) => release.startsWith(`2.${minor}.`));
}
