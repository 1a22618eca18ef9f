import { lines, raw, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import { splitWords } from '../values/shell-words.ts';
import { refuseTogether } from './arguments/check.ts';
import { chosenPython, discoveredPython } from './commands/host-variable.ts';
import { defineModule } from './define.ts';
import { readJob } from './pip/outcome.ts';
import { joinRequirements, projectOf } from './pip/requirements.ts';
import { expandingWord, variable } from './shell/words.ts';
import { packageChange } from './system/decided.ts';
import { expandedWords, isExpanded } from './system/expansion.ts';
import { flag, nonEmptyLines, PLAIN_LOCALE, runTool, type ToolResult, toolJob, valued } from './system/tools.ts';
import { type Args, ModuleFailure, type Report, type TaskContext } from './types.ts';

const OPTIONS = {
  name: { type: 'strings' },
  version: { type: 'str' },
  requirements: { type: 'str' },
  state: { type: 'str', choices: ['absent', 'forcereinstall', 'latest', 'present'], default: 'present' },
  editable: { type: 'bool', default: false },
  extra_args: { type: 'str' },
  chdir: { type: 'path' },
  umask: { type: 'str' },
  executable: { type: 'path' },
  virtualenv: { type: 'path' },
  virtualenv_command: { type: 'path', default: 'virtualenv' },
  virtualenv_python: { type: 'str' },
  virtualenv_site_packages: { type: 'bool', default: false },
  break_system_packages: { type: 'bool', default: false },
} as const;

type PipArgs = Args<typeof OPTIONS>;

const ACTIONS = {
  present: ['install'],
  absent: ['uninstall', '-y'],
  latest: ['install', '-U'],
  forcereinstall: ['install', '-U', '--force-reinstall'],
};

const LIST = ['list', '--format=freeze', '--disable-pip-version-check'];

export default defineModule({
  options: OPTIONS,
  repeatable: true,
  async decide(args, host, task) {
    refuseTogether(args, 'name', 'requirements');
    refuseTogether(args, 'executable', 'virtualenv');
    if (!args.name && !args.requirements) throw new ModuleFailure('pip needs "name" or "requirements".');
    const wanted = wantedPackages(args, task);
    const setting = settingOf(args, host, task);
    const found = args.virtualenv
      ? await setting.run(sh`printf %s ${setting.environment}; [ -e ${setting.environment}/bin/activate ]`)
      : undefined;
    const missing = found !== undefined && found.rc !== 0;
    const echo = echoed(args, found?.stdout);
    const creation = missing ? creationOf(args, setting) : undefined;
    const idle = wanted.length === 0 && !args.requirements;
    if (idle) task.warn('pip was given no package, and so does nothing.');
    // Only pip can tell what its index offers.
    return {
      kind: 'unpredictable',
      predict: () => (missing || idle ? { changed: missing } : predict(args, wanted, setting)),
      async apply() {
        const made = creation && (await setting.run(creation, task));
        if (made?.rc) throw new ModuleFailure(`Cannot create the virtual environment: ${made.stdout}${made.stderr}`);
        if (!idle) return install(args, wanted, setting, { created: missing, echo }, task);
        return { changed: missing, data: made && { ...echo, stdout: made.stdout, stderr: made.stderr } };
      },
    };
  },
});

/** Where and how pip runs. The words are for scripts that follow `preamble`. */
interface Setting {
  preamble: Script;
  python: Script;
  environment: Script;
  run(script: Script, live?: TaskContext): Promise<ToolResult>;
}

async function install(
  args: PipArgs,
  wanted: string[],
  setting: Setting,
  { created, echo }: { created: boolean; echo: Record<string, Plain> },
  task: TaskContext,
): Promise<Report> {
  const { state, requirements } = args;
  const program = await findPip(args, setting);
  const extra = splitWords(args.extra_args ?? '');
  const isEdited = (at: number): boolean =>
    at === 0 ? !extra.includes('-e') : task.settings.ansible.rules.pipEditsEveryName;
  const subjects = args.editable ? wanted.flatMap((each, at) => [...flag(isEdited(at), '-e'), each]) : wanted;
  const cmd = [...program, ...ACTIONS[state], ...extra, ...valued('-r', args.requirements), ...subjects];
  const data = { cmd, ...echo };
  // pip reinstalls what comes from a repository or a folder every time, so there the outcome is compared.
  const compared = Boolean(requirements) || wanted.some((each) => /^(svn|git|hg|bzr)\+/.test(each));
  const [frozen, before] = [sh`"$(${program} freeze --all 2>/dev/null | cksum)"`, variable()];
  const { assignments, words } = expandedWords(cmd);
  const script = lines(
    assignments,
    compared ? sh`${before.name}=${frozen}; ${words} && printf '\0%s' ${before.word} ${frozen}` : sh`${words}`,
  );
  if (task.async) return toolJob(lines(setting.preamble, script), { reader: 'pip', known: { changed: created, data } });
  const result = await setting.run(script, task);
  if (result.rc !== 0) throw new ModuleFailure(`stdout: ${result.stdout}\n:stderr: ${result.stderr}`, { cmd });
  const read = readJob(result, 0);
  return { ...read, changed: read.changed || created, data: { ...data, ...read.data } };
}

/** The arguments that a result repeats. */
function echoed(args: PipArgs, environment: string | undefined): Record<string, Plain> {
  const { name, version, state, requirements, virtualenv, chdir } = args;
  return {
    state,
    name: name ?? null,
    version: version ?? null,
    requirements: requirements ?? null,
    virtualenv: (virtualenv && (chdir || isExpanded(virtualenv)) ? environment : virtualenv) ?? null,
  };
}

function wantedPackages({ name, version: given, state }: PipArgs, task: TaskContext): string[] {
  const [wanted, version] = [joinRequirements(name ?? []), given?.trim()];
  if (version && state === 'latest') throw new ModuleFailure('state=latest cannot go with a version');
  if (!version || wanted.length === 0) return wanted;
  const [, project, rest] = /^([\w.-]+\s*(?:\[.*\])?)\s*([<>=!~].*)?$/.exec(wanted[0] ?? '') ?? [];
  if (wanted.length > 1 || rest) throw new ModuleFailure('version needs a single name that has no version of its own');
  if (project && /^[\d<>=!~]/.test(version)) return [`${project}${/^\d/.test(version) ? '==' : ''}${version}`];
  task.warn(`The version "${version}" is passed over: pip takes only a number or a range, and only for a plain name.`);
  return wanted;
}

function settingOf(args: PipArgs, host: Host, task: TaskContext): Setting {
  if (args.umask && !/^(0o)?[0-7]{1,4}$/.test(args.umask)) throw new ModuleFailure('umask must be an octal integer');
  const interpreter = chosenPython(host, task) ?? discoveredPython(host, task);
  const [python, { name, word }, folder] = [variable(), variable(), variable()];
  const preamble = lines(
    PLAIN_LOCALE,
    sh`${python.name}=${interpreter ?? sh`$(command -v python3)`}`,
    sh`${name}=${expandingWord(args.virtualenv ?? '')}`,
    // Without chdir, a relative path must not lead into the login's own folder.
    sh`${folder.name}=${args.chdir ? expandingWord(args.chdir) : sh`\${TMPDIR:-/tmp}`}`,
    sh`case ${folder.word} in /*) ;; *) ${folder.name}=$PWD/${folder.word};; esac`,
    // As in Ansible, `chdir` need not exist: in check mode, an earlier task has only said that it would make it.
    sh`if [ -d ${folder.word} ]; then cd ${folder.word}; else cd /; fi || exit`,
    args.umask ? sh`umask ${args.umask.replace('0o', '')}` : undefined,
    args.break_system_packages && sh`export PIP_BREAK_SYSTEM_PACKAGES=1`,
    args.virtualenv
      ? sh`case ${word} in /*) ;; *) ${name}=${folder.word}/${word};; esac; PATH=${word}/bin:$PATH`
      : undefined,
  );
  // The interpreter may be several words, such as `/usr/bin/env python3`.
  const unquoted = raw(`$${python.name}`);
  return {
    preamble,
    python: unquoted,
    environment: word,
    run: (script, live) => runTool(host, lines(preamble, script), { live }),
  };
}

function creationOf(args: PipArgs, { python, environment }: Setting): Script {
  const [program = '', ...words] = splitWords(args.virtualenv_command);
  const builtIn = program === 'pyvenv' || words.includes('venv');
  if (builtIn && args.virtualenv_python)
    throw new ModuleFailure('virtualenv_python cannot be used with the venv module');
  const chosen = args.virtualenv_python ? ['-p', args.virtualenv_python] : [];
  const own = flag(!builtIn && !args.virtualenv_python, sh`-p "${python}"`);
  const shared = flag(args.virtualenv_site_packages, '--system-site-packages');
  const command = expandedWords([program, ...words, ...shared, ...chosen]);
  return lines(command.assignments, sh`${command.words} ${own} ${environment}`);
}

/** The words that start pip. */
async function findPip({ executable, virtualenv }: PipArgs, { python, environment, run }: Setting): Promise<string[]> {
  const { name, word } = variable();
  let search = sh`if ${python} -c 'import pip' 2>/dev/null; then printf '%s\n' ${python} -m pip; else command -v pip3; fi`;
  if (executable) search = sh`${name}=${expandingWord(executable)}; command -v -- ${word}`;
  if (virtualenv) search = sh`command -v ${environment}/bin/pip3 || command -v ${environment}/bin/pip`;
  const { rc, stdout, stderr } = await run(search);
  if (rc !== 0) throw new ModuleFailure(stderr || `The host has no ${executable ?? 'pip'}. Install it first.`);
  return nonEmptyLines(stdout);
}

/** As in Ansible, what only the index could answer counts as a change. */
async function predict(args: PipArgs, wanted: string[], setting: Setting): Promise<Report> {
  const { state } = args;
  const program = await findPip(args, setting);
  if (args.extra_args || args.requirements || (state !== 'present' && state !== 'absent')) return { changed: true };
  const { rc, stdout, stderr } = await setting.run(sh`${program} ${LIST}`);
  if (rc !== 0) throw new ModuleFailure(`Cannot list the packages: ${stderr}`);
  const installed = new Map(nonEmptyLines(stdout).map((line) => [projectOf(line), line.replace(/^[\w.-]*/, '')]));
  const data = { cmd: [...program, 'list', '--format=freeze'].join(' '), stdout, stderr };
  const absent = state === 'absent';
  const changes = wanted
    .map(projectOf)
    .filter((name) => installed.has(name) === absent)
    .map((name) => packageChange(name, installed.get(name)?.replace(/^=+/, ''), absent ? undefined : ''));
  if (absent || changes.length > 0) return { changed: changes.length > 0, changes, data };
  const ranges = wanted.filter((each) => !['', installed.get(projectOf(each))].includes(each.replace(/^[\w.-]*/, '')));
  if (ranges.length === 0) return { data };
  // pip itself knows best whether a version is within a range.
  const tried = await setting.run(sh`${program} install --dry-run --no-index --no-deps -- ${ranges}`);
  return { changed: tried.rc !== 0 || tried.stdout.includes('Would install'), data };
}
