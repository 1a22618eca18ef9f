import { type Script, sh } from '../../transport/sh.ts';
import { type Variable, variable } from '../shell/words.ts';
import { has } from '../system/tools.ts';
import type { Collector } from './probe.ts';

const PYTHON_CODE = `import sys
try:
    import _ssl
    tls = 1
except ImportError:
    tls = 0
print(" ".join(map(str, tuple(sys.version_info) + (tls, getattr(getattr(sys, "implementation", 0), "name", "CPython"), sys.executable))))`;

/** As in Ansible, the newest comes first. */
const PYTHONS = [14, 13, 12, 11, 10, 9].map((minor) => `/usr/bin/python3.${minor}`);
const OTHER_PYTHONS = ['/usr/bin/python3', 'python3', '/usr/libexec/platform-python', 'python'];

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
  commands({ interpreter = 'auto' }) {
    const program = variable();
    const { name, word } = program;
    const programs = [...(interpreter.startsWith('auto') ? [] : [interpreter]), ...PYTHONS, ...OTHER_PYTHONS];
    return {
      python: sh`for ${name} in ${programs}; do
${has(word)} && { ${fromVersion(program)} || ${word} -ESc ${PYTHON_CODE}; } && break; done`,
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
