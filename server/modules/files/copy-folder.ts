import { basename, dirname, join } from 'node:path';
import type { ProjectFiles } from '../../project/files.ts';
import type { Host } from '../../transport/types.ts';
import { done } from '../define.ts';
import { ask, expanded, NOTHING } from '../shell/ask.ts';
import { below } from '../shell/words.ts';
import { type Decision, ModuleFailure, type TaskContext } from '../types.ts';
import { fresh, wantedMode } from './attributes.ts';
import { onController } from './content.ts';
import { type Delivered, type DeliveryArgs, deliver, folderAttributes } from './deliver.ts';
import { hostTreeItems } from './host-tree.ts';
import { linksOf, treeBelow } from './listing.ts';
import { type Look, lookAt, missingFolders } from './look.ts';
import { pathInfo, type Stat } from './stat.ts';
import { survey } from './survey.ts';
import { type TreeItem, treeWork } from './tree.ts';
import { refuseFlagsOnTree, type Wanted, wantedAttributes } from './wanted.ts';
import { decisionOn, needingAccounts, type Work } from './work.ts';

type FolderArgs = DeliveryArgs & { src: string; local_follow?: boolean; decrypt?: boolean };

interface Destination {
  dest: string;
  /** Where the source's entries go: `dest` itself if `src` ends with a slash, else a folder in it. */
  root: string;
  /** At `dest`, or at `root` if it was asked for and `dest` is a folder. */
  look: Look;
  wanted: Wanted;
  /** The folders above `root` that are missing. */
  items: TreeItem[];
}

/** An entry of a folder on the controller, by its path from there. */
type SourceEntry = { name: string } & (
  | { kind: 'directory'; hasFiles: boolean }
  | { kind: 'link'; target: string }
  | { kind: 'file'; mode: number }
);

