import { type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Change } from '../changes.ts';
import { restoreLabels } from '../shell/dialects.ts';
import { runSteps } from '../shell/steps.ts';
import { argumentLists, pathWord, textWord } from '../shell/words.ts';
import { ModuleFailure } from '../types.ts';
import { type Current, fresh, planAttributes } from './attributes.ts';
import { type Command, CommandGroups } from './command-groups.ts';
import { type Content, sha1Of } from './content.ts';
import { DIFF_BYTES, pathChange, pathState } from './path-change.ts';
import { readFiles } from './read.ts';
import { type FileWrite, replacement } from './replacement.ts';
import type { Stat } from './stat.ts';
import { type Survey, survey } from './survey.ts';
import type { Wanted } from './wanted.ts';
import type { Work } from './work.ts';
import { type BatchOptions, writeFiles } from './write-many.ts';

/** One path of a tree, as it should be. */
export type TreeItem = {
  path: string;
  wanted: Wanted;
  /** In place of `wanted`, for a folder that is there or a file whose content is right. */
  ifExisting?: Wanted;
  /** For a file or link that `force` or `keepNewer` leaves in its place. By default it gets nothing. */
  ifKept?: Wanted;
} & (
  | { kind: 'directory' }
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
  /** New folders lose the setgid bit that they inherit, before anything is made in them. */
  dropsSetgid?: boolean;
  /** If anything changes, every file that is there is first copied to its name with this ending. */
  backupSuffix?: string;
  /**
   * Without this, a folder in a file's place fails the task. With it the folder gives way, if it is empty and
   * something else changes too. Otherwise it stays, and this is told.
   */
  onFolderKept?(path: string): void;
}

/**
 * The work of bringing a tree to what `items` say, parents first. It looks at all of it in one round trip, and changes
 * it in a few. Paths that are not listed are left alone.
 */
export async function treeWork(host: Host, items: readonly TreeItem[], options: TreeOptions): Promise<Work<void>> {
  const found = await survey(host, items);
  if (options.confineTo !== undefined) refuseRedirection(items, found);
  const plan = new TreePlan(found, options);
  const blocked: TreeItem[] = [];
  for (const item of items) {
    if (item.kind !== 'directory' && found.stats.get(item.path)?.kind === 'directory') blocked.push(item);
    else await plan.add(item, found.stats.get(item.path));
  }
  for (const item of blocked) {
    if (!options.onFolderKept) throw new ModuleFailure(`Cannot replace the directory ${item.path} with a ${item.kind}`);
    if (plan.changes.length === 0 || options.force === false) options.onFolderKept(item.path);
    else await plan.replaceFolder(item);
  }
  return { changes: plan.changes, withText: () => plan.withText(host), predict() {}, apply: () => plan.apply(host) };
}

class TreePlan {
  readonly changes: Change[] = [];
  private readonly clearing = new CommandGroups();
  private readonly newFolders = new Set<string>();
  private readonly backups: Script[] = [];
  private readonly writes = new Map<Change, FileWrite>();
  private readonly links: Script[] = [];
  private readonly attributes = new CommandGroups();
  private readonly folders: [Command[], string][] = [];

  constructor(
    private readonly found: Survey,
    private readonly options: TreeOptions,
  ) {}

  async add(item: TreeItem, existing: Stat | undefined): Promise<void> {
    if (item.kind === 'directory') return this.addFolder(item, existing);
    if (existing && this.options.force === false) return this.keep(item.path, existing, item.ifKept);
    return item.kind === 'link' ? this.addLink(item, existing) : this.addFile(item, existing);
  }

  replaceFolder(item: TreeItem): Promise<void> {
    this.clearing.add([['rmdir']], pathWord(item.path));
    return this.add(item, undefined);
  }

  async apply(host: Host): Promise<void> {
    const run = async (what: string, steps: Script[]): Promise<unknown> =>
      steps.length > 0 && runSteps(host, what, steps);
    const made = new Set<string>();
    const making = (folders: string[]): Script[] => {
      const missing = folders.filter((folder) => !made.has(folder));
      for (const folder of missing) made.add(folder);
      const words = missing.map(pathWord);
      return [
        ...(this.options.dropsSetgid ? words.map((word) => sh`mkdir -p ${word}; chmod g-s ${word}`) : []),
        ...argumentLists(words).flatMap((list) => [sh`mkdir -p ${list}`, restoreLabels(list)]),
      ];
    };
    const [folders, writes] = [[...this.newFolders], [...this.writes.values()]];
    const { validate } = this.options;
    await run('make folders', [...this.clearing.steps(), ...this.backups, ...making(validate ? [] : folders)]);
    try {
      // A file that is refused ends the task, so each folder is made only when its turn has come.
      for (const write of validate ? writes.toSorted((a, b) => depthOf(a.path) - depthOf(b.path)) : []) {
        await run('make folders', making(folders.filter((folder) => write.path.startsWith(`${folder}/`))));
        await writeFiles(host, [write], this.options);
      }
      if (!validate) await writeFiles(host, writes, this.options);
    } catch (error) {
      // The next run would take the new folders for the host's own, and leave their attributes alone.
      if (error instanceof ModuleFailure) await run('set attributes', this.folderSteps(made)).catch(() => undefined);
      throw error;
    }
    await run('set links and attributes', [
      ...making(folders),
      ...this.links,
      ...this.attributes.steps(),
      ...this.folderSteps(),
    ]);
  }

