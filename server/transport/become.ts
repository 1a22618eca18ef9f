import type { BecomeMethod } from '../config/become-plugins.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { splitWords } from '../values/shell-words.ts';
import { type Link, Transcript } from './link.ts';
import { printMark } from './marks.ts';
import { sh } from './sh.ts';
import { BecomeDenied, BecomeError } from './types.ts';

export interface Become {
  method: BecomeMethod;
  user: string;
  executable: string | undefined;
  flags: string | undefined;
  password: string | undefined;
  /** The folder to change to first. */
  directory: string | undefined;
}

interface Method {
  /** The words that run `code` in `shell` as the other user. */
  command(become: Become, shell: string, code: string, prompt: string): string[];
  /** Whether what it has written so far ends with its request for the password. */
  asks(text: string, prompt: string): boolean;
}

const METHODS: Readonly<Record<BecomeMethod, Method>> = {
  sudo: {
    command({ executable = 'sudo', flags = '-H -S -n', user, password }, shell, code, prompt) {
      // -n stays where there is no password to give: PAM counts a question without an answer as a failed attempt.
      const asking = password
        ? splitWords(flags)
            .map((flag) => (/^-[ABbEHiKknPSs]+$/.test(flag) ? flag.replace('n', '') : flag))
            .filter((flag) => flag !== '-' && flag !== '--non-interactive')
        : splitWords(flags);
      return [...splitWords(executable), ...asking, '-S', '-p', prompt, '-u', user, shell, '-c', code];
    },
    asks: (text, prompt) => text.includes(prompt),
  },
  su: {
    command({ executable = 'su', flags = '', user }, shell, code) {
      return [...splitWords(executable), ...splitWords(flags), user, '-c', String(sh`exec ${shell} -c ${code}`)];
    },
    // The prompt is translated, but it is always an unfinished line that ends with a colon.
    asks: (text) => /(?:^|\n)(?!su:)[^\n]+[:：] ?$/.test(text),
  },
  doas: {
    command({ executable = 'doas', flags = '', user }, shell, code) {
      return [...splitWords(executable), ...splitWords(flags), '-n', '-u', user, shell, '-c', code];
    },
    asks: () => false,
  },
};

export function isBecomeMethod(name: string): name is BecomeMethod {
  return Object.hasOwn(METHODS, name);
}

export function checkBecomeMethod(name: string): BecomeMethod {
  if (isBecomeMethod(name)) return name;
  throw new InputError(`the become method "${name}" is not supported here`, {
    help: didYouMean(name, Object.keys(METHODS)) ?? 'Use sudo, su or doas.',
  });
}

/** sudo has `requiretty`. */
export class TerminalNeeded extends BecomeError {}

interface Escalation {
  shell: string;
  seconds: number;
  /** Gives the command a controlling terminal. Its three streams stay the channel's, so they remain binary-safe. */
  terminal: boolean;
}

/**
 * Replaces the shell on a link with one of another user. The password is sent only in answer to a prompt: where none
 * is needed, the new shell would run it as a command.
 */
export function escalate(link: Link, become: Become, { shell, seconds, terminal }: Escalation): Promise<void> {
  const { method: name, user, password, directory } = become;
  const method = METHODS[name];
  const prompt = `[playhead ${link.token}] password:`;
  const code = `${printMark(link.token, 'became')}; ${sh`exec ${shell}`}`;
  let command = sh`exec ${method.command(become, shell, code, prompt)}`;
  if (terminal) {
    const inner = `${command} <&3 >&4 2>&5 3<&- 4>&- 5>&-`;
    command = sh`exec env SHELL=${shell} script -qc ${inner} /dev/null 3<&0 4>&1 5>&2 </dev/null >/dev/null`;
  }
  const said = new Transcript();
  let answered = false;
  return link.exchange<void>(
    `${directory ? sh`cd ${directory} || exit; ` : ''}${command}\n`,
    seconds,
    () => new BecomeError(said.after(`Timeout (${seconds}s) waiting for privilege escalation prompt`)),
    (resolve, reject) => ({
      data(_stream, chunk) {
        said.add(chunk);
        if (!method.asks(said.text, prompt)) return;
        if (!password) return reject(new BecomeError(`Missing ${name} password`));
        if (answered) return reject(new BecomeError(`Incorrect ${name} password`));
        answered = true;
        said.text = '';
        link.send(`${password}\n`);
      },
      mark: () => resolve(),
      ended(cause) {
        if (name === 'sudo' && !terminal && /\btty\b/.test(said.text)) return reject(new TerminalNeeded(said.text));
        if (!password && /(?:password|authentication|authorization) (?:is )?required/i.test(said.text)) {
          return reject(new BecomeError(`Missing ${name} password`));
        }
        const wrong = answered && name === 'su' && !/not available|failed to execute/.test(said.text);
        if (password) said.text = said.text.replaceAll(password, '********');
        reject(
          new (wrong ? BecomeError : BecomeDenied)(
            said.after(
              wrong
                ? 'Incorrect su password'
                : `${name} to ${user}${terminal ? ', which needs a terminal,' : ''} failed`,
              cause,
            ),
          ),
        );
      },
    }),
  );
}
