import { normalize } from 'node:path/posix';
import type { Diff } from '../../shared/events.ts';
import { lines, quote, type Script, type Step, sh } from '../transport/sh.ts';
import type { Plain } from '../values/convert.ts';
import type { Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { refuseTogether } from './arguments/check.ts';
import type { Change } from './changes.ts';
import { defineModule, done } from './define.ts';
import { lookAt } from './files/look.ts';
import { Repository, type Target } from './git/repository.ts';
import { MATCHED } from '../values/matched-words.ts';
import { ask, expanded, holds, NOTHING } from './shell/ask.ts';
import { changeOf, decided } from './system/decided.ts';
import { isExpanded } from './system/expansion.ts';
import { flag } from './system/tools.ts';
import { type Args, type Decision, ModuleFailure, type Report, type TaskContext } from './types.ts';

const OPTIONS = {
  repo: { type: 'str', required: true, aliases: ['name'] },
  dest: { type: 'path' },
  version: { type: 'str', default: 'HEAD' },
  remote: { type: 'str', default: 'origin' },
  refspec: { type: 'str' },
  reference: { type: 'str' },
  depth: { type: 'int' },
  single_branch: { type: 'bool', default: false },
  clone: { type: 'bool', default: true },
  update: { type: 'bool', default: true },
  force: { type: 'bool', default: false },
  recursive: { type: 'bool', default: true },
  accept_hostkey: { type: 'bool', default: false },
  accept_newhostkey: { type: 'bool', default: false },
  key_file: { type: 'path' },
  ssh_opts: { type: 'str' },
  executable: { type: 'path', default: 'git' },
  umask: { type: 'raw' },
} as const;

type GitArgs = Args<typeof OPTIONS>;

const COMMIT_ID = /^[\da-f]{4,}$/;

export default defineModule({
  options: OPTIONS,
  bridgedOptions: [
    'archive',
    'archive_prefix',
    'bare',
    'gpg_allowlist',
    'gpg_whitelist',
    'separate_git_dir',
    'track_submodules',
    'verify_commit',
  ],
  repeatable: true,
  oneDiff: true,
  async decide(args, host, task) {
    if (args.accept_hostkey && args.accept_newhostkey) refuseTogether(args, 'accept_hostkey', 'accept_newhostkey');
    for (const name of ['version', 'remote', 'refspec'] as const) {
      if (args[name]?.startsWith('-')) throw new ModuleFailure(`"${name}" cannot start with a dash`);
    }
    if (args.dest === undefined && args.clone) throw new ModuleFailure('git needs "dest", unless "clone" is false.');
    const place = lookAt(args.dest ?? '');
    const given = credentialsIn(args.repo);
    if (given.password) task.secret(given.password);
    const [look, cloned, keyFile, repo = args.repo, reference = args.reference] = await ask(
      host,
      place,
      // Git would take an empty `.git` for a part of the repository around it.
      holds(sh`[ -n ${place.word} ] && { [ -f ${place.word}/.git ] || [ -e ${place.word}/.git/config ]; }`),
      expanded(args.key_file ?? ''),
      isExpanded(args.repo) ? expanded(args.repo) : NOTHING,
      args.reference && isExpanded(args.reference) ? expanded(args.reference) : NOTHING,
    );
    // A token may come from the host's environment, and over HTTP may stand in the place of the user.
    const { user, password } = credentialsIn(repo);
    if (password) task.secret(password);
    else if (user && user !== given.user && /^https?:/.test(repo)) task.secret(user);
    const repository = new Repository(host, args.executable || 'git', prelude(args, keyFile), look.path);
    // Git takes no depth for a plain path.
    const url = repo.startsWith('/') ? `file://${repo}` : repo;
    if (cloned) return update(repository, url, args, task);

    const target = await repository.findOnRemote(url, args.version, { cloned });
    const foreseen = (): Report => ({ changed: true, data: { before: null, after: foresee(target, undefined, task) } });
    if (!args.clone) return done(foreseen());
    return decided(changesOf(repository, null, target.commit ?? target.name, false), {
      predict: () => ({ ...foreseen(), furtherDiffs: () => diffsOf(repository, null, target.commit ?? target.name) }),
      async apply() {
        await clone(repository, url, target, { ...args, reference });
        return finish(repository, { before: null, ...(await checkOut(repository, target, args)) }, true, false);
      },
    });
  },
});

function credentialsIn(address: string): { user?: string; password?: string } {
  return /^\w+:\/\/(?<user>[^/:@]*)(?::(?<password>[^/@]+))?@/.exec(address)?.groups ?? {};
}

function prelude(args: GitArgs, keyFile: string): Script {
  const ssh = [
    args.ssh_opts,
    args.accept_hostkey && '-o StrictHostKeyChecking=no',
    args.accept_newhostkey && '-o StrictHostKeyChecking=accept-new',
    keyFile && `-i ${quote(keyFile)} -o IdentitiesOnly=yes`,
    '-o BatchMode=yes',
  ].filter(Boolean);
  const command = sh`"\${GIT_SSH_COMMAND:-\${GIT_SSH:-ssh}} "${ssh.join(' ')}`;
  return lines(sh`export LC_ALL=C GIT_TERMINAL_PROMPT=0 GIT_SSH_COMMAND=${command}`, umaskCommand(args.umask));
}

function umaskCommand(umask: Value | undefined): Step {
  if (umask === undefined) return undefined;
  const octal = typeof umask === 'number' ? umask.toString(8) : str(umask);
  if (/^[0-7]{1,4}$/.test(octal)) return sh`umask ${octal}`;
  throw new ModuleFailure(`umask must be an octal number, not "${octal}"`);
}

/** A shallow history could lack a commit that is given by its id. */
function depthFlags({ depth, refspec }: GitArgs, { kind }: Target): string[] {
  return depth && (kind !== 'commit' || refspec) ? ['--depth', String(depth)] : [];
}

async function clone(repository: Repository, url: string, target: Target, args: GitArgs): Promise<void> {
  const narrow = [...depthFlags(args, target), ...(args.single_branch ? ['--single-branch'] : [])];
  const branch = narrow.length > 0 && target.kind !== 'commit' ? ['--branch', target.name] : [];
  const reference = args.reference ? ['--reference', args.reference] : [];
  await repository.runAnywhere('clone', [
    'clone',
    '--origin',
    args.remote,
    ...narrow,
    ...branch,
    ...reference,
    '--',
    url,
    repository.path,
  ]);
  if (args.refspec) await repository.run('fetch', 'fetch', ...depthFlags(args, target), args.remote, args.refspec);
}

async function update(repository: Repository, url: string, args: GitArgs, task: TaskContext): Promise<Decision> {
  const { remote, force } = args;
  const { commit: before, branch } = await repository.head();
  if (!args.update) return done({ data: { before, after: before } });
  const modified = (await repository.run('read the status', 'status', '--porcelain', '--untracked-files=no')) !== '';
  const edited = `${MATCHED.localEdits}: ${repository.path}`;
  if (modified && !force) throw new ModuleFailure(`${edited} (force=no).`, { before });
  const plain = (address: string | undefined): string | undefined => address && normalize(`${address}/`);
  const moved = plain(await repository.ask('remote', 'get-url', remote)) !== plain(url);
  // Without a version, a checkout stays on its branch.
  const staying = args.version === 'HEAD' ? branch : undefined;
  const target = await repository.findOnRemote(url, staying ?? args.version, { cloned: true });
  if (staying && target.kind !== 'branch') {
    throw new ModuleFailure(
      `${repository.path} is on the branch ${staying}, which the remote lacks. Name a "version".`,
      { before },
    );
  }
  const data = { before, remote_url_changed: moved, msg: modified ? edited : undefined };
  const known = target.commit ?? (/^[\da-f]{40}$/.test(target.name) ? target.name : undefined);
  return decided(known === undefined ? undefined : changesOf(repository, before, known, modified), {
    async predict() {
      // What a name such as `origin/main` stands for is known only after a fetch.
      const local = !known && COMMIT_ID.test(target.name) ? await repository.commitOf(target.name) : undefined;
      const after = foresee(target, known ?? local, task);
      const furtherDiffs = (): Promise<Diff[]> => diffsOf(repository, before, after);
      return { changed: modified || moved || after !== before, data: { ...data, after }, furtherDiffs };
    },
    async apply() {
      if (!force && task.settings.ansible.rules.gitKeepsLocalCommits)
        await refuseLocalCommits(repository, target, remote);
      if (modified) await repository.run('reset', 'reset', '--hard', 'HEAD');
      if (moved) await repository.run('set the address of the remote', 'remote', 'set-url', '--', remote, url);
      await fetch(repository, target, args);
      // As in Ansible, the way to a new branch is barred by untracked files that it would overwrite.
      const careful =
        !force &&
        target.kind === 'branch' &&
        target.name !== branch &&
        !(await repository.commitOf(`refs/heads/${target.name}`));
      const reached = await checkOut(repository, target, args, { careful });
      const changed = modified || moved || reached.after !== before || reached.submodules_changed === true;
      return finish(repository, { ...data, ...reached }, changed, modified);
    },
  });
}

/** The commit that a check run names. */
function foresee({ commit, name }: Target, local: string | undefined, task: TaskContext): string {
  const found = commit ?? local;
  if (found !== undefined) return found;
  if (COMMIT_ID.test(name) || name === 'HEAD' || !task.settings.ansible.rules.gitChecksVersion) return name;
  throw new ModuleFailure(`The remote has no branch or tag "${name}".`);
}

function changesOf({ path }: Repository, before: string | null, after: string | null, modified: boolean): Change[] {
  if (before === after && !modified) return [];
  const old = before === null ? undefined : { state: 'directory', commit: before, modified };
  return [changeOf('path', path, old, { state: 'directory', commit: after, modified: false })];
}

/** It looks before the fetch, so that a branch which was rewritten on the remote does not count. */
async function refuseLocalCommits(
  repository: Repository,
  { kind, name, commit }: Target,
  remote: string,
): Promise<void> {
  if (kind !== 'branch') return;
  const own = await repository.ask('rev-list', '-1', `refs/remotes/${remote}/${name}..refs/heads/${name}`, '--');
  if (!own || own === commit) return;
  throw new ModuleFailure(
    `The branch ${name} in ${repository.path} has local commits. Push them, or set "force" to drop them.`,
  );
}

async function fetch(repository: Repository, target: Target, args: GitArgs): Promise<void> {
  const { remote, refspec } = args;
  const depth = depthFlags(args, target);
  const branches = (name: string): string => `+refs/heads/${name}:refs/remotes/${remote}/${name}`;
  const only = target.kind === 'branch' ? branches(target.name) : `+refs/tags/${target.name}:refs/tags/${target.name}`;
  const narrow = depth.length > 0 || args.single_branch;
  const own = target.kind === 'commit' ? flag(depth.length === 0, branches('*')) : [narrow ? only : branches('*')];
  await repository.run(
    'download remote objects and refs',
    'fetch',
    ...depth,
    ...flag(args.force, '--force'),
    ...flag(depth.length === 0, '--tags'),
    remote,
    // `FETCH_HEAD` is what comes first.
    ...(refspec ? [refspec] : []),
    ...own,
  );
}

/** `after` is the commit that is checked out. */
async function checkOut(
  repository: Repository,
  { kind, name }: Target,
  args: GitArgs,
  { careful = false } = {},
): Promise<{ after: string | null; submodules_changed?: true }> {
  const where =
    kind === 'branch'
      ? ['-B', name, `refs/remotes/${args.remote}/${name}`]
      : [kind === 'tag' ? `refs/tags/${name}` : name];
  await repository.run(`checkout ${name}`, 'checkout', ...flag(!careful, '--force'), ...where, '--');
  const declared = args.recursive && (await repository.ask('config', '--file', '.gitmodules', '--list')) !== undefined;
  // As in Ansible, `force` leaves the edits within submodules while each of them is at its commit.
  const behind = declared && /^[^ ]/m.test(await repository.run('list submodules', 'submodule', 'status'));
  if (behind) {
    await repository.run('sync submodules', 'submodule', 'sync', '--recursive');
    await repository.run(
      'update submodules',
      'submodule',
      'update',
      '--init',
      '--recursive',
      ...(args.force ? ['--force'] : []),
    );
  }
  return { after: (await repository.commitOf('HEAD')) ?? null, submodules_changed: behind || undefined };
}

function finish(
  repository: Repository,
  data: { before: string | null; after: string | null } & Record<string, Plain>,
  changed: boolean,
  modified: boolean,
): Report {
  const { before, after } = data;
  return {
    changed,
    data,
    changes: changesOf(repository, before, after, modified),
    furtherDiffs: () => diffsOf(repository, before, after),
  };
}

/** Check mode fetches nothing, so it may lack the commit to compare with. */
async function diffsOf(repository: Repository, before: string | null, after: string | null): Promise<Diff[]> {
  if (before === after) return [];
  if (!before || !after) return [{ prepared: `>> Newly checked out ${after}` }];
  const text = await repository.ask('diff', before, after, '--');
  return [{ prepared: text === undefined ? `>> From ${before} to ${after}` : text && `${text}\n` }];
}
