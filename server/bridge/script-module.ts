import { basename } from 'node:path';
import { ModuleFailure, type ModuleResult, type ActionContext } from '../modules/types.ts';
import { quote, raw, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { InputError } from '../values/errors.ts';
import { fromJson, toJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { bytesToText, textToBytes } from '../values/text-bytes.ts';
import { chosenPython, discoveredPython, hostVariable, remoteTmp } from '../modules/commands/host-variable.ts';
import { moduleResult } from './result.ts';
import { ensureFolder } from '../modules/shell/dialects.ts';
import { expandingWord } from '../modules/shell/words.ts';
import { JSON_ARGUMENTS, type ScriptStyle } from './script-style.ts';

/** A host must not add hosts to the inventory: only action plugins, which run on the controller, may. */
const OF_ACTIONS = new Set<Value>(['add_host', 'add_group']);

/** Runs a shell, binary or other plain module from `library/`, in one round trip and without Ansible. */
export async function runScriptModule(
  { path, style }: { path: string; style: ScriptStyle },
  args: Dict,
  host: Host,
  task: ActionContext,
): Promise<ModuleResult> {
  const given = new Dict([...args.entries(), ...internalArguments(host, task).entries()]);
  const content = task.files.openData(path, { from: task.position }).bytes();
  const assignments = given.entries().map(([name, value]) => `${quote(str(name))}=${quote(str(value))} `);
  // Only the host knows its folder, and ends the file with it.
  const [start, end] =
    style === 'assignments'
      ? [assignments.join(''), "_ansible_tmpdir='%s/' "]
      : [toJson(given).slice(0, -1), ', "_ansible_tmpdir": "%s/"}'];
  const file = textToBytes(start);
  const inside = (): string => `${start}, "_ansible_tmpdir": null}`;
  const program =
    style === 'json-inside' ? textToBytes(bytesToText(content).replaceAll(JSON_ARGUMENTS, inside)) : content;
  const interpreter = style === 'binary' ? [] : interpreterOf(path, content, host, task);
  // The arguments may be secret: they travel on standard input, into a private folder that goes whatever happens.
  // Its path stands between quotes in the file, and so may hold none.
  const script = sh`__ph_dir=${expandingWord(remoteTmp(host, task))}
case $__ph_dir in /*) ;; *) __ph_dir=$PWD/$__ph_dir ;; esac
case $__ph_dir in *[\"\'\\]*) __ph_dir=/var/tmp ;; esac
__ph_dir=$(${ensureFolder(sh`"$__ph_dir"`)} 2>/dev/null; mktemp -d "$__ph_dir/playhead.XXXXXX" 2>/dev/null || mktemp -d) || exit
trap 'rm -rf "$__ph_dir"' EXIT; trap 'exit 143' HUP INT TERM
cat >"$__ph_dir/both" && [ $(wc -c <"$__ph_dir/both") -eq ${file.length + program.length} ] || exit
{ head -c ${file.length} "$__ph_dir/both" && printf ${end} "$__ph_dir"; } >"$__ph_dir/args" && mkdir "$__ph_dir/bin" || exit
set -- "$__ph_dir/bin/"${basename(path)}
tail -c +${file.length + 1} "$__ph_dir/both" >"$1" && chmod 700 "$1" || exit
${interpreter} "$1" ${style === 'json-inside' ? [] : sh`"$__ph_dir/args"`} </dev/null`;
  const { rc, stdout, stderr } = await host.run(script, { stdin: Buffer.concat([file, program]), isolated: true });
  const result = parseOutput(bytesToText(stdout));
  if (result) return moduleResult(new Dict(result.entries().filter(([key]) => !OF_ACTIONS.has(key))), args, task);
  throw new ModuleFailure(`The module ${task.action} printed no JSON object. See module_stdout and module_stderr.`, {
    rc,
    module_stdout: bytesToText(stdout),
    module_stderr: bytesToText(stderr),
  });
}

function internalArguments(host: Host, task: ActionContext): Dict {
  return Dict.of({
    _ansible_check_mode: task.check,
    _ansible_no_log: task.hidden ?? false,
    _ansible_debug: false,
    _ansible_diff: task.diff,
    _ansible_verbosity: task.verbosity,
    _ansible_version: task.settings.ansible.full,
    _ansible_module_name: task.action,
    _ansible_shell_executable: task.settings.executable,
    _ansible_keep_remote_files: false,
    _ansible_remote_tmp: remoteTmp(host, task),
    _ansible_syslog_facility: hostVariable(task, 'ansible_syslog_facility') ?? 'LOG_USER',
    _ansible_selinux_special_fs: ['fuse', 'nfs', 'vboxsf', 'ramfs', '9p', 'vfat'],
    _ansible_socket: null,
  });
}

/** The first line's program, as shell words. `ansible_perl_interpreter` and its kin replace it. */
function interpreterOf(path: string, content: Buffer, host: Host, task: ActionContext): Script {
  const line = /^\ufeff?#!(.*)/.exec(content.toString())?.[1]?.trim();
  if (!line) throw new ModuleFailure(`The module ${path} does not start with an interpreter line (#!).`);
  const [program = '', ...options] = line.split(/\s+/);
  const name = basename(program);
  const chosen =
    name === 'python'
      ? (chosenPython(host, task) ?? discoveredPython(host, task))
      : hostVariable(task, `ansible_${name}_interpreter`, host);
  const fallback = name === 'python' ? sh`"$(command -v python3 || echo ${program})"` : sh`${program}`;
  return sh`${chosen === undefined ? fallback : raw(chosen)} ${options}`;
}

/** A module may print other lines before and after its result. */
function parseOutput(output: string): Dict | undefined {
  const lines = output.split('\n');
  const first = lines.findIndex((line) => line.trimStart().startsWith('{'));
  const last = lines.findLastIndex((line) => line.trimEnd().endsWith('}'));
  let result: Value;
  try {
    result = fromJson(lines.slice(first, last + 1).join('\n'));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  return result instanceof Dict ? result : undefined;
}
