import { basename, dirname } from 'node:path/posix';
import { lines, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { ask, expanded, holds, NOTHING, outputOf, type Question } from '../shell/ask.ts';
import { printStat } from '../shell/dialects.ts';
import { removeOnExit } from '../shell/steps.ts';
import { below, pathWord, temporaryName, textWord, type Variable, variable } from '../shell/words.ts';
import { type Decision, ModuleFailure, type TaskContext } from '../types.ts';
import { fresh } from './attributes.ts';
import { firstOwnerAt, makerIds } from './first-owner.ts';
import { type Look, lookAt, type Place } from './look.ts';
import { pathState } from './path-change.ts';
import { PathPlan } from './path-plan.ts';
import { parseStat, pathInfo, type Stat, stateOf } from './stat.ts';
import type { Times } from './times.ts';
import { type FileArgs, wantedAttributes } from './wanted.ts';

interface LinkArgs extends FileArgs {
  path: string;
  src: string | undefined;
  hard: boolean;
  force: boolean;
  follow: boolean;
}

/** What a link is to lead to. */
interface Target {
  text: string | undefined;
  stat: Stat | undefined;
}

/** Decides on `state: link` and `state: hard` of the `file` module, from one look at the host. */
export async function decideOnLink(host: Host, task: TaskContext, args: LinkArgs, times: Times): Promise<Decision> {
  if (args.src === '') throw new ModuleFailure('src is empty: a link must lead somewhere', { path: args.path });
  const [place, source] = [lookAt(args.path), expanded(args.src ?? '')];
  const [look, wanted, given, line, ids, filled] = await ask(
    host,
    place,
    wantedAttributes(place, args),
    source,
    args.src ? statOfSource(source, place, args.hard) : NOTHING,
    makerIds(place, args),
    args.force && !args.hard ? isFilledFolder(place) : NOTHING,
  );
  if (look.target?.kind === 'directory' && given && args.hard) {
    return decideOnLink(host, task, { ...args, path: below(args.path, basename(given)) }, times);
  }
  if (filled) {
    const message = `${look.path} is a directory that is not empty, so no link can take its place`;
    throw new ModuleFailure(message, { path: look.path, ...pathInfo(look.entry) });
  }
  const plan = new PathPlan(look.path, wanted, times, look.target && look.entry, firstOwnerAt(look, ids));
  const target = given
    ? { text: given, stat: line ? parseStat(line) : undefined }
    : { text: look.link, stat: look.target };
  if (args.hard) planHardLink(plan, look, target, args);
  else planSymbolicLink(plan, look, target, args, task);
  const src = given || (args.follow && look.target && look.link) || null;
  return plan.decision(host, task, { dest: look.path, src });
}

function isFilledFolder({ word }: Place): Question<boolean> {
  return holds(sh`[ ! -L ${word} ] && [ -d ${word} ] && [ -n "$(ls -A ${word} 2>/dev/null | head -n 1)" ]`);
}

/** A symbolic link's relative target starts from the link's folder. Where the link is there, it has been looked at. */
function statOfSource(source: Variable, link: Place, hard: boolean): Question<string> {
  const { name, word } = variable();
  const known = sh`[ -L ${link.word} ] && [ ${link.word} -ef ${word} ] && echo ${link.stat.word}`;
  return outputOf(sh`${name}=${hard ? './' : link.word}
case ${source.word} in /*) ${name}=${source.word};; *) ${name}=\${${name}%/*}/${source.word};; esac
${known} || ${printStat(word, { follow: true })}`);
}

function planSymbolicLink(plan: PathPlan, look: Look, { text, stat }: Target, args: LinkArgs, task: TaskContext): void {
  const { path, entry } = look;
  const fail = (message: string): ModuleFailure =>
    new ModuleFailure(message, { path, src: text, ...pathInfo(look.target && entry) });
  if (text === undefined) throw fail(`${path} is no link yet, so src must say where it is to lead`);
  const reached = text.startsWith('/') ? text : below(dirname(path), text);
  if (!stat && !args.force && args.src) {
    throw fail(`src file does not exist: ${reached}. Set force to make a link that leads nowhere.`);
  }
  if (entry && entry.kind !== 'link' && !args.force) {
    throw fail(`refusing to convert from ${stateOf(entry)} to symlink for ${path}`);
  }
  const kept = look.link === text ? entry : undefined;
  const made = fresh('link', plan.wanted);
  if (!kept) {
    const word = pathWord(path.replace(/(?<=.)\/+$/, ''));
    const command = lines(entry?.kind === 'directory' && sh`rmdir ${word}`, sh`ln -sfn -- ${textWord(text)} ${word}`);
    plan.change(look, 'link', pathState(made, { link: text }), command);
    if (look.link !== undefined) plan.show({ src: look.link }, { src: text });
  }
  if (!args.follow) return plan.settle(path, kept ?? made);
  if (stat) return plan.settle(reached, stat, { follow: true });
  const { mode, uid, gid } = plan.wanted;
  if ((mode ?? uid ?? gid) !== undefined) {
    task.warn(`The target of ${path} does not exist, so it got no attributes. Set follow to false to mean the link.`);
  }
}

function planHardLink(plan: PathPlan, look: Look, { text, stat }: Target, args: LinkArgs): void {
  const { path, entry } = look;
  const fail = (message: string): ModuleFailure =>
    new ModuleFailure(message, { dest: path, src: args.src, ...pathInfo(look.target && entry) });
  if (!args.src || text === undefined) {
    if (!entry || stateOf(entry) !== 'hard') throw fail(`${path} is no hard link yet, so src must name its file`);
    return plan.settle(path, entry);
  }
  if (!stat) throw fail('src does not exist');
  if (entry?.inode !== stat.inode || entry.device !== stat.device) {
    if (entry && entry.kind !== 'link' && !args.force) {
      throw fail(`Cannot hard link ${path}: a ${stateOf(entry)} is there already. Use force to replace it.`);
    }
    const [temporary, word] = [pathWord(below(dirname(path), temporaryName())), pathWord(path)];
    const source = args.follow ? sh`"$(readlink -fn ${pathWord(text)})"` : pathWord(text);
    const command = lines(
      removeOnExit(temporary),
      sh`ln ${source} ${temporary}`,
      sh`[ ! -d ${word} ] || rm ${word}`,
      sh`mv -f ${temporary} ${word}`,
    );
    plan.change(look, 'hard', { attributes: { ...pathState(stat).attributes, src: text } }, command);
    if (look.link !== undefined && look.link !== text) plan.show({ src: look.link }, { src: text });
  }
  plan.settle(path, stat);
}
