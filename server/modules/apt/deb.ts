import { lines, sh } from '../../transport/sh.ts';
import { fetchUrl } from '../download/fetch-url.ts';
import { fieldsOf } from '../facts/probe.ts';
import { runSteps } from '../shell/steps.ts';
import { expandingWord, pathWord, variable } from '../shell/words.ts';
import { flag, runTool } from '../system/tools.ts';
import { ModuleFailure } from '../types.ts';
import type { Installed } from './installed.ts';
import { type AptTask, installFlags, type Plan, removeFolder, type Step } from './transaction.ts';
import { compareVersions } from './versions.ts';

/** For package files, with what they depend on. `deb` is one address, or paths with commas between them. */
export async function planFiles(apt: AptTask, deb: string, installed: Installed): Promise<Partial<Plan>> {
  const { args, host, task } = apt;
  // apt-get takes only a path that ends with .deb, so each file gets such a name in this folder.
  const made = await runSteps(host, 'make a temporary folder', [sh`mktemp -d "\${TMPDIR:-/tmp}/.playhead-XXXXXXXX"`]);
  const folder = made.toString().trimEnd();
  try {
    const remote = deb.includes('://');
    const subjects: string[] = [];
    const controls: Control[] = [];
    for (const [index, source] of (remote ? [deb] : deb.split(',')).entries()) {
      const path = `${folder}/${index}.deb`;
      if (remote) await fetchUrl(host, task, { url: source, timeout: 30 }, path);
      const { name, word } = variable();
      const link = sh`${name}=${expandingWord(source)}; ln -L -- ${word} ${pathWord(path)} 2>/dev/null || cp -- ${word} ${pathWord(path)} || exit`;
      const describe = sh`dpkg-deb -f ${pathWord(path)} Package Version Architecture Recommends Conflicts Breaks Replaces`;
      const { rc, stdout, stderr } = await runTool(host, lines(!remote && link, describe));
      if (rc !== 0) throw new ModuleFailure(`Unable to install package: ${stderr.trim()}`);
      const fields = fieldsOf(stdout, ':');
      const current = installed.version(`${fields.get('Package')}:${fields.get('Architecture')}`);
      const order = current === undefined ? 1 : compareVersions(fields.get('Version') ?? '', current);
      if (order < 0 && !args.force && !args.allow_downgrade)
        throw new ModuleFailure('A later version is already installed');
      if (order === 0 || (args.only_upgrade && current === undefined)) continue;
      subjects.push(path);
      controls.push(fields);
    }
    return { steps: subjects.length > 0 ? await stepsFor(apt, subjects, controls, installed) : [], folder };
  } catch (error) {
    await removeFolder(host, folder);
    throw error;
  }
}

/** The fields of a package file. */
type Control = ReadonlyMap<string, string>;

function namesIn(controls: Control[], ...fields: string[]): string[] {
  const relations = controls.flatMap((control) => fields.flatMap((field) => control.get(field)?.split(/[,|]/) ?? []));
  return relations.flatMap((relation) => /[^\s(:]+/.exec(relation) ?? []);
}

/**
 * Ansible installs the dependencies with apt, and then the files with dpkg. So nothing is removed to make room for a
 * file unless that replaces it, and what a file recommends comes only with `install_recommends`.
 */
async function stepsFor(apt: AptTask, subjects: string[], controls: Control[], installed: Installed): Promise<Step[]> {
  const args = { ...apt.args, autoremove: false };
  const force = flag(args.force, '-o', 'Dpkg::Options::=--force-all');
  const files = (recommends: boolean | undefined): Step => ({
    words: [...installFlags({ ...args, install_recommends: recommends }), ...force, 'install'],
    subjects,
  });
  const replaced = namesIn(controls, 'Replaces');
  const rivals = args.force ? [] : namesIn(controls, 'Conflicts', 'Breaks').filter((name) => !replaced.includes(name));
  const recommends = args.install_recommends === undefined && namesIn(controls, 'Recommends').length > 0;
  if (rivals.length === 0 && !recommends) return [files(args.install_recommends)];

  // Where this fails, so will the real thing, and tell why.
  const { stdout } = await runTool(apt.host, sh`LC_ALL=C apt-get --simulate ${files(false).words} -- ${subjects}`);
  const namesAfter = (verb: RegExp): string[] => [...stdout.matchAll(verb)].map(([, name = '']) => installed.key(name));
  const ousted = namesAfter(/^Remv (\S+)/gm).find(
    (name) =>
      !replaced.includes(name) &&
      [name, ...(installed.entries.get(name)?.provides ?? [])].some((each) => rivals.includes(each)),
  );
  if (ousted)
    throw new ModuleFailure(`The package file conflicts with ${ousted}, which is installed. Remove that first.`);
  if (!recommends) return [files(args.install_recommends)];
  const own = controls.map((control) => installed.key(`${control.get('Package')}:${control.get('Architecture')}`));
  const needed = namesAfter(/^Inst (\S+) \(/gm).filter((name) => !own.includes(name));
  const first = { words: [...installFlags(args), '-o', 'APT::Get::Mark-Auto=true', 'install'], subjects: needed };
  return needed.length > 0 ? [first, files(false)] : [files(false)];
}