  /** Folders get their modes last and from the inside out, since a mode may shut the writer out. */
  private folderSteps(only?: ReadonlySet<string>): Script[] {
    const groups = new CommandGroups();
    for (const [commands, path] of this.folders.toReversed()) {
      if (!only || only.has(path)) groups.add(commands, pathWord(path));
    }
    return groups.steps();
  }

  /** The text of a whole tree is too much to hold for every host, unless someone wants to see it. */
  async withText(host: Host): Promise<Change[]> {
    const small = [...this.writes.values()].flatMap(({ path, existing, content }): [string, Stat][] =>
      existing?.kind === 'file' && existing.size <= DIFF_BYTES && content.from !== 'host' ? [[path, existing]] : [],
    );
    const old = new Map<string, Buffer | undefined>();
    for await (const [path, bytes] of readFiles(host, small)) old.set(path, bytes);
    return this.changes.map((change) => {
      const [write, sha1] = [this.writes.get(change), change.after?.digest];
      return write && sha1
        ? replacement(write, sha1, { sha1: change.before?.digest, bytes: old.get(write.path) })
        : change;
    });
  }

  private addFolder(item: TreeItem & { kind: 'directory' }, existing: Stat | undefined): void {
    const { path } = item;
    if (existing && existing.kind !== 'directory') return checkLinkedFolder(path, this.found, this.options);
    if (!existing) this.newFolders.add(path);
    const wanted = existing ? (item.ifExisting ?? item.wanted) : item.wanted;
    const current = existing ?? fresh('directory', wanted);
    const { commands } = planAttributes(current, wanted);
    this.folders.push([commands, path]);
    if (!existing || commands.length > 0) this.note(path, current, { wanted });
  }

  private addLink({ path, target, wanted }: TreeItem & { kind: 'link' }, existing: Stat | undefined): void {
    const kept = existing && this.found.links.get(path)?.text === target ? existing : undefined;
    if (!kept) this.links.push(sh`ln -sfn -- ${textWord(target)} ${pathWord(path)}`);
    const current = kept ?? fresh('link', wanted);
    const { commands } = planAttributes(current, wanted);
    this.attributes.add(commands, pathWord(path));
    if (!kept || commands.length > 0) this.note(path, current, { wanted, link: target });
  }

  private async addFile(item: TreeItem & { kind: 'file' }, existing: Stat | undefined): Promise<void> {
    const { path, wanted } = item;
    const old = existing?.kind === 'file' ? existing : undefined;
    const { backupSuffix } = this.options;
    if (old && backupSuffix)
      this.backups.push(
        sh`rm -f ${pathWord(path + backupSuffix)}; cp -p ${pathWord(path)} ${pathWord(path + backupSuffix)}`,
      );
    const sha1 = await sha1Of(item.content);
    if (old) {
      const { keepNewer, compareTimes } = this.options;
      const age = Math.floor(item.mtime ?? 0) - Math.floor(old.mtime.seconds);
      // To `tar` a file of the same age is newer, and to `unzip` it is not.
      if (keepNewer && (age < 0 || (age === 0 && compareTimes))) return this.keep(path, old, item.ifKept);
      if (!(compareTimes && age !== 0) && this.found.sums.get(path) === sha1)
        return this.keep(path, old, item.ifExisting ?? wanted);
    }
    this.writes.set(this.note(path, old ?? fresh('file', wanted), { wanted, sha1 }), { ...item, existing });
  }

  private keep(path: string, existing: Stat, wanted: Wanted | undefined): void {
    if (!wanted) return;
    const { commands } = planAttributes(existing, wanted);
    this.attributes.add(commands, pathWord(path));
    const { sums, links } = this.found;
    if (commands.length > 0) this.note(path, existing, { wanted, sha1: sums.get(path), link: links.get(path)?.text });
  }

  private note(path: string, current: Current, after: Parameters<typeof pathState>[1]): Change {
    const { stats, sums, links } = this.found;
    const existing = stats.get(path);
    const before = existing && pathState(existing, { sha1: sums.get(path), link: links.get(path)?.text });
    const change = pathChange(path, before, pathState(current, after));
    this.changes.push(change);
    return change;
  }
}

const depthOf = (path: string): number => path.split('/').length;

function checkLinkedFolder(path: string, { links }: Survey, { confineTo }: TreeOptions): void {
  const folder = links.get(path)?.folder;
  if (folder === undefined) throw new ModuleFailure(`${path} exists and is not a directory`);
  if (confineTo === undefined || confineTo === '/' || `${folder}/`.startsWith(`${confineTo}/`)) return;
  throw new ModuleFailure(`${path} is a link to ${folder}, which is outside ${confineTo}`);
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
