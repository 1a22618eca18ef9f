import { type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { str } from '../../values/repr.ts';
import { splitWords } from '../../values/shell-words.ts';
import { toList } from '../arguments/convert.ts';
import { scopeOfHost } from '../commands/host-variable.ts';
import { type Variable, variable } from '../shell/words.ts';
import { has } from '../system/tools.ts';
import type { TaskContext } from '../types.ts';
import type { Collector } from './probe.ts';

const PYTHON_CODE = `import sys
try:
    import _ssl
    tls = 1
except ImportError:
    tls = 0
print(" ".join(map(str, tuple(sys.version_info) + (tls, getattr(getattr(sys, "implementation", 0), "name", "CPython"), sys.executable))))`;

const NEWEST_FIRST = [15, 14, 13, 12, 11, 10, 9, 8].map((minor) => `python3.${minor}`);
const OTHER_PYTHONS = ['/usr/bin/python3', 'python3', '/usr/libexec/platform-python', 'python'];
/** RHEL 8 is the one system where the first is there. */
const SYSTEM_PYTHONS = ['/usr/libexec/platform-python3.6', '/usr/bin/python3'];

/** The chosen Python, and then those that Ansible's discovery tries. No native module needs the chosen one to be there. */
export function pythonsToTry(chosen: string | undefined, host: Host, task: TaskContext): string[][] {
  const scope = scopeOfHost(host, task);
  const listed =
    toList(task.templar.resolve(scope.get('ansible_interpreter_python_fallback') ?? [], scope) ?? []) ?? [];
  const own = task.settings.ansible.rules.discoversNewestPython ? [] : SYSTEM_PYTHONS;
  const programs = [...own, ...listed.map((each) => str(each).trim()), ...NEWEST_FIRST, ...OTHER_PYTHONS];
  return [...(chosen === undefined ? [] : [splitWords(chosen)]), ...programs.map((program) => [program])];
}

/**
 * Prints what PYTHON_CODE would, for a system's own final release of CPython with its `_ssl`, and fails for any other.
 * Starting Python is a fifth of gathering facts, and `-V` ends before that.
 */
function fromVersion({ word }: Variable): Script {
  return sh`(case ${word} in /usr/bin/python3*) ;; *) exit 1 ;; esac
set -- $(exec ${word} -V); [ $# = 2 ] || exit
case $2 in *[!0-9.]*) exit 1 ;; 3.*.*) ;; *) exit 1 ;; esac
set -- "$2" /usr/lib*/"python\${2%.*}"/lib-dynload/_ssl.cpython*.so; [ -e "$2" ] || exit
IFS=.; echo $1 final 0 1 cpython ${word})`;
}

export const python: Collector = {
  commands({ pythons = [] }) {
    const program = variable();
    const { name, word } = program;
    const phrases = pythons.filter((words) => words.length > 1).map((words) => sh`${words} -Sc ${PYTHON_CODE} ||`);
    return {
      python: sh`${phrases} for ${name} in ${pythons.filter((words) => words.length === 1).flat()}; do
${has(word)} || continue
case ${word} in /*) ;; *) ${name}=$(command -v ${word}) ;; esac
{ ${fromVersion(program)} || ${word} -ESc ${PYTHON_CODE}; } && break; done`,
    };
  },
  facts(seen) {
    const found = /^(\d+) (\d+) (\d+) (\w+) (\d+) (\d) (\w+) (.*)$/.exec(seen.output('python'));
    if (!found) return {};
    const [major, minor, micro, serial] = [1, 2, 3, 5].map((group) => Number(found[group]));
    const releaselevel = found[4];
    return {
      python: {
        version: { major, minor, micro, releaselevel, serial },
        version_info: [major, minor, micro, releaselevel, serial],
        executable: found[8],
        has_sslcontext: found[6] === '1',
        type: found[7],
      },
    };
  },
};

/** It comes with the facts of the platform. */
export const pythonVersion: Collector = {
  ...python,
  facts: (seen) => ({ python_version: /^\d+ \d+ \d+/.exec(seen.output('python'))?.[0].replaceAll(' ', '.') }),
};
