import { normalise } from '../template/filters/paths.ts';
import { sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import { MATCHED } from '../values/matched-words.ts';
import { defineModule, done } from './define.ts';
import { fetchUrl } from './download/fetch-url.ts';
import { type ArchiveSource, type Extracted, extract, GZIP, removeScratch, ZIP } from './files/archive.ts';
import { optionsOnDest, stripsFolders } from './files/archive-options.ts';
import { findSource, onController } from './files/content.ts';
import { hostTreeItems } from './files/host-tree.ts';
import { treeBelow } from './files/listing.ts';
import { isReadableFile, type Look, lookAt } from './files/look.ts';
import { pathInfo, type Stat } from './files/stat.ts';
import { type TreeItem, treeWork } from './files/tree.ts';
import { FILE_OPTIONS, refuseFlagsOnTree, type Wanted, wantedAttributes } from './files/wanted.ts';
import { needingAccounts, type Work } from './files/work.ts';
import { ask, holds, NOTHING, outputOf } from './shell/ask.ts';
import { printUrl } from './shell/dialects.ts';
import { onExit, runSteps } from './shell/steps.ts';
import { below, pathWord, temporaryName } from './shell/words.ts';
import { type Args, ControllerFailure, ModuleFailure, NotNative, type Report, type TaskContext } from './types.ts';

const options = {
  src: { type: 'path', required: true },
  dest: { type: 'path', required: true },
  remote_src: { type: 'bool' },
  copy: { type: 'bool' },
  creates: { type: 'path' },
  list_files: { type: 'bool', default: false },
  exclude: { type: 'strings', default: [] },
  include: { type: 'strings', default: [] },
  extra_opts: { type: 'strings', default: [] },
  keep_newer: { type: 'bool', default: false },
  validate_certs: { type: 'bool', default: true },
  decrypt: { type: 'bool', default: true },
  /** Sizes a buffer of Ansible's own, and so has no effect on the result. */
  io_buffer_size: { type: 'int' },
  ...FILE_OPTIONS,
} as const;

type Given = Args<typeof options>;

/**
 * The archive is unpacked into a private folder, and what differs is moved from there into place. So a bad archive
 * changes nothing, no member can reach out of `dest`, and busybox, whose tar cannot compare, works too. Its changes
 * are known only once it has been unpacked, which is itself a write.
 */
export default defineModule({
  options,
  async: false,
  whenMissing: ControllerFailure,
  repeatable: true,
  async decide(args, host, task) {
    if (args.copy !== undefined && args.remote_src !== undefined)
      throw new ControllerFailure('parameters are mutually exclusive: copy|remote_src');
    refuseFlagsOnTree(args);
    const onDest = optionsOnDest(args.extra_opts);
    const from = (args.remote_src ?? args.copy === false) ? lookAt(args.src) : undefined;
    const to = lookAt(args.dest);
    const [created, archive, readable, dest, wanted, realDest, writable, temporary, isRoot] = await ask(
      host,
      args.creates ? lookAt(args.creates) : NOTHING,
      from ?? NOTHING,
      from ? holds(isReadableFile(from)) : NOTHING,
      to,
      wantedAttributes(to, args),
      outputOf(sh`readlink -f ${to.word}`),
      holds(sh`[ -w ${to.word} ]`),
      outputOf(sh`printf '%s\n' "\${TMPDIR:-/tmp}"`),
      holds(sh`[ "$(id -u)" = 0 ]`),
    );
    if (created?.target) return done({ skipped: 'early', data: { msg: `skipped, since ${created.path} exists` } });
    if (dest.target?.kind !== 'directory')
      throw new ControllerFailure(`Cannot unpack into ${dest.path}: there is no such directory`);
    if (args.include.length > 0 && args.exclude.length > 0) {
      throw new ModuleFailure('parameters are mutually exclusive: include|exclude');
    }
    const source = sourceOf(args, host, task, archive, readable);

    const workFor = async (extracted: Extracted): Promise<Work<void>> => {
      const isTar = extracted.handler !== ZIP;
      const kept = (path: string): void => task.warn(`${path} is a file in the archive, and stays a folder in dest.`);
      const work = await treeWork(
        host,
        await itemsOf(host, extracted, realDest, { ...wanted, keepIds: isRoot }, args),
        {
          ...onDest,
          moveSources: true,
          confineTo: realDest,
          keepNewer: args.keep_newer || onDest.keepNewer,
          compareTimes: isTar,
          onFolderKept: isTar ? kept : undefined,
        },
      );
      return needingAccounts(wanted, task, work);
    };
    const report = ({ handler, members }: Extracted, { changes }: Work<void>, top = dest, account?: Plain): Report => ({
      changed: changes.length > 0,
      changes,
      data: {
        handler,
        dest: dest.path,
        src: args.src,
        extract_results: account,
        files: args.list_files ? members : undefined,
        ...pathInfo(top.entry),
      },
    });
    const unpackedIn = (folder: string, use: (extracted: Extracted) => Promise<Report>): Promise<Report> =>
      withScratch(host, task, folder, async (scratch) => use(await extract(host, source, scratch, args)));
    return {
      kind: 'unpredictable',
      predict: () =>
        unpackedIn(temporary, async (extracted) => {
          // Ansible cannot predict what tar will change, and playbooks rely on the skip.
          if (extracted.handler !== ZIP) return { skipped: true, data: { msg: MATCHED.tarUnchecked } };
          const work = await workFor(extracted);
          work.predict();
          return report(extracted, work);
        }),
      // Within the destination, files reach their places without being copied again.
      apply: (tell) =>
        unpackedIn(writable ? realDest : temporary, async (extracted) => {
          const work = await workFor(extracted);
          if (work.changes.length > 0) {
            await tell(work.changes);
            await work.apply();
          }
          const destChanged = work.changes.some(({ subject }) => subject.name === realDest);
          const top = destChanged ? (await ask(host, lookAt(args.dest)))[0] : dest;
          return report(
            extracted,
            work,
            top,
            work.changes.length > 0 ? accountOf(extracted, args, normalise(dest.path)) : undefined,
          );
        }),
    };
  },
});

/** The unpacking, as if it had gone straight into `dest`. */
function accountOf({ handler, program, folder, account }: Extracted, args: Given, dest: string): Plain {
  const { src, include, extra_opts: extra } = args;
  const exclude = args.exclude.map((pattern) => pattern.replace(/\/+$/, ''));
  const led = (first: string, words: string[]): string[] => (words.length > 0 ? [first, ...words] : []);
  const tarOptions = [
    handler === GZIP ? '-z' : [],
    led('--show-transformed-names', extra),
    args.owner ? `--owner=${args.owner}` : [],
    args.group ? `--group=${args.group}` : [],
    args.keep_newer ? '--keep-newer-files' : [],
    exclude.map((pattern) => `--exclude=${pattern}`),
  ].flat();
  const cmd =
    handler === ZIP
      ? [program, '-o', ...extra, src, ...led('-x', args.exclude), ...include, '-d', dest]
      : [program, '--extract', '-C', dest, ...tarOptions, '-f', src, ...include];
  return { cmd, rc: 0, out: account.replaceAll(folder, () => dest), err: '' };
}

function sourceOf(
  args: Given,
  host: Host,
  task: TaskContext,
  onHost: Look | undefined,
  readable = false,
): ArchiveSource {
  if (!onHost) return onController(task, findSource(task, 'files', args.src), args);
  if (readable) return { from: 'path', path: onHost.path };
  if (args.src.includes('://'))
    return { from: 'url', saveTo: (path, scratch) => download(args, host, task, path, scratch) };
  throw new ModuleFailure(`Source '${onHost.path}' ${onHost.target ? 'is not a readable file' : 'does not exist'}`);
}

async function download(
  { src: url, validate_certs }: Given,
  host: Host,
  task: TaskContext,
  path: string,
  scratch: string,
): Promise<void> {
  try {
    await fetchUrl(host, task, { url, validate_certs, timeout: 30 }, path, scratch);
  } catch (error) {
    if (!(error instanceof NotNative)) throw error;
    // Without curl and Python the host may still have wget.
    await runSteps(host, 'download the archive', [
      onExit(removeScratch(scratch)),
      sh`{ ${printUrl(url, validate_certs)}; } >${pathWord(path)}`,
      sh`trap - EXIT`,
    ]);
  }
}

async function withScratch<T>(
  host: Host,
  task: TaskContext,
  folder: string,
  use: (scratch: string) => Promise<T>,
): Promise<T> {
  const scratch = below(folder, temporaryName());
  try {
    return await use(scratch);
  } finally {
    await host
      .run(removeScratch(scratch))
      .catch(() => task.warn(`The temporary folder ${scratch} on ${host.name} may be left over.`));
  }
}

async function itemsOf(
  host: Host,
  { handler, folder, members }: Extracted,
  to: string,
  wanted: Wanted & { keepIds: boolean },
  args: Given,
): Promise<TreeItem[]> {
  const place = lookAt(folder, { literal: true });
  // Files must be read, and moved out of their folders. The modes have been noted by then.
  const closed = ['(', '-type', 'd', '!', '-perm', '-700', '-o', '-type', 'f', '!', '-perm', '-400', ')'];
  const unlock = holds(sh`find ${place.word} ${closed} -exec chmod u+rwx {} +`);
  const [top, tree] = await ask(host, place, treeBelow(place), unlock);
  const entries = new Map<string, Stat>([
    ...(top.entry && members.includes('./') ? [['', top.entry] as const] : []),
    ...tree,
  ]);
  const items = await hostTreeItems(host, folder, to, entries, (stat) => ({
    ...wanted,
    uid: wanted.uid ?? (wanted.keepIds ? stat.uid : undefined),
    gid: wanted.gid ?? (wanted.keepIds ? stat.gid : undefined),
    mode: (_current, isDirectory, umask) => {
      const mode = modeOnceOwned(stat, wanted);
      return wanted.mode?.(mode, isDirectory, umask) ?? mode;
    },
  }));
  const [names, listed] = [[...entries.keys()], listedFolders(members)];
  const nothing = { umask: wanted.umask };
  // Ansible gives the task's attributes to each member and to the first part of its path, which may be `.` or stripped.
  const dotted = !stripsFolders(args.extra_opts) && members.some((member) => member.startsWith('./'));
  const reachesDest = members.includes('') || (dotted && !entries.has(''));
  const ifKept = handler === ZIP && args.keep_newer ? undefined : wanted;
  const settled = items.map((item, index): TreeItem => {
    const name = names[index] ?? '';
    if (item.kind === 'directory' && !listed.has(name)) {
      return dotted || name.includes('/') ? { ...item, wanted: nothing } : { ...item, ifExisting: wanted };
    }
    if (item.kind === 'directory' && args.extra_opts.includes('--no-overwrite-dir'))
      return { ...item, ifExisting: wanted };
    // A symbolic mode starts from the one that an unchanged path has.
    return { ...item, ifKept, ifExisting: { ...item.wanted, mode: wanted.mode ?? item.wanted.mode } };
  });
  return reachesDest ? [{ kind: 'directory', path: to, wanted }, ...settled] : settled;
}

/** A program that gets another owner or group than it came with no longer runs as either. */
function modeOnceOwned({ kind, mode, uid, gid }: Stat, wanted: Wanted): number {
  if (kind !== 'file' || ((wanted.uid ?? uid) === uid && (wanted.gid ?? gid) === gid)) return mode;
  return mode & ~(mode & 0o010 ? 0o6000 : 0o4000);
}

/** The folders that are members themselves, under every name that `--strip-components` could give them. */
function listedFolders(members: string[]): Set<string> {
  const folders = members.filter((member) => member.endsWith('/')).map((member) => member.split('/').slice(0, -1));
  return new Set(['', ...folders.flatMap((parts) => parts.map((_part, index) => parts.slice(index).join('/')))]);
}
