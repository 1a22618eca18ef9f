import { dirname } from 'node:path/posix';
import type { Diff } from '../../../shared/events.ts';
import { quote } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { fresh, planAttributes, type Wanted } from './attributes.ts';
import { CommandGroups } from './command-groups.ts';
import { type Content, sha1Of, smallBytes } from './content.ts';
import { contentDiff, DIFF_BYTES, VAULT_DIFF } from './diff.ts';
import { checksumsOf, inBatches, type Link, linksOf, readFiles, statsOf } from './listing.ts';
import { ask } from './probe.ts';
import { pathWord, runSteps } from './script.ts';
import type { Stat } from './stat.ts';
import { type BatchOptions, type FileWrite, writeFiles } from './write-many.ts';

/** One path of a tree, as it should be. */
export type TreeItem = { path: string; wanted: Wanted } & (
  | { kind: 'directory' /** What an existing folder gets, in place of `wanted`. */; ifExisting?: Wanted }
  | { kind: 'link'; target: string }
  | { kind: 'file'; content: Content; source?: string; mtime?: number }
);

export interface TreeOptions extends BatchOptions {
  /** False leaves existing files as they are. */
  force?: boolean;
  /** Leaves files that are at least as new as their `mtime`. */
  keepNewer?: boolean;
  /** A file with another `mtime` counts as different. */
  compareTimes?: boolean;
  /** A real path. A link in a folder's place that leads out of it fails the task. */
  confineTo?: string;
}

interface Survey {
  stats: Map<string, Stat>;
  sums: Map<string, string>;
  links: Map<string, Link>;
}

/**
 * Brings a tree to what `items` say, parents first. It looks at all of it in one round trip, and changes it in a few.
 * Paths that are not listed are left alone.
 */
export async function syncTree(
  host: Host,
  task: TaskContext,
  items: readonly TreeItem[],
  options: TreeOptions,
): Promise<{ changed: boolean; diff: Diff[] | undefined }> {
  const found = await survey(host, items);
  if (options.confineTo !== undefined) refuseRedirection(items, found);
  const [creations, fileAttributes, attributes] = [new CommandGroups(), new CommandGroups(), new CommandGroups()];
  const links: string[] = [];
  const writes: (FileWrite & { source?: string })[] = [];
  const folders: [string[], string][] = [];
  for (const item of items) {
    const word = pathWord(item.path);
    const existing = found.stats.get(item.path);
    const link = found.links.get(item.path);
    if (item.kind === 'directory') {
      checkFolder(item.path, existing, link, options);
      if (!existing) creations.add(['mkdir -p'], word);
      const wanted = existing ? (item.ifExisting ?? item.wanted) : item.wanted;
      if (!link) folders.push([planAttributes(existing ?? fresh('directory', wanted), wanted).commands, word]);
    } else if (existing?.kind === 'directory') {
      throw new ModuleFailure(`Cannot replace the directory ${item.path} with a ${item.kind}`);
    } else if (existing && options.force === false) {
      continue;
    } else if (item.kind === 'link') {
      const kept = existing && link?.text === item.target ? existing : undefined;
      if (!kept) links.push(`ln -sfn -- ${quote(item.target)} ${word}`);
      attributes.add(planAttributes(kept ?? fresh('link', item.wanted), item.wanted).commands, word);
    } else if (existing?.kind === 'file' && (await isCurrent(item, existing, found, options))) {
      fileAttributes.add(planAttributes(existing, item.wanted).commands, word);
    } else {
      writes.push({ ...item, existing });
    }
  }
  // Folders get their modes last and from the inside out, since a mode may shut the writer out.
  for (const [commands, word] of folders.reverse()) attributes.add(commands, word);
  const [first, last] = [creations.steps(), [...fileAttributes.steps(), ...links, ...attributes.steps()]];
  const changed = first.length + writes.length + last.length > 0;
  const diff = task.diff ? await diffsOf(host, writes) : undefined;
  if (changed && !task.check) {
    if (first.length > 0) await runSteps(host, 'make folders', first);
    await writeFiles(host, writes, options);
    if (last.length > 0) await runSteps(host, 'set links and attributes', last);
  }
  return { changed, diff };
}

