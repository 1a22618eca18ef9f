/**
 * What is said to a host's shell. A request is one command line, and marks on both streams end its reply.
 *
 * A command can leave a daemon that holds its output, and what that writes must never land in a later reply. Two new
 * `cat`s for each command would prevent it, but cost more than most commands do. So each stream has two pipes that
 * are used in turn, and one lasting `cat 3 4 3 4 …` that relays them. After a command the shell writes `exited` to
 * the pipe in use, closes it, and writes `drained` to the other. `cat` gets there only when no process holds the first
 * any more, so `drained` proves that the shell is clean. This needs Linux, where /proc reopens a pipe. Elsewhere a
 * shell serves one isolated command and exits.
 *
 * Descriptors: 3 and 4 are the pipes of standard output, 5 and 6 those of standard error, and 7 writes to the one
 * in use. The shell's own messages go to pipe 8, since a `Killed` there is all that tells a signal from an exit code.
 */
import { InputError } from '../values/errors.ts';
import { printMark } from './marks.ts';
import { quote } from './sh.ts';

/** The requests that one shell's relays serve. */
export const RELAYED_REQUESTS = 1024;

/** Input up to this size travels inside the request. It fits a pipe, so writing it never blocks. */
export const INLINE_INPUT_BYTES = 64 * 1024;

/** Linux refuses an argument or variable above 128 KiB, and a character takes up to three bytes. */
const VARIABLE_LENGTH = 40_000;

const PIPES = [3, 4, 5, 6, 8];
const CLOSE_PRIVATE = '2>&7 3<&- 4<&- 5<&- 6<&- 7>&- 8<&-';

/** Prepares a new shell, which answers `ready PID [RELAY RELAY]`. */
export function greeting(token: string): string {
  const onBoth = (text: string, format = '', words = ''): string =>
    `${printMark(token, text + format, words)}; ${printMark(token, text)} >&7`;
  const relay = (pipes: string, to: string): string =>
    `(trap '' HUP TERM; cd /proc/self/fd && exec cat ${pipes.repeat(RELAYED_REQUESTS / 2 + 1)}) ${to} 2>/dev/null 7>&- 9>&- &`;
  // Here-documents are pipes in dash, busybox and bash from 5.1. Older bash gets them by process substitution.
  return `{
__ph_setsid= __ph_relays=
for __ph in /usr/bin/setsid /bin/setsid; do [ -x $__ph ] && __ph_setsid=$__ph; done
[ -n "$__ph_setsid" ] || trap : TERM
if [ -d /proc/self/fd ]; then
command exec ${PIPES.map((pipe) => `${pipe}<<E`).join(' ')}
${PIPES.map(() => '\nE').join('\n')}
if [ -n "$BASH_VERSION" ] && [ ! -p /proc/self/fd/3 ]; then
set +o posix; eval 'exec ${PIPES.map((pipe) => `${pipe}< <(echo)`).join(' ')}'; set -o posix
fi
fi
if [ -p /proc/self/fd/3 ] && true >/proc/self/fd/3; then
${PIPES.map((pipe) => `read __ph <&${pipe}`).join('; ')}
exec 9>&1 7>&2 >/proc/self/fd/3 2>/proc/self/fd/5
${relay('3 4 ', '>&9')}
__ph_relays=$!
${relay('5 6 ', '>&7')}
__ph_relays="$__ph_relays $!"
exec 7>&2 2>/proc/self/fd/8 9>&-
trap 'kill -9 $__ph_relays' EXIT
else
exec 7>&2 2>/dev/null
fi
__ph_exited() {
__ph=$? __ph_note=
if [ $__ph -gt 128 ] && [ -n "$__ph_relays" ]; then
echo . >&2; while read -r __ph_line <&8 && [ "$__ph_line" != . ]; do __ph_note=signal; done
fi
${onBoth('exited', ' %s %s', '$__ph "$__ph_note"')}
}
__ph_turn() { exec >/proc/self/fd/$1 7>/proc/self/fd/$2; ${onBoth('drained')}; }
${onBoth('ready', ' %s %s', '$$ "$__ph_relays"')}
}
`;
}

export interface Job {
  script: string;
  environment: Readonly<Record<string, string>>;
  executable: string;
  isolated: boolean;
  program: string | undefined;
}

/** The code that a subshell runs for a job. Its environment and script appear on no command line. */
export function jobCode(job: Job): string {
  let code = '';
  for (const name in job.environment) {
    if (!/^[A-Za-z_]\w*$/.test(name)) throw new InputError(`"${name}" cannot be the name of an environment variable`);
    code += `export ${name}=${quote(job.environment[name] ?? '')}\n`;
  }
  if (job.program !== undefined) return `${code}${job.script}\nexec $__ph_setsid ${job.program}`;
  // Playhead's own probes need the standard tools, whatever PATH the task gives its commands.
  if (!job.isolated) return `${code}${'PATH' in job.environment ? 'PATH=$PATH:/usr/bin:/bin\n' : ''}${job.script}`;
  const parts = job.script.match(new RegExp(`[^]{1,${VARIABLE_LENGTH}}`, 'gu')) ?? [''];
  const names = parts.map((_, index) => `__ph_${index}`);
  code += parts.map((part, index) => `export ${names[index]}=${quote(part)}\n`).join('');
  const start = `eval "unset ${names.join(' ')}; $${names.join('$')}"`;
  return `${code}exec $__ph_setsid ${quote(job.executable)} -c ${quote(start)}`;
}

/** Runs code with no input, with the given bytes, or with all that follows the mark `send` on the channel. */
export function request(token: string, code: string, input: Buffer | 'streamed' | undefined): string {
  const subshell = `(eval ${quote(code)}) ${CLOSE_PRIVATE}`;
  if (input === undefined) return `${subshell} </dev/null; __ph_exited`;
  const source = input === 'streamed' ? `${printMark(token, 'send')}; cat` : `printf '${printfFormat(input)}'`;
  return `${source} 2>/dev/null | ${subshell}; __ph_exited`;
}

/** Ends the request numbered `count`, from 1, on a shell with relays. */
export function turn(count: number): string {
  return count % 2 === 1 ? '; __ph_turn 4 6' : '; __ph_turn 3 5';
}

/** Ends a shell's last request. The relays are left to finish by themselves. */
export const LEAVE = '; trap - EXIT; exit';

const OCTAL = Array.from({ length: 256 }, (_, byte) => `\\${byte.toString(8).padStart(3, '0')}`);

/** A format that makes `printf` print exactly these bytes. It is safe between single quotes. */
export function printfFormat(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/^-|[^\n -~]|[%'\\]/g, (byte) => OCTAL[byte.charCodeAt(0)] ?? '');
}
