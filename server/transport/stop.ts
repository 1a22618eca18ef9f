import type { Shell } from './shell.ts';

/** Prints the id and parent of every process. Small hosts have /proc but no `ps`. */
const LIST_PROCESSES = `if [ -r /proc/self/stat ]; then
  for file in /proc/[0-9]*/stat; do
    read -r line <"$file" && set -- \${line##*) } && echo "\${line%% *} $2"
  done
else ps -A -o pid= -o ppid=; fi`;

/** All are halted first, so that none goes on because another has ended. They get two seconds to clean up after TERM. */
function killScript(targets: string): string {
  return `alive() { for target in ${targets}; do kill -s 0 -- $target && return; done; }
for signal in STOP TERM CONT; do kill -s $signal -- ${targets}; done
for pause in 0.02 0.08 0.2 0.2 0.5 1; do alive || exit 0; sleep $pause; done
kill -s KILL -- ${targets}`;
}

interface Process {
  pid: number;
  parent: number;
}

/**
 * Ends what `busy` is running, with its descendants and their process groups, through a second shell of the same
 * user. Daemons that earlier commands left are neither, so they live on.
 */
export async function stopCommand(busy: Shell, second: Shell): Promise<void> {
  const { stdout } = await second.send(LIST_PROCESSES, undefined, {}).result;
  const processes = [...stdout.toString().matchAll(/^ *(\d+) +(\d+)$/gm)].map(
    ([, pid, parent]): Process => ({ pid: Number(pid), parent: Number(parent) }),
  );
  const doomed = processes.filter(({ pid, parent }) => parent === busy.pid && !busy.relays.includes(pid));
  for (const { pid } of doomed) doomed.push(...processes.filter(({ parent }) => parent === pid));
  if (doomed.length === 0) return;
  // A negative number names the group that a process leads, if it leads one.
  const targets = doomed.flatMap(({ pid }) => [-pid, pid]);
  await second.send(killScript(targets.join(' ')), undefined, {}).result;
}
