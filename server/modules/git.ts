import { quote } from '../transport/sh.ts';
import type { Plain } from '../values/convert.ts';
import type { Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { defineModule } from './define.ts';
import { Repository, type Target } from './git/repository.ts';
import { ask, expanded, holds, lookAt } from './remote-file/probe.ts';
import { type Args, ModuleFailure, type ModuleResult, type TaskContext } from './types.ts';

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
  checkMode: true,
  async run(args, host, task) {
    for (const name of ['version', 'remote', 'refspec'] as const) {
      if (args[name]?.startsWith('-')) throw new ModuleFailure(`"${name}" cannot start with a dash`);
    }
    if (args.dest === undefined && args.clone)
      throw new ModuleFailure('the destination directory must be specified unless clone=no');
    const password = /^\w+:\/\/[^/:@]*:([^/@]+)@/.exec(args.repo)?.[1];
    if (password) task.secret(password);
    const [look, cloned, keyFile] = await ask(
      host,
      lookAt(args.dest ?? ''),
      holds('[ -n "$_s" ] && [ -e "$_p/.git" ]'),
      expanded(args.key_file ?? ''),
    );
    const repository = new Repository(host, args.executable, prelude(args, keyFile), look.path);
    // Git takes no depth for a plain path.
    const url = args.repo.startsWith('/') ? `file://${args.repo}` : args.repo;
    if (cloned) return update(repository, url, args, task);

    const target = await repository.findOnRemote(url, args.version);
    if (task.check || !args.clone)
      return { changed: true, data: { before: null, after: target.commit ?? target.name } };
    await clone(repository, url, target, args);
    return finish(repository, { before: null, after: await checkOut(repository, target, args) }, true, task);
  },
});

function prelude(args: GitArgs, keyFile: string): string {
  const ssh = [
    args.ssh_opts,
    args.accept_hostkey && '-o StrictHostKeyChecking=no',
    args.accept_newhostkey && '-o StrictHostKeyChecking=accept-new',
    keyFile && `-i ${quote(keyFile)} -o IdentitiesOnly=yes`,
    '-o BatchMode=yes',
  ].filter(Boolean);
  const command = `"\${GIT_SSH_COMMAND:-\${GIT_SSH:-ssh}} "${quote(ssh.join(' '))}`;
  return `export LC_ALL=C GIT_TERMINAL_PROMPT=0 GIT_SSH_COMMAND=${command}\n${umaskCommand(args.umask)}`;
}

function umaskCommand(umask: Value | undefined): string {
  if (umask === undefined) return '';
  const octal = typeof umask === 'number' ? umask.toString(8) : str(umask);
  if (/^[0-7]{1,4}$/.test(octal)) return `umask ${octal}`;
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

async function update(repository: Repository, url: string, args: GitArgs, task: TaskContext): Promise<ModuleResult> {
  const { remote, force } = args;
  const before = (await repository.commitOf('HEAD')) ?? null;
  if (!args.update) return { data: { before, after: before } };
  const modified = (await repository.run('read the status', 'status', '--porcelain', '--untracked-files=no')) !== '';
  if (modified && !force) {
    throw new ModuleFailure(`Local modifications exist in the destination: ${repository.path} (force=no).`, { before });
  }
  const bare = (address: string | undefined): string | undefined => address?.replace(/^file:\/\/|(\.git)?\/?$/g, '');
  const moved = bare(await repository.ask('remote', 'get-url', remote)) !== bare(url);
  const target = await repository.findOnRemote(url, args.version);
  const data = {
    before,
    remote_url_changed: moved,
    msg: modified ? 'Local modifications exist in the destination' : undefined,
  };
  if (task.check) {
    const after = target.commit ?? (await repository.commitOf(target.name)) ?? target.name;
    return { changed: modified || moved || after !== before, data: { ...data, after } };
  }

  if (modified) await repository.run('reset', 'reset', '--hard', 'HEAD');
  if (moved) await repository.run('set the address of the remote', 'config', `remote.${remote}.url`, url);
  await fetch(repository, target, args);
  const submodules = (): Promise<string | undefined> => repository.ask('submodule', 'status', '--recursive');
  const submodulesBefore = await submodules();
  const after = await checkOut(repository, target, args);
  const changed = modified || moved || after !== before || (await submodules()) !== submodulesBefore;
  return finish(repository, { ...data, after }, changed, task);
}

async function fetch(repository: Repository, target: Target, args: GitArgs): Promise<void> {
  const { remote, refspec } = args;
  const depth = depthFlags(args, target);
  const branches = (name: string): string => `+refs/heads/${name}:refs/remotes/${remote}/${name}`;
  const only = target.kind === 'branch' ? branches(target.name) : `+refs/tags/${target.name}:refs/tags/${target.name}`;
  const narrow = (depth.length > 0 || args.single_branch) && target.kind !== 'commit';
  const wanted = narrow ? [remote, only] : ['--tags', remote, branches('*')];
  await repository.run(
    'download remote objects and refs',
    'fetch',
    ...depth,
    ...(args.force ? ['--force'] : []),
    ...wanted,
    ...(refspec ? [refspec] : []),
  );
}

/** Gives the commit that is checked out. */
async function checkOut(repository: Repository, { kind, name }: Target, args: GitArgs): Promise<string | null> {
  const where =
    kind === 'branch'
      ? ['-B', name, `refs/remotes/${args.remote}/${name}`]
      : [kind === 'tag' ? `refs/tags/${name}` : name];
  await repository.run(`checkout ${name}`, 'checkout', '--force', ...where, '--');
  if (args.recursive) {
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
  return (await repository.commitOf('HEAD')) ?? null;
}

async function finish(
  repository: Repository,
  data: { before: string | null; after: string | null } & Record<string, Plain>,
  changed: boolean,
  task: TaskContext,
): Promise<ModuleResult> {
  const { before, after } = data;
  if (!task.diff || before === after) return { changed, data };
  const prepared = before && after ? await repository.ask('diff', before, after) : undefined;
  return { changed, data, diff: [{ prepared: prepared ?? `>> Newly checked out ${after}` }] };
}
