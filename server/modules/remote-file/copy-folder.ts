import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Host } from '../../transport/types.ts';
import { ModuleFailure, type ModuleResult, NotNative, type TaskContext } from '../types.ts';
import { refuseFlagsOnTree, type Wanted, wantedAttributes } from './attributes.ts';
import { onController } from './content.ts';
import { type DeliveryArgs, folderAttributes } from './deliver.ts';
import { checksumsOf, linksOf, treeBelow } from './listing.ts';
import { ask, lookAt, missingFolders } from './probe.ts';
import { below } from './script.ts';
import type { Stat } from './stat.ts';
import { syncTree, type TreeItem, throughLinks } from './tree.ts';

type FolderArgs = DeliveryArgs & { src: string; local_follow?: boolean; decrypt?: boolean };

interface Destination {
  dest: string;
  /** Where the source's entries go: `dest` itself if `src` ends with a slash, else a folder in it. */
  root: string;
  wanted: Wanted;
  /** The folders above `root` that are missing. */
  items: TreeItem[];
}

async function findDestination(host: Host, task: TaskContext, args: FolderArgs): Promise<Destination> {
  refuseFlagsOnTree(args);
  if (args.checksum) throw new ModuleFailure('checksum applies to a single file, and src is a directory');
  const mode = args.mode === 'preserve' ? undefined : args.mode;
  const [look, wanted] = await ask(host, lookAt(args.dest), wantedAttributes({ ...args, mode }, task));
  const dest = look.path.replace(/(?<=.)\/+$/, '');
  const root = args.src.endsWith('/') ? dest : below(dest, basename(args.src));
  const above = missingFolders(look).filter((path) => path !== root);
  const items = above.map((path): TreeItem => ({ kind: 'directory', path, wanted: folderAttributes(wanted, args) }));
  return { dest, root, wanted, items };
}

async function finish(host: Host, task: TaskContext, items: TreeItem[], args: FolderArgs): Promise<ModuleResult> {
  const { force, validate, backup, unsafe_writes: unsafeWrites } = args;
  return syncTree(host, task, args.follow ? await throughLinks(host, items) : items, {
    force,
    validate,
    backup,
    unsafeWrites,
  });
}

/** Copies a folder of the controller. As in Ansible, an existing folder that gets files keeps its attributes. */
export async function copyFolder(
  host: Host,
  task: TaskContext,
  source: string,
  args: FolderArgs,
): Promise<ModuleResult> {
  const { dest, root, wanted, items } = await findDestination(host, task, args);
  const folder = folderAttributes(wanted, args);
  let files = 0;
  const visit = (from: string, to: string, ancestors: readonly string[]): void => {
    const [names, filesBefore] = [readdirSync(from).sort(), files];
    const item: TreeItem = { kind: 'directory', path: to, wanted: folder };
    items.push(item);
    for (const name of names) {
      const [child, path] = [join(from, name), below(to, name)];
      const own = lstatSync(child);
      const follows = own.isSymbolicLink() && args.local_follow !== false;
      const stats = (follows && statSync(child, { throwIfNoEntry: false })) || own;
      const real = stats.isDirectory() ? realpathSync(child) : undefined;
      // A link that leads nowhere, or back up, stays a link.
      if (stats.isSymbolicLink() || (real && ancestors.includes(real))) {
        items.push({ kind: 'link', path, target: readlinkSync(child), wanted });
      } else if (real) visit(child, path, [...ancestors, real]);
      else {
        files++;
        const content = onController(child, stats, task, args.decrypt ?? true);
        const mode = args.mode === 'preserve' ? (): number => stats.mode & 0o7777 : wanted.mode;
        items.push({ kind: 'file', path, content, source: child, wanted: { ...wanted, mode } });
      }
    }
    if (to === dest || files > filesBefore) item.ifExisting = { umask: wanted.umask };
  };
  visit(source, root, [realpathSync(source)]);
  return {
    ...(await finish(host, task, items, args)),
    data: { dest: below(dest, '/').replace(/\/+$/, '/'), src: source },
  };
}

/**
 * Copies a folder within the host. Everything gets `owner` and `group`, and takes its mode from the source. As in
 * Ansible, `mode` is only for the top folder.
 */
export async function copyHostFolder(
  host: Host,
  task: TaskContext,
  top: Stat,
  args: FolderArgs,
): Promise<ModuleResult> {
  const { dest, root, wanted, items } = await findDestination(host, task, args);
  const [, tree] = await ask(host, lookAt(args.src, { literal: true }), treeBelow({ follow: args.local_follow }));
  const { uid, gid, umask } = wanted;
  const owned = { uid, gid, umask };
  const entries = await hostTreeItems(host, args.src, root, new Map([['', top], ...tree]), (stat) => {
    const given =
      (stat === top && wanted.mode) || (stat.kind === 'directory' ? folderAttributes(wanted, args).mode : undefined);
    return { ...owned, mode: (_current, isDirectory) => given?.(stat.mode, isDirectory, umask) ?? stat.mode };
  });
  const all = [...items, ...entries.map((item) => ({ ...item, ifExisting: item.path === root ? wanted : owned }))];
  return { ...(await finish(host, task, all, args)), data: { dest, src: args.src, checksum: null, md5sum: null } };
}

/** The items that make `to` like the listed entries of `from`, a folder on the same host. */
export async function hostTreeItems(
  host: Host,
  from: string,
  to: string,
  tree: ReadonlyMap<string, Stat>,
  attributesOf: (stat: Stat) => Wanted,
): Promise<TreeItem[]> {
  const ofKind = (kind: Stat['kind']): string[] =>
    [...tree].flatMap(([name, stat]) => (stat.kind === kind ? below(from, name) : []));
  const [sums, links] = await ask(host, checksumsOf(ofKind('file'), 'sha1'), linksOf(ofKind('link')));
  return [...tree].map(([name, stat]): TreeItem => {
    const [source, path, wanted] = [below(from, name), below(to, name), attributesOf(stat)];
    if (stat.kind === 'directory') return { kind: 'directory', path, wanted };
    const [target, sha1] = [links.get(source)?.text, sums.get(source)];
    if (target !== undefined) return { kind: 'link', path, wanted, target };
    if (stat.kind !== 'file') throw new NotNative(`placing the special file ${name} is not native`);
    if (sha1 === undefined) throw new ModuleFailure(`Cannot read ${source}`);
    const content = { from: 'host', path: source, size: stat.size, sha1 } as const;
    return { kind: 'file', path, wanted, content, mtime: stat.mtime.seconds };
  });
}
