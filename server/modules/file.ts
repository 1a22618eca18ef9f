import { basename, dirname, normalize } from 'node:path/posix';
import { lines, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { Attributes } from './changes.ts';
import { defineModule } from './define.ts';
import { type Current, fresh, namesOwner, planAttributes, wantedMode } from './files/attributes.ts';
import { firstOwnerAt, makerIds } from './files/first-owner.ts';
import { decideOnLink } from './files/links.ts';
import { statsOf, treeBelow } from './files/listing.ts';
import { type Look, lookAt, missingFolders } from './files/look.ts';
import { pathState } from './files/path-change.ts';
import { PathPlan } from './files/path-plan.ts';
import { pathInfo, type Stat, stateOf } from './files/stat.ts';
import { wantedTimes } from './files/times.ts';
import { FILE_OPTIONS, refuseFlagsOnTree, wantedAttributes } from './files/wanted.ts';
import { ask, NOTHING } from './shell/ask.ts';
import { removeOnExit } from './shell/steps.ts';
import { below, pathWord } from './shell/words.ts';
import { ModuleFailure, NotNative } from './types.ts';

const TIME_FORMAT = { type: 'str', default: '%Y%m%d%H%M.%S' } as const;

export default defineModule({
  options: {
    path: { type: 'path', required: true, aliases: ['dest', 'name'] },
    state: { type: 'str', choices: ['absent', 'directory', 'file', 'hard', 'link', 'touch'] },
    src: { type: 'path' },
    recurse: { type: 'bool', default: false },
    force: { type: 'bool', default: false },
    follow: { type: 'bool', default: true },
    modification_time: { type: 'str' },
    modification_time_format: TIME_FORMAT,
    access_time: { type: 'str' },
    access_time_format: TIME_FORMAT,
    ...FILE_OPTIONS,
  },
  asksAtOnce: ({ recurse }) => !recurse,
  repeatable: ({ state, modification_time, access_time }) =>
    state !== 'touch' && modification_time !== 'now' && access_time !== 'now',
  async decide(args, host, task) {
    const timed = args.state === 'absent' ? { ...args, modification_time: undefined, access_time: undefined } : args;
    const times = wantedTimes(timed, args.state === 'touch' ? 'now' : 'preserve');
    // Without a state, a path keeps its kind. With `src`, a folder stands for the entry of that name in it.
    const [named] =
      args.state || args.src === undefined
        ? []
        : await ask(host, lookAt(args.path, { inside: basename(args.src) || undefined }));
    const kind = args.state ?? (named && stateOf(named.entry));
    if (args.recurse && (kind === 'link' || kind === 'hard'))
      throw new ModuleFailure('recurse is only for a directory', { path: args.path });
    if (kind === 'link' || kind === 'hard')
      return decideOnLink(host, task, { ...args, path: named?.path ?? args.path, hard: kind === 'hard' }, times);
    if (args.src) throw new ModuleFailure('src is only for a link: set state to link or hard');

    const recursing = args.recurse && (args.state ?? 'directory') === 'directory';
    if (recursing) refuseFlagsOnTree(args);
    const place = lookAt(args.path);
    const [look, attributes, tree, ids] = await ask(
      host,
      place,
      wantedAttributes(place, args.state === 'absent' ? {} : args),
      // Ansible opens each folder before it looks into it, which one look cannot foresee.
      recursing ? treeBelow(place, { follow: args.follow, Failure: NotNative }) : NOTHING,
      makerIds(place, args.state === 'absent' ? {} : args),
    );
    const current = args.follow ? look.target : look.entry;
    const state = args.state ?? (args.recurse || look.target?.kind === 'directory' ? 'directory' : 'file');
    if (args.recurse && (state !== 'directory' || (!args.state && look.entry && look.entry.kind !== 'directory'))) {
      throw new ModuleFailure('recurse is only for a directory', { path: look.path, ...pathInfo(look.entry) });
    }
    if (look.ancestor?.obstacle === 'Permission denied') {
      throw new ModuleFailure(`Cannot look at ${look.path}: Permission denied`, { path: look.path });
    }
    if (!args.state && !args.recurse && look.entry?.kind === 'link') {
      const plan = new PathPlan(look.path, attributes, times, look.target && look.entry);
      if (current) plan.settle(look.path, current, { follow: args.follow });
      return plan.decision(host, task, { dest: look.path, src: look.target && args.follow ? look.link : null });
    }
    const path = args.follow && state !== 'absent' && state !== 'touch' ? look.realPath : look.path;
    const plan = new PathPlan(
      path,
      attributes,
      times,
      state === 'touch' ? look.entry : state === 'absent' ? look.target && look.entry : current,
      firstOwnerAt(look, ids),
    );
    switch (state) {
      case 'absent':
        if (look.entry) plan.change(look, 'absent', undefined, removal(look));
        if (look.entry?.kind === 'directory') plan.furtherBefore = () => contentsOf(host, path);
        return plan.decision(host, task, { path, state });
      case 'touch':
        if (look.entry && !current) {
          const timeless = times.mtime === 'preserve' && times.atime === 'preserve';
          if (timeless && !attributes.mode && !namesOwner(attributes)) return plan.decision(host, task, { dest: path });
          throw new ModuleFailure(`Cannot touch ${path}: the link leads nowhere`, { path });
        }
        if (current) plan.show({ state: stateOf(current) }, { state });
        else create(plan, look);
        plan.settle(args.follow ? look.realPath : path, current ?? fresh('file', attributes));
        return plan.decision(host, task, { dest: path });
      case 'directory':
        await ensureFolder(host, plan, look, current);
        for (const [name, stat] of tree ?? []) {
          if (stat.link) plan.settle(below(path, name), stat.link, { shown: false });
          plan.settle(below(path, name), stat, { follow: stat.link !== undefined, shown: false });
        }
        return plan.decision(host, task, { path });
      default:
        if (!current || current.kind === 'directory' || current.kind === 'link') {
          throw new ModuleFailure(`file (${path}) is ${stateOf(current)}, cannot continue`, {
            path,
            state: stateOf(current),
            ...pathInfo(current),
          });
        }
        if (args.state && current.links > 1) plan.show({ state: 'hard' }, { state });
        plan.settle(path, current);
        return plan.decision(host, task, !args.state && current.links > 1 ? { dest: path, src: null } : { path });
    }
  },
});

/** The new file is removed again unless it gets its attributes. */
function create(plan: PathPlan, look: Look): void {
  const word = pathWord(look.path);
  const command = lines(sh`true >>${word}`, sh`[ -s ${word} ] || { ${removeOnExit(word)}; }`);
  plan.change(look, 'touch', pathState(fresh('file', plan.wanted)), command);
  plan.finishWith(sh`trap - EXIT`);
}

async function contentsOf(host: Host, path: string): Promise<Attributes> {
  const place = lookAt(path, { literal: true });
  const [, tree] = await ask(host, place, treeBelow(place)).catch((error: unknown) => {
    // An unreadable folder may still be removable, and the diff must not decide that.
    if (error instanceof ModuleFailure) return [undefined, new Map<string, Stat>()] as const;
    throw error;
  });
  const paths = (folders: boolean): string[] =>
    [...tree].flatMap(([name, { kind }]) => ((kind === 'directory') === folders ? [below(path, name)] : []));
  return { path_content: { directories: paths(true), files: paths(false) } };
}

function removal({ path }: Look): Script {
  // `rm` refuses `.` and `..`, but busybox would empty the root.
  if (/^\/+$/.test(path)) throw new ModuleFailure('Refusing to remove the root directory');
  // With a trailing slash `rm` would empty the folder that a link leads to.
  const word = pathWord(path.replace(/\/+$/, ''));
  const guard = sh`[ ! -L ${word} ] || { echo 'it is a link: name it without the slash' >&2; exit 1; }`;
  return lines(path.endsWith('/') && guard, sh`rm -rf ${word}`);
}

async function ensureFolder(host: Host, plan: PathPlan, look: Look, current: Stat | undefined): Promise<void> {
  if (current?.kind === 'directory') return plan.settle(plan.path, current);
  if (current)
    throw new ModuleFailure(`${plan.path} already exists as a ${stateOf(current)}`, {
      path: plan.path,
      ...pathInfo(current),
    });
  if (look.path === '') throw new ModuleFailure('the path of a directory cannot be empty');
  // Like Ansible, it gives the attributes to every folder that it makes.
  const paths = look.entry ? [plan.path] : await foldersToMake(host, look);
  const steps: Script[] = [];
  const made: [string, Current][] = [];
  let setgid = look.ancestor?.setgid;
  for (const path of paths) {
    const folder = fresh('directory', plan.wanted, setgid);
    // A folder hands its group on only if its mode has left it the setgid bit.
    if (setgid) {
      const { commands } = planAttributes(folder, plan.wanted);
      steps.push(...[['mkdir', '-p'], ...commands].map((command) => sh`${command} ${pathWord(path)}`));
    }
    setgid &&= (wantedMode(folder, plan.wanted) & 0o2000) !== 0;
    made.unshift([path, folder]);
  }
  const last = pathState(made[0]?.[1] ?? fresh('directory', plan.wanted));
  plan.change({ entry: undefined }, 'directory', last, lines(steps, sh`mkdir -p ${pathWord(plan.path)}`));
  for (const [path, folder] of made) plan.settle(path, folder);
}

/** After a missing folder, `..` leads back to those that are there. */
async function foldersToMake(host: Host, look: Look): Promise<string[]> {
  const [missing, start] = [missingFolders(look), look.ancestor?.path ?? ''];
  if (!missing.some((path) => basename(path) === '..')) return missing;
  const known = dirname(missing[0] ?? '') === '.' && !look.path.startsWith('./') ? 0 : start.length;
  const direct = (path: string): string => `${start}/${normalize(`./${path.slice(known)}`)}`;
  const [there] = await ask(host, statsOf(missing.map(direct)));
  return missing.filter((path) => !there.has(direct(path)));
}
