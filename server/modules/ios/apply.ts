import { type CommandLine, CommandRejected, type DeviceCommand, DeviceError } from '../../transport/network/types.ts';
import { ModuleFailure } from '../types.ts';

/** How many of the applied lines a message quotes. The result's `applied` has all. */
const QUOTED_LINES = 20;

/** The command that types a banner. Its text is sent only once the device has asked for it. */
export function bannerCommand(name: string, text: string, delimiter: string): DeviceCommand {
  if (delimiter.length !== 1 || text.includes(delimiter)) {
    throw new ModuleFailure(
      `multiline_delimiter must be one character that "${name}" does not hold, not "${delimiter}"`,
    );
  }
  const asks = (shown: string): boolean => /End with the character/i.test(shown);
  return { text: `${name} ${delimiter}`, questions: [{ asks, answer: text ? `${text}\n${delimiter}` : delimiter }] };
}

/** Sends commands in configuration mode, up to the first that fails, and leaves that mode. */
export async function applyCommands(line: CommandLine, commands: readonly DeviceCommand[]): Promise<void> {
  const applied: string[] = [];
  let sending: string | undefined;
  await line.send('configure terminal');
  try {
    for (const command of commands) {
      // A saved configuration ends with `end`, and further lines may follow it.
      if (command.text === 'end' || command.text.startsWith('!')) continue;
      sending = command.text;
      await line.send(command);
      applied.push(sending);
      sending = undefined;
    }
    if (line.configuring) await line.send('end');
  } catch (error) {
    if (!(error instanceof DeviceError)) throw error;
    const rejected = error instanceof CommandRejected;
    // If `end` fails too, the session is closed, which also leaves the mode.
    if (rejected && line.configuring) await line.send('end').catch(() => {});
    throw new ModuleFailure(`${error.message}\n${account(applied)}`, {
      // A line that got no answer may have been applied.
      changed: applied.length > 0 || !rejected,
      applied,
      failed_command: sending,
    });
  }
}

function account(applied: string[]): string {
  if (applied.length === 0) return 'No line was applied before it.';
  const left = applied.length - QUOTED_LINES;
  const quoted = [...(left > 0 ? [`(${left} earlier lines)`] : []), ...applied.slice(-QUOTED_LINES)];
  return `These lines were already applied, and stay:\n  ${quoted.join('\n  ')}`;
}

export function readRunning(line: CommandLine, defaults: boolean): Promise<string> {
  return line.send(defaults ? 'show running-config all' : 'show running-config');
}

export async function save(line: CommandLine): Promise<void> {
  const questions = [/Destination filename \[.*\]\? ?$/, /\[confirm\] ?$/].map((pattern) => ({
    asks: (shown: string) => pattern.test(shown),
    answer: '',
  }));
  await line.send({ text: 'copy running-config startup-config', questions });
}