/** Copies a folder of the controller. As in Ansible, an existing folder that gets files keeps its attributes. */
export async function copyFolder(host: Host, task: TaskContext, source: string, given: FolderArgs): Promise<Decision> {
  const entries = entriesBelow(task.files, source, given.local_follow !== false);
  // `follow` counts only for a folder without folders.
  const args = { ...given, follow: given.follow && entries.slice(1).every(({ kind }) => kind !== 'directory') };
  const data = (dest: string): Record<string, string> => ({ dest: dest.replace(/\/*$/, '/'), src: source });
  if (entries.length === 1) return done({ data: data(args.dest) });
  const [only, ...others] = entries.filter((entry) => entry.kind !== 'directory' || !entry.hasFiles);
  // Ansible then gives the result of that one file.
  if (only?.kind === 'file' && others.length === 0) {
    const path = join(source, only.name);
    const dest = below(below(args.dest, topName(args)), only.name).replace(/[^/]+$/, '');
    const file = { content: onController(task, path, args), path, mode: only.mode };
    return decisionOn(await deliver(host, task, file, { ...args, dest }), (report) => report);
  }
  const { dest, root, look, wanted, items } = await findDestination(host, args);
  const folder = folderAttributes(wanted, args);
  const filled = args.force === false ? await foldersLackingFiles(host, root, entries) : undefined;
  for (const entry of entries) {
    const [from, path] = [join(source, entry.name), below(root, entry.name)];
    if (entry.kind === 'link') items.push({ kind: 'link', path, target: entry.target, wanted });
    else if (entry.kind === 'directory') {
      const getsFiles = filled && entry.name !== '' ? filled.has(entry.name) : entry.hasFiles;
      const ifExisting = path === dest || getsFiles ? { umask: wanted.umask } : undefined;
      items.push({ kind: 'directory', path, wanted: folder, ifExisting });
    } else {
      const mode = args.mode === 'preserve' ? (): number => entry.mode : wanted.mode;
      items.push({
        kind: 'file',
        path,
        content: onController(task, from, args),
        source: from,
        wanted: { ...wanted, mode },
      });
    }
  }
  const inherited = look.ancestor?.setgid ?? ((look.target?.mode ?? 0) & 0o2000) !== 0;
  const dropsSetgid = inherited && (wantedMode(fresh('directory', folder, true), folder) & 0o2000) === 0;
  return decisionOn(needingAccounts(wanted, task, await workFor(host, items, args, dropsSetgid)), () => ({
    data: data(dest),
  }));
}

/** Without `force`, only these get files. */
async function foldersLackingFiles(host: Host, root: string, entries: readonly SourceEntry[]): Promise<Set<string>> {
  const files = entries.flatMap(({ kind, name }) => (kind === 'file' ? [{ name, path: below(root, name) }] : []));
  const { stats } = await survey(
    host,
    files.map(({ path }) => ({ path, kind: 'any' })),
  );
  const parents = (name: string): string[] => name.split('/').map((_part, at, parts) => parts.slice(0, at).join('/'));
  return new Set(files.flatMap(({ name, path }) => (stats.has(path) ? [] : parents(name))));
}

/**
 * Copies a folder within the host. Everything gets `owner` and `group`, and takes its mode from the source. As in
 * Ansible, `mode` is only for the top folder, which is `dest` if that has to be made.
 */
export async function copyHostFolder(host: Host, task: TaskContext, top: Stat, args: FolderArgs): Promise<Decision> {
  const { root, look, wanted, items } = await findDestination(host, args, topName(args));
  const dest = look.target?.kind === 'directory' && !topName(args) ? look.path.replace(/\/*$/, '/') : look.path;
  const data = (stat: Stat | undefined): Delivered['data'] => ({ dest, src: args.src, ...pathInfo(stat) });
  if (look.target && args.force === false) return done({ data: { ...data(look.target), msg: 'file already exists' } });
  const named = withoutEndSlash(look.path);
  const source = lookAt(args.src, { literal: true });
  const [, tree] = await ask(host, source, treeBelow(source, { follow: args.local_follow }));
  const { uid, gid, umask } = wanted;
  const owned = { uid, gid, umask };
  const entries = await hostTreeItems(host, args.src, root, new Map([['', top], ...tree]), (stat) => {
    const given =
      (stat === top && named === root && wanted.mode) ||
      (stat.kind === 'directory' ? folderAttributes(wanted, args).mode : undefined);
    return { ...owned, mode: (_current, isDirectory) => given?.(stat.mode, isDirectory, umask) ?? stat.mode };
  });
  const above = items.map((item) => (item.path === named && wanted.mode ? { ...item, wanted } : item));
  const all = [...above, ...entries.map((item) => ({ ...item, ifExisting: item.path === root ? wanted : owned }))];
  const work = needingAccounts(wanted, task, await workFor(host, all, args));
  const described: Work<Stat | undefined> = {
    ...work,
    predict() {
      work.predict();
      return look.target;
    },
    async apply() {
      await work.apply();
      return (await ask(host, lookAt(look.path, { literal: true })))[0].target;
    },
  };
  return decisionOn(described, (stat) => ({ data: { ...data(stat), checksum: null, md5sum: null } }));
}

const withoutEndSlash = (path: string): string => path.replace(/(?<=.)\/+$/, '');

function topName({ src }: FolderArgs): string {
  return src.endsWith('/') ? '' : basename(src);
}

async function findDestination(host: Host, args: FolderArgs, inside?: string): Promise<Destination> {
  refuseFlagsOnTree(args);
  if (args.checksum) throw new ModuleFailure('checksum applies to a single file, and src is a directory');
  const [place, given] = [lookAt(args.dest, { inside: inside || undefined }), expanded(args.dest)];
  const [look, wanted, path] = await ask(
    host,
    place,
    wantedAttributes(place, { ...args, mode: args.mode === 'preserve' ? undefined : args.mode }),
    inside ? given : NOTHING,
  );
  const dest = withoutEndSlash(path ?? look.path);
  const root = below(dest, topName(args));
  const above = missingFolders(look).filter((folder) => folder !== root);
  const items = above.map(
    (folder): TreeItem => ({ kind: 'directory', path: folder, wanted: folderAttributes(wanted, args) }),
  );
  return { dest, root, look, wanted, items };
}

async function workFor(host: Host, items: TreeItem[], args: FolderArgs, dropsSetgid = false): Promise<Work<void>> {
  const { force, validate, backup, unsafe_writes: unsafeWrites } = args;
  return treeWork(host, args.follow ? await throughLinks(host, items) : items, {
    force,
    validate,
    backup,
    unsafeWrites,
    dropsSetgid,
  });
}

/** Files go to what the links in their places lead to. */
async function throughLinks(host: Host, items: readonly TreeItem[]): Promise<TreeItem[]> {
  const paths = items.filter((item) => item.kind === 'file').map((item) => item.path);
  const [links] = await ask(host, linksOf(paths));
  return items.map((item) => {
    const text = links.get(item.path)?.text;
    return text === undefined ? item : { ...item, path: text.startsWith('/') ? text : `${dirname(item.path)}/${text}` };
  });
}

/** The folder itself and all below it, parents first. */
function entriesBelow(files: ProjectFiles, top: string, followLinks: boolean): SourceEntry[] {
  const entries: SourceEntry[] = [];
  const visit = (name: string, ancestors: readonly string[]): boolean => {
    const folder: SourceEntry = { kind: 'directory', name, hasFiles: false };
    entries.push(folder);
    for (const { name: own, link } of files.list(join(top, name))) {
      const [child, path] = [join(name, own), join(top, name, own)];
      const facts = link === undefined || followLinks ? files.stat(path) : undefined;
      const real = facts?.kind === 'directory' ? files.realPath(path) : undefined;
      // A link that leads nowhere, or back up, stays a link.
      if (link !== undefined && (!facts || (real && ancestors.includes(real)))) {
        entries.push({ kind: 'link', name: child, target: link });
      } else if (real) folder.hasFiles = visit(child, [...ancestors, real]) || folder.hasFiles;
      else {
        entries.push({ kind: 'file', name: child, mode: facts?.mode ?? 0 });
        folder.hasFiles = true;
      }
    }
    return folder.hasFiles;
  };
  visit('', [files.realPath(top)]);
  return entries;
}
