import { basename, dirname } from 'node:path/posix';
import { quote } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { fresh, type Wanted } from './attributes.ts';
import { PathPlan } from './path-plan.ts';
import { ask, expanded, type Look, lookAt, outputOf, type Question } from './probe.ts';
import { below, pathWord, removeOnExit, temporaryName } from './script.ts';
import { parseStat, STAT, type Stat, stateOf } from './stat.ts';
import type { Times } from './times.ts';

interface LinkArgs {
  path: string;
  src: string | undefined;
  hard: boolean;
  force: boolean;
  follow: boolean;
}

/** Plans `state: link` and `state: hard` of the `file` module, from one look at the host. */
export async function linkPlan(
  host: Host,
  task: TaskContext,
  args: LinkArgs,
  wanted: Question<Wanted>,
  times: Times,
): Promise<PathPlan> {
  // A symbolic link's relative target starts from the link's folder. Where the link is there, it has been looked at.
  const locate = args.hard ? '' : `[ -L "$_p" ] && [ -e "$_p" ] && [ "$_p" -ef "$_w" ] && echo "$_s" || `;
  const anchor = `case $_w in /*) ;; *) _w=${args.hard ? '.' : '${_p%/*}'}/$_w;; esac`;
  const [look, attributes, given, sourceLine] = await ask(
    host,
    lookAt(args.path),
    wanted,
    expanded(args.src ?? ''),
    outputOf(args.src ? `${anchor}; ${locate}${STAT} -L "$_w"` : ':'),
  );
  if (look.entry?.kind === 'directory' && given && args.hard) {
    return linkPlan(host, task, { ...args, path: below(args.path, basename(given)) }, wanted, times);
  }
  const source = sourceLine ? parseStat(sourceLine) : undefined;
  const plan = new PathPlan(look.path, attributes, times, look.target && look.entry);
  plan.source = given || look.link;
  if (args.hard) planHardLink(plan, look, source, args);
  else planSymbolicLink(plan, look, given ? source : look.target, args, task);
  return plan;
}

function planSymbolicLink(
  plan: PathPlan,
  look: Look,
  source: Stat | undefined,
  args: LinkArgs,
  task: TaskContext,
): void {
  const { path, entry } = look;
  const text = plan.source;
  const fail = (message: string): ModuleFailure => new ModuleFailure(message, { path, src: text });
  if (text === undefined) throw fail('src is required for creating new symlinks');
  const reached = text.startsWith('/') ? text : below(dirname(path), text);
  if (!source && !args.force && args.src) {
    throw fail(`src file does not exist, use "force=yes" if you really want to create the link: ${reached}`);
  }
  if (entry && entry.kind !== 'link' && !args.force) {
    throw fail(`refusing to convert from ${stateOf(entry)} to symlink for ${path}`);
  }
  const kept = look.link === text ? entry : undefined;
  if (!kept) {
    const word = pathWord(path.replace(/(?<=.)\/+$/, ''));
    const clear = entry?.kind === 'directory' ? `rmdir ${word}\n` : '';
    plan.change(entry, 'link', `${clear}ln -sfn -- ${quote(text)} ${word}`);
    if (look.link !== undefined) plan.show({ src: look.link }, { src: text });
  }
  if (!args.follow) return plan.settle(path, kept ?? fresh('link', plan.wanted));
  if (source) return plan.settle(reached, source, { follow: true });
  const { mode, uid, gid } = plan.wanted;
  if ((mode ?? uid ?? gid) !== undefined) {
    task.warn(`The target of ${path} does not exist, so it got no attributes. Set follow to false to mean the link.`);
  }
}

function planHardLink(plan: PathPlan, { path, entry }: Look, source: Stat | undefined, args: LinkArgs): void {
  const fail = (message: string): ModuleFailure => new ModuleFailure(message, { dest: path, src: args.src });
  if (!args.src || plan.source === undefined) {
    if (!entry || stateOf(entry) !== 'hard') throw fail('src is required for creating new hardlinks');
    return plan.settle(path, entry);
  }
  if (!source) throw fail('src does not exist');
  if (entry?.inode !== source.inode || entry.device !== source.device) {
    if (entry && !args.force)
      throw fail(`Cannot hard link ${path}: a ${stateOf(entry)} is there already. Use force to replace it.`);
    const temporary = pathWord(below(dirname(path), temporaryName()));
    const word = pathWord(path);
    const steps = [
      removeOnExit(temporary),
      `ln ${pathWord(plan.source)} ${temporary}`,
      `[ ! -d ${word} ] || rm ${word}`,
    ];
    plan.change(entry, 'hard', [...steps, `mv -f ${temporary} ${word}`].join('\n'));
  }
  plan.settle(path, source);
}
