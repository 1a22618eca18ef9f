import { lines, raw, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import { splitWords } from '../values/shell-words.ts';
import { refuseTogether } from './arguments/check.ts';
import { chosenPython, discoveredPython } from './commands/host-variable.ts';
import { defineModule } from './define.ts';
import { readJob } from './pip/outcome.ts';
import { joinRequirements, projectOf } from './pip/requirements.ts';
import { below, expandingWord, variable } from './shell/words.ts';
import { packageChange } from './system/decided.ts';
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
    const wanted = wantedPackages(args);
    const setting = settingOf(args, host, task);
    const missing = args.virtualenv
      ? (await setting.run(sh`[ -e ${setting.environment}/bin/activate ]`)).rc !== 0
      : false;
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
        if (!idle) return install(args, wanted, setting, missing, task);
        return { changed: missing, data: made && { ...echoed(args), stdout: made.stdout, stderr: made.stderr } };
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
  created: boolean,
  task: TaskContext,
): Promise<Report> {
  const { state, requirements } = args;
  const program = await findPip(args, setting);
  const dashed = wanted.some((each) => each.startsWith('-'));
  const extra = splitWords(args.extra_args ?? '');
  const isEdited = (at: number): boolean =>
    at === 0 ? !extra.includes('-e') : task.settings.ansible.rules.pipEditsEveryName;
  const subjects = args.editable
    ? wanted.flatMap((each, at) => [...flag(isEdited(at), '-e'), each])
    : [...flag(dashed, '--'), ...wanted];
  const cmd = [...program, ...ACTIONS[state], ...extra, ...valued('-r', args.requirements), ...subjects];
  const data = { cmd, ...echoed(args) };
  // pip reinstalls what comes from a repository or a folder every time, so there the outcome is compared.
  const compared = Boolean(requirements) || wanted.some((each) => /^(svn|git|hg|bzr)\+/.test(each));
  const [frozen, before] = [sh`"$(${program} freeze --all 2>/dev/null | cksum)"`, variable()];
  const script = compared ? sh`${before.name}=${frozen}; ${cmd} && printf '\0%s' ${before.word} ${frozen}` : sh`${cmd}`;
  if (task.async) return toolJob(lines(setting.preamble, script), { reader: 'pip', known: { changed: created, data } });
  const result = await setting.run(script, task);
  if (result.rc !== 0) throw new ModuleFailure(`stdout: ${result.stdout}\n:stderr: ${result.stderr}`, { cmd });
  const read = readJob(result, 0);
  return { ...read, changed: read.changed || created, data: { ...data, ...read.data } };
}

/** The arguments that a result repeats. */
function echoed({ name, version, state, requirements, virtualenv, chdir }: PipArgs): Record<string, Plain> {
  return {
    state,
    name: name ?? null,
    version: version ?? null,
    requirements: requirements ?? null,
    virtualenv: virtualenv && chdir && !/^[/~$]/.test(virtualenv) ? below(chdir, virtualenv) : (virtualenv ?? null),
  };
}

function wantedPackages({ name, version, state }: PipArgs): string[] {
  const wanted = joinRequirements(name ?? []);
  if (version && state === 'latest') throw new ModuleFailure('state=latest cannot go with a version');
  if (!version || wanted.length === 0) return wanted;
  if (wanted.length > 1 || /[<>=]/.test(wanted.join())) {
    throw new ModuleFailure('version needs a single name that has no version of its own');
  }
  return [`${wanted.join()}${/^\d/.test(version) ? '==' : ''}${version}`];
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
    sh`${folder.name}=${args.chdir ? expandingWord(args.chdir) : sh`\${TMPDIR:-/tmp}`}; CDPATH= cd -- ${folder.word} || exit`,
    args.umask ? sh`umask ${args.umask.replace('0o', '')}` : undefined,
    args.break_system_packages && sh`export PIP_BREAK_SYSTEM_PACKAGES=1`,
    args.virtualenv ? sh`case ${word} in /*) ;; *) ${name}=$PWD/${word};; esac; PATH=${word}/bin:$PATH` : undefined,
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
  const choice = builtIn ? [] : ['-p', args.virtualenv_python || sh`"${python}"`];
  const { name, word } = variable();
  return sh`${name}=${expandingWord(program)}; ${word} ${words} ${flag(args.virtualenv_site_packages, '--system-site-packages')} ${choice} ${environment}`;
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
  const data = { stdout, stderr };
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
