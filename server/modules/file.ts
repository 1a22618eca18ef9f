import { defineModule } from './define.ts';
import { FILE_OPTIONS, fresh, refuseFlagsOnTree, wantedAttributes } from './remote-file/attributes.ts';
import { linkPlan } from './remote-file/links.ts';
import { treeBelow } from './remote-file/listing.ts';
import { PathPlan } from './remote-file/path-plan.ts';
import { ask, type Look, lookAt, missingFolders, NOTHING } from './remote-file/probe.ts';
import { below, pathWord } from './remote-file/script.ts';
import { type Stat, stateOf } from './remote-file/stat.ts';
import { wantedTimes } from './remote-file/times.ts';
import { ModuleFailure } from './types.ts';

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
  checkMode: true,
  async run(args, host, task) {
    const linking = args.state === 'link' || args.state === 'hard';
    if (args.src && !linking) throw new ModuleFailure("src option requires state to be 'link' or 'hard'");
    const times = wantedTimes(args, args.state === 'touch' ? 'now' : 'preserve');
    const wanted = wantedAttributes(args.state === 'absent' ? {} : args, task);
    if (linking) {
      const plan = await linkPlan(host, task, { ...args, hard: args.state === 'hard' }, wanted, times);
      return plan.apply(host, task, { dest: plan.path, src: plan.source });
    }

    const recursing = args.recurse && (args.state ?? 'directory') === 'directory';
    if (recursing) refuseFlagsOnTree(args);
    const [look, attributes, tree] = await ask(host, lookAt(args.path), wanted, recursing ? treeBelow(args) : NOTHING);
    const current = args.follow ? look.target : look.entry;
    const state = args.state ?? (args.recurse || look.target?.kind === 'directory' ? 'directory' : 'file');
    if (args.recurse && (state !== 'directory' || (!args.state && current && current.kind !== 'directory'))) {
      throw new ModuleFailure("recurse option requires state to be 'directory'", { path: look.path });
    }
    if (look.ancestor?.obstacle === 'Permission denied') {
      throw new ModuleFailure(`Cannot look at ${look.path}: Permission denied`, { path: look.path });
    }
    if (!args.state && !args.recurse && look.entry?.kind === 'link') {
      const plan = new PathPlan(look.path, attributes, times, look.target && look.entry);
      if (current) plan.settle(look.path, current, { follow: args.follow });
      return plan.apply(host, task, { dest: look.path, src: look.link });
    }
    const path = args.follow && state !== 'absent' && state !== 'touch' ? look.realPath : look.path;
    const plan = new PathPlan(path, attributes, times, state === 'touch' ? look.entry : current);
    switch (state) {
      case 'absent':
        if (look.entry) plan.change(look.entry, 'absent', removal(look));
        return plan.apply(host, task, { path, state });
      case 'touch':
        if (!current) plan.change(look.entry, 'touch', `true >>${pathWord(path)}`);
        plan.settle(args.follow ? look.realPath : path, current ?? fresh('file', attributes));
        return plan.apply(host, task, { dest: path });
      case 'directory':
        ensureFolder(plan, look, current);
        for (const [name, stat] of tree ?? []) {
          if (stat.link) plan.settle(below(path, name), stat.link, { shown: false });
          plan.settle(below(path, name), stat, { follow: stat.link !== undefined, shown: false });
        }
        return plan.apply(host, task, { path });
      default:
        if (!current || current.kind === 'directory' || current.kind === 'link') {
          throw new ModuleFailure(`file (${path}) is ${stateOf(current)}, cannot continue`, {
            path,
            state: stateOf(current),
          });
        }
        plan.settle(path, current);
        return plan.apply(host, task, { path });
    }
  },
});

function removal({ path }: Look): string {
  // `rm` refuses `.` and `..`, but busybox would empty the root.
  if (/^\/+$/.test(path)) throw new ModuleFailure('Refusing to remove the root directory');
  // With a trailing slash `rm` would empty the folder that a link leads to.
  const word = pathWord(path.replace(/\/+$/, ''));
  const guard = path.endsWith('/')
    ? `[ ! -L ${word} ] || { echo 'it is a link: name it without the slash' >&2; exit 1; }\n`
    : '';
  return `${guard}rm -rf ${word}`;
}

function ensureFolder(plan: PathPlan, look: Look, current: Stat | undefined): void {
  if (current?.kind === 'directory') return plan.settle(plan.path, current);
  if (current) throw new ModuleFailure(`${plan.path} already exists as a ${stateOf(current)}`, { path: plan.path });
  if (look.path === '') throw new ModuleFailure('the path of a directory cannot be empty');
  plan.change(undefined, 'directory', `mkdir -p ${pathWord(plan.path)}`);
  // Like Ansible, it gives the attributes to every folder that it makes.
  const made = look.entry ? [plan.path] : missingFolders(look);
  for (const folder of made.reverse()) plan.settle(folder, fresh('directory', plan.wanted, look.ancestor?.setgid));
}
