// A command goes on when its runner is gone. On Linux a run's shells bear its name, by which another run finds them.
import { type Script, sh } from './sh.ts';
import type { Host } from './types.ts';

/** A process's name has at most 15 bytes. */
export function shellNameOf(run: string): string {
  return `ph-${run.slice(-12)}`;
}

/** What the shell forks from now on has this name too, until it becomes another program. */
export function takeName(name: string | Script): Script {
  return sh`printf %s ${name} 2>/dev/null >/proc/self/comm`;
}

/** The children that an idle shell has too. It holds no word, which a playbook's `pgrep` or `pkill` could match. */
export const HELPER_NAME = 'ph-';

/** Whether a shell of that run has a command going. Undefined where the host does not show its processes. */
export async function isStillRunning(host: Host, run: string): Promise<boolean | undefined> {
  const script = sh`${takeName(HELPER_NAME)} && read -r name </proc/self/comm && [ "$name" = ${HELPER_NAME} ] && [ -r /proc/1/stat ] || exit 2
shells=' ' parents=
for file in /proc/[0-9]*/stat; do
  read -r line 2>/dev/null <"$file" || continue
  set -- \${line##*) }
  case $line in *${`(${shellNameOf(run)})`}*) shells="$shells\${line%% *} " ;; *${`(${HELPER_NAME})`}*) continue ;; esac
  [ "$1" = Z ] || parents="$parents $2"
done
for parent in $parents; do case $shells in *" $parent "*) exit 0 ;; esac; done
exit 1`;
  const { rc } = await host.run(script, { asLoginUser: true });
  return rc === 0 || rc === 1 ? rc === 0 : undefined;
}
