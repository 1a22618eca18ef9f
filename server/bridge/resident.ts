/**
 * Ansible sends each module as a script for a new Python, with all the code that it imports. On Linux a shell keeps one
 * Python instead, python/resident.py, which is sent each archive of code once and forks for each module.
 */
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { lines, raw, type Script, sh } from '../transport/sh.ts';
import type { Errand, Host, LastingShell, RunResult } from '../transport/types.ts';
import { textToBytes } from '../values/text-bytes.ts';

const SOURCE = new URL('python/resident.py', import.meta.url);

/** Variables, then an interpreter by its path. */
const PYTHON_COMMAND = /^\s*((?:\w+=(?:[\w@%+=:,./-]|'[^']*'|"'")*\s+)*)(\/[\w@%+:,./-]+)(?: && sleep 0)?\s*$/;
/** The line that holds the code, as a zip archive in base64. Before 2.19 it has the first form. */
const ARCHIVE = /^( *ZIPDATA = |zip_data=)("""|')(UEsDB[\w+/=]*)\2/m;
/** Longer input is no module: reading it as one line would cost a shell more than is saved. */
const LARGEST_SCRIPT = 4 * 1024 * 1024;

/**
 * The variables that may be read before a module's own code runs: by the loader and the C library, by Python and what
 * its site hooks in, or by the imports that a resident keeps. Any other can be set in the fork.
 */
const READ_AT_START =
  /^_*(?:LD_|LANG|LC_|LOC|NLS|GCONV|GLIBC|MALLOC|OPENSSL|TZ|HOME$|TE?MP|PY|VIRTUAL_ENV|CONDA|SETUPTOOLS|COV|UNIX|ANSIBLE)/;

/** Tasks that differ in those often take turns, and each kind has a Python of its own. */
const RESIDENTS_OF_A_SHELL = 4;

/** A module's script, taken apart. */
export interface ModuleScript {
  /** What starts Python. */
  command: Script;
  interpreter: string;
  /** The part of the task's environment that Python starts with. */
  environment: Record<string, string>;
  /** All that the Python is started with. It serves only scripts for which this is the same. */
  start: string;
  archive: Buffer;
  /** A line with the remaining environment, and the script with a variable in the archive's place. */
  rest: Buffer;
}

interface Resident {
  pid: number;
  /** Their numbers, by digest. */
  archives: Map<string, number>;
}

/** Undefined for any other command or input. */
export function moduleScript(
  command: string,
  input: Buffer,
  environment: Readonly<Record<string, string>>,
): ModuleScript | undefined {
  const [, variables = '', interpreter] = PYTHON_COMMAND.exec(command) ?? [];
  if (interpreter === undefined || input.length > LARGEST_SCRIPT) return undefined;
  const text = input.toString('latin1');
  const [line, name = '', , archive = ''] = ARCHIVE.exec(text) ?? [];
  if (line === undefined) return undefined;
  // What the command sets must come last, and what a shell cannot export is refused as for any task.
  const ofCommand: string[] = variables.match(/\w+(?==)/g) ?? [];
  const isLate = ([key, value]: [string, string]): boolean =>
    !ofCommand.includes(key) && /^[A-Za-z_]\w*$/.test(key) && !READ_AT_START.test(key) && !value.includes('\0');
  const given = Object.entries(environment);
  const early = Object.fromEntries(given.filter((each) => !isLate(each)));
  const late = given.filter(isLate).map(([key, value]) => `${key}=${value}\0`);
  const rest = `${textToBytes(late.join('')).toString('base64')}\n${text.replace(ARCHIVE, `${name}__archive__`)}`;
  return {
    command: raw(`${variables}${interpreter}`),
    interpreter,
    environment: early,
    start: JSON.stringify([variables, interpreter, early]),
    archive: Buffer.from(archive, 'latin1'),
    rest: Buffer.from(rest, 'latin1'),
  };
}

export class Residents {
  /** For each shell by their start, the one that was used longest ago first. */
  private readonly byShell = new WeakMap<LastingShell, Map<string, Resident>>();
  /** By machine, the last start that gave none. */
  private readonly unable = new Map<string, string>();
  private source: string | undefined;

  /** Undefined where no Python can stay. Nothing has run then. */
  async run(host: Pick<Host, 'run'>, machine: string, module: ModuleScript): Promise<RunResult | undefined> {
    if (this.unable.get(machine) === module.start) return undefined;
    const digest = hash('sha256', module.archive);
    for (;;) {
      let sent!: { shell: LastingShell; kept: Map<string, Resident>; resident: Resident | undefined };
      const errand: Errand = (shell) => {
        const kept = this.byShell.get(shell) ?? new Map<string, Resident>();
        this.byShell.set(shell, kept);
        const resident = kept.get(module.start);
        sent = { shell, kept, resident };
        const found = resident ? sh`__ph_python=${resident.pid}` : this.starting(module, makeRoom(kept));
        return { script: lines(found, CALL), stdin: request(module, digest, resident?.archives) };
      };
      const result = await host.run(errand, { environment: module.environment });
      const { shell, kept, resident } = sent;
      kept.delete(module.start);
      const [line, pid] = /^(\d+)\n/.exec(result.stdout.toString('latin1', 0, 12)) ?? [];
      if (line === undefined) {
        // One that was there has been ended, or has found that a new Python would differ from it.
        if (resident) continue;
        this.unable.set(machine, module.start);
        return undefined;
      }
      const { archives = new Map<string, number>() } = resident ?? {};
      if (!archives.has(digest)) archives.set(digest, archives.size);
      // One that has ended may have had the same process id.
      for (const [start, other] of kept) if (other.pid === Number(pid)) kept.delete(start);
      kept.set(module.start, { pid: Number(pid), archives });
      shell.lodgers.clear();
      for (const each of kept.values()) shell.lodgers.add(each.pid);
      return { ...result, stdout: result.stdout.subarray(line.length) };
    }
  }

  private starting({ command, interpreter }: ModuleScript, replaced: Resident | undefined): Script {
    this.source ??= readFileSync(SOURCE, 'utf8');
    const last = `run(serve(%d, ${JSON.stringify(interpreter).replaceAll('%', '%%')}))`;
    return sh`${replaced ? sh`__ph_python=${replaced.pid}; ! ${IS_OURS} || kill $__ph_python` : []}
[ -p /proc/$$/fd/8 ] || exit
__ph_python=$(printf ${`%s${last}`} ${this.source} $$ | ${command} 2>/dev/null)`;
  }
}

/** Gives the one that is to end before another starts. */
function makeRoom(kept: Map<string, Resident>): Resident | undefined {
  if (kept.size < RESIDENTS_OF_A_SHELL) return undefined;
  const [[start, oldest]] = [...kept] as [[string, Resident]];
  kept.delete(start);
  return oldest;
}

/** A process id may have been given out again. See transport/protocol.ts for the pipe. */
const IS_OURS = sh`[ /proc/$__ph_python/fd/0 -ef /proc/$$/fd/8 ]`;

/** Prints the resident's process id before the module starts, and nothing if none does. It starts no process. */
const CALL = sh`${IS_OURS} && read -r __ph __ph_line </proc/self/stat || exit
exec 4</proc/$__ph_python/fd/4 5<&0 6>&1
echo $__ph >/proc/$__ph_python/fd/3 && read -r __ph <&4 && exit $__ph`;

function request({ archive, rest }: ModuleScript, digest: string, sent = new Map<string, number>()): Buffer {
  const fresh = sent.has(digest) ? Buffer.alloc(0) : archive;
  const header = [sent.get(digest) ?? sent.size, fresh.length].map((each) => String(each).padStart(10));
  return Buffer.concat([Buffer.from(header.join('')), fresh, rest]);
}
