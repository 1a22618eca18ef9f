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
 * 9 belongs to login-watch.ts.
 */
import { InputError } from '../values/errors.ts';
import { HELPER_NAME, takeName } from './left-running.ts';
import { type LoginWatch, watchLogin } from './login-watch.ts';
import { printMark } from './marks.ts';
import { lines, quote, raw, type Script, sh } from './sh.ts';
import { stopScript } from './stop.ts';

/** The requests that one shell's relays serve. */
export const RELAYED_REQUESTS = 1024;

/** Input up to this size travels inside the request. It fits a pipe, so writing it never blocks. */
export const INLINE_INPUT_BYTES = 64 * 1024;

/** Linux refuses an argument or variable above 128 KiB, and a character takes up to three bytes. */
const VARIABLE_LENGTH = 40_000;

const PIPES = [3, 4, 5, 6, 8];
const CLOSE_PRIVATE = '2>&7 3<&- 4<&- 5<&- 6<&- 7>&- 8<&- 9<&-';

/**
 * Runs a relay, and waits for it, since the shell would never learn of its death. After that the output is thrown
 * away, or a command whose link was lost would block for ever on a full pipe.
 */
function relay(token: string, pipes: string, to: number): Script {
  return sh`(exec >&${to} 2>/dev/null 7>&- 9>&-; trap '' HUP TERM; trap 'kill -9 $!; wait $!; exit' USR1
set -- ${raw(pipes.repeat(RELAYED_REQUESTS / 2 + 1))}
(cd /proc/self/fd && exec cat "$@") & wait $! && exit
trap '' PIPE; ${printMark(token, 'broken')}; cd /proc/self/fd && exec cat "$@" >/dev/null) &
__ph_relays="$__ph_relays $!"`;
}

/** On the controller, a command does not outlive its runner. See `localChannel`. */
const GUARD = sh`if [ -S /proc/self/fd/9 ]; then
(exec <&9 >/dev/null 2>&1 7>&- 9>&-; trap '' HUP TERM; read -r __ph && exit
read -r __ph __ph_line </proc/self/stat
${stopScript(sh`$$`, [sh`$__ph_relays $__ph`], 'HUP')}) &
__ph_guard=$!
fi`;

export interface Duties {
  watch: LoginWatch | undefined;
  local: boolean;
  /** See left-running.ts. */
  name: string | undefined;
}

/** Prepares a new shell, which answers `ready PID [RELAY RELAY [GUARD]]`. */
export function greeting(token: string, { watch, local, name }: Duties): Script {
  const onBoth = (text: string, ...words: Script[]): Script =>
    sh`${printMark(token, text + ' %s'.repeat(words.length), ...words)}; ${printMark(token, text)} >&7`;
  const each = (code: (pipe: number) => Script): Script[] => PIPES.map(code);
  // Here-documents are pipes in dash, busybox and bash from 5.1. Older bash gets them by process substitution.
  return sh`__ph_setsid= __ph_relays= __ph_guard=
for __ph in /usr/bin/setsid /bin/setsid; do [ -x $__ph ] && __ph_setsid=$__ph; done
[ -n "$__ph_setsid" ] || trap : TERM
if [ -d /proc/self/fd ]; then
command exec ${each((pipe) => sh`${pipe}<<E`)}
${lines(each(() => raw('\nE')))}
if [ -n "$BASH_VERSION" ] && [ ! -p /proc/self/fd/3 ]; then
set +o posix; eval 'exec ${each((pipe) => sh`${pipe}< <(echo)`)}'; set -o posix
fi
fi
if [ -p /proc/self/fd/3 ] && true >/proc/self/fd/3; then
${lines(each((pipe) => sh`read __ph <&${pipe}`))}
exec 9>&1 7>&2 >/proc/self/fd/3 2>/proc/self/fd/5
${lines(name !== undefined && takeName(HELPER_NAME), relay(token, '3 4 ', 9), relay(token, '5 6 ', 7), local && GUARD)}
exec 7>&2 2>/proc/self/fd/8 9>&-
trap 'kill -s USR1 $__ph_relays $__ph_guard' EXIT
else
exec 7>&2 2>/dev/null
fi
${name ? takeName(name) : []}
__ph_exited() {
__ph=$? __ph_note=
if [ $__ph -gt 128 ] && [ -n "$__ph_relays" ]; then
echo . >&2; while read -r __ph_line <&8 && [ "$__ph_line" != . ]; do __ph_note=signal; done
fi
${onBoth('exited', sh`$__ph`, sh`"$__ph_note"`)}
}
__ph_turn() { exec >/proc/self/fd/$1 7>/proc/self/fd/$2; ${onBoth('drained')}; }
${watch ? watchLogin(token, watch) : []}
${onBoth('ready', sh`$$`, sh`"\${__ph_relays# }"`, sh`"$__ph_guard"`)}`;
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

/**
 * How input that is too big for the request follows it, after the mark `send`. The end of the channel ends it, and a
 * lost connection looks the same. So `stored` input is followed by the token, and is kept in a file without a name
 * until that has come.
 */
export type Delivery = 'streamed' | 'stored';

function store(token: string): Script {
  return sh`for __ph in \${TMPDIR:+"$TMPDIR"} /var/tmp /tmp "$HOME"; do
__ph=$(exec mktemp "$__ph/playhead.XXXXXX" 2>&1) && command exec 3>"$__ph" 4<"$__ph" 5<"$__ph" 6<"$__ph" && break
false
done && rm -f "$__ph" && __ph_in=\${__ph%/*} && ${printMark(token, 'send')} &&
__ph=$(exec cat 2>&1 >&3) && [ "$(exec tail -c ${token.length} <&4)" = ${token} ] && __ph=$(exec wc -c <&5) ||
{ ${printMark(token, 'unstored %s', sh`"\${__ph_in:+in $__ph_in: }$__ph"`)}; exit; }
head -c $((__ph - ${token.length})) <&6`;
}

/** Runs code with no input, or with some. A shell runs no line that is cut short, so input inside it is whole. */
export function request(token: string, code: string, input: Buffer | Delivery | undefined): string {
  const subshell = `(eval ${quote(code)}) ${CLOSE_PRIVATE}`;
  if (input === undefined) return `${subshell} </dev/null; __ph_exited`;
  if (input === 'stored') return `(${store(token)} 2>/dev/null | ${subshell}); __ph_exited`;
  const source = input === 'streamed' ? `${printMark(token, 'send')}; cat` : `printf '${printfFormat(input)}'`;
  return `${source} 2>/dev/null | ${subshell}; __ph_exited`;
}

/** Ends the request numbered `count`, from 1, on a shell with relays. */
export function turn(count: number): string {
  return count % 2 === 1 ? '; __ph_turn 4 6' : '; __ph_turn 3 5';
}

/** Ends a shell's last request. The relays are left to finish by themselves. */
export const LEAVE = '; trap - EXIT; [ -z "$__ph_guard" ] || kill -s USR1 $__ph_guard; exit';

const OCTAL = Array.from({ length: 256 }, (_, byte) => `\\${byte.toString(8).padStart(3, '0')}`);

/** A format that makes `printf` print exactly these bytes. It is safe between single quotes. */
export function printfFormat(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/^-|[^\n -~]|[%'\\]/g, (byte) => OCTAL[byte.charCodeAt(0)] ?? '');
}
