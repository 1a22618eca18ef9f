import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { findProgram } from '../project/disk.ts';
import { InputError } from '../values/errors.ts';

export const HOW_TO_INSTALL =
  'Install Ansible on this machine ("pipx install --include-deps ansible"), so that ansible-playbook is on PATH, ' +
  'or set PLAYHEAD_ANSIBLE_PYTHON to a Python that has it.';

/** The Python of the installed Ansible. Nothing is started to find it. */
export function findAnsiblePython(env: NodeJS.ProcessEnv): string | undefined {
  const onPath = (name: string): string | undefined => findProgram(name, env);
  const given = env.PLAYHEAD_ANSIBLE_PYTHON;
  if (given === 'none') return undefined;
  if (given) {
    const python = onPath(given);
    if (python) return python;
    throw new InputError(`PLAYHEAD_ANSIBLE_PYTHON is "${given}", which is not a program.`);
  }
  const script = onPath('ansible-playbook');
  if (script === undefined) return undefined;
  // pip names Python on the first line, or on the second where the path is long or has spaces.
  const head = readFileSync(script, 'utf8').split('\n', 2);
  const words = head.flatMap((line) => line.replace(/^#!/, '').match(/"[^"]*"|\S+/g) ?? []);
  const named = words.map((word) => word.replaceAll('"', '')).find((word) => /^python[\d.]*$/.test(basename(word)));
  // A version manager's shim is a shell script, with a Python of the same version beside it.
  return onPath(named ?? join(dirname(realpathSync(script)), 'python3'));
}