/** Where `follow` is set, files go to what the links in their places lead to. */
export async function throughLinks(host: Host, items: readonly TreeItem[]): Promise<TreeItem[]> {
  const paths = items.filter((item) => item.kind === 'file').map((item) => item.path);
  const [links] = await ask(host, linksOf(paths));
  return items.map((item) => {
    const text = links.get(item.path)?.text;
    return text === undefined ? item : { ...item, path: text.startsWith('/') ? text : `${dirname(item.path)}/${text}` };
  });
}

const SURVEY_PATHS = 5000;

async function survey(host: Host, items: readonly TreeItem[]): Promise<Survey> {
  const found: Survey = { stats: new Map(), sums: new Map(), links: new Map() };
  for (const batch of inBatches(items, () => 1, SURVEY_PATHS)) {
    const paths = (keep: (item: TreeItem) => boolean): string[] => batch.filter(keep).map((item) => item.path);
    const [stats, sums, links] = await ask(
      host,
      statsOf(paths(() => true)),
      checksumsOf(
        paths((item) => item.kind === 'file'),
        'sha1',
      ),
      linksOf(paths((item) => item.kind !== 'file')),
    );
    for (const [path, stat] of stats) found.stats.set(path, stat);
    for (const [path, sum] of sums) found.sums.set(path, sum);
    for (const [path, link] of links) found.links.set(path, link);
  }
  return found;
}

function checkFolder(
  path: string,
  existing: Stat | undefined,
  link: Link | undefined,
  { confineTo }: TreeOptions,
): void {
  if (!existing || existing.kind === 'directory') return;
  if (link?.folder === undefined) throw new ModuleFailure(`${path} exists and is not a directory`);
  if (confineTo === undefined || confineTo === '/' || `${link.folder}/`.startsWith(`${confineTo}/`)) return;
  throw new ModuleFailure(`${path} is a link to ${link.folder}, which is outside ${confineTo}`);
}

/** A link that the tree is written through may lead through another, which must then keep its target. */
function refuseRedirection(items: readonly TreeItem[], { links }: Survey): void {
  const through = items.find((item) => item.kind === 'directory' && links.has(item.path));
  const redirected = items.find((item) => {
    const link = links.get(item.path);
    return item.kind === 'link' && link?.folder !== undefined && link.text !== item.target;
  });
  if (!through || !redirected) return;
  throw new ModuleFailure(`Cannot change the link ${redirected.path} while writing through the link ${through.path}`);
}

async function isCurrent(
  item: TreeItem & { kind: 'file' },
  existing: Stat,
  found: Survey,
  options: TreeOptions,
): Promise<boolean> {
  const age = Math.floor(item.mtime ?? 0) - Math.floor(existing.mtime.seconds);
  if (options.keepNewer && age <= 0) return true;
  if (existing.size !== item.content.size || (options.compareTimes && age !== 0)) return false;
  return found.sums.get(item.path) === (await sha1Of(item.content));
}

async function diffsOf(host: Host, writes: readonly (FileWrite & { source?: string })[]): Promise<Diff[]> {
  const shown = writes.filter(({ content }) => content.from !== 'host');
  const small = shown.flatMap(({ path, existing }): [string, Stat][] =>
    existing?.kind === 'file' && existing.size <= DIFF_BYTES ? [[path, existing]] : [],
  );
  const old = new Map<string, Buffer | undefined>();
  for await (const [path, bytes] of readFiles(host, small)) old.set(path, bytes);
  return shown.map(({ path, existing, content, source }) => {
    if (content.from === 'memory' && content.vaulted) return VAULT_DIFF;
    const before = existing?.kind === 'file' ? old.get(path) : Buffer.alloc(0);
    return contentDiff(before, smallBytes(content), existing && path, source ?? path);
  });
}
