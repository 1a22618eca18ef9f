import { quote } from '../../transport/sh.ts';
import { expandingWord } from '../remote-file/script.ts';

/** A command, and the conditions for running it. */
export interface Command {
  argv: readonly string[];
  /** How many of the first words have `~` and `$VARIABLES` expanded. */
  expanded: number;
  chdir: string | undefined;
  creates: string | undefined;
  removes: string | undefined;
}

/** Why a command was not started. The host prints it in place of the command's output. */
export type Refusal = 'chdir' | 'creates' | 'removes' | 'check' | 'missing' | 'forbidden';

const REFUSAL_MARK = '\u001eplayhead ';

export const REFUSE = `__ph_refuse() { printf '\\036playhead %s %s' "$1" "$2"; exit 0; }`;

/** Python's `glob` finds a broken link too. */
const EXISTS = `__ph_exists() { IFS=; for __ph in $1; do [ -e "$__ph" ] || [ -L "$__ph" ] && return; done; }`;

/** `command -v` would also find the shell's own built-ins, which cannot be started. */
const FIND_PROGRAM = `__ph_find() {
__ph_why=missing
case $1 in */*) __ph_in=: ;; *) __ph_in=$PATH: ;; esac
while [ -n "$__ph_in" ]; do
__ph=\${__ph_in%%:*} __ph_in=\${__ph_in#*:}; __ph=\${__ph:+$__ph/}$1
if [ -e "$__ph" ]; then [ -f "$__ph" ] && [ -x "$__ph" ] && return; __ph_why=forbidden; fi
done
__ph_refuse $__ph_why "$1"
}`;

/** The checks and the command, for one round trip. The checks use only built-ins, so they start no process. */
export function launchScript(command: Command, check: boolean): { script: string; program: string } {
  const { argv, expanded, chdir, creates, removes } = command;
  const lines = [REFUSE];
  const words = argv.map((word, index) => {
    if (index >= expanded || !/^~|\$/.test(word)) return quote(word);
    lines.push(`__ph_word${index}=${expandingWord(word)}`);
    return `"$__ph_word${index}"`;
  });
  if (creates) lines.push(`__ph_creates=${expandingWord(creates)}`);
  if (removes) lines.push(`__ph_removes=${expandingWord(removes)}`);
  if (chdir) {
    lines.push(`__ph=${expandingWord(chdir)}; CDPATH= cd -P -- "$__ph" 2>/dev/null || __ph_refuse chdir "$__ph"`);
  }
  if (creates || removes) lines.push(EXISTS);
  if (creates) lines.push('__ph_exists "$__ph_creates" && __ph_refuse creates "$__ph_creates"');
  if (removes) lines.push('__ph_exists "$__ph_removes" || __ph_refuse removes "$__ph_removes"');
  lines.push(check ? '__ph_refuse check' : `${FIND_PROGRAM}\n__ph_find ${words[0]}`);
  return { script: lines.join('\n'), program: words.join(' ') };
}

export function refusalIn(stdout: Buffer): { refusal: Refusal; path: string } | undefined {
  if (stdout.toString('latin1', 0, REFUSAL_MARK.length) !== REFUSAL_MARK) return undefined;
  const [, refusal, path = ''] =
    /^(chdir|creates|removes|check|missing|forbidden) (.*)$/s.exec(stdout.toString('utf8', REFUSAL_MARK.length)) ?? [];
  return refusal ? { refusal: refusal as Refusal, path } : undefined;
}
