import { quote } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { type Args, ModuleFailure, type ModuleResult, type Options, type TaskContext } from '../types.ts';
import { runAsJob } from './job.ts';
import { launchScript } from './launch.ts';
import { commandResult, type Invocation, liveOutput } from './result.ts';

/** The options of both `command` and `shell`. */
export const COMMAND_OPTIONS = {
  _raw_params: { type: 'str' },
  cmd: { type: 'str' },
  argv: { type: 'list' },
  chdir: { type: 'path' },
  creates: { type: 'path' },
  removes: { type: 'path' },
  executable: { type: 'str' },
  stdin: { type: 'str' },
  stdin_add_newline: { type: 'bool', default: true },
  strip_empty_ends: { type: 'bool', default: true },
} as const satisfies Options;

interface Words {
  argv: readonly string[];
  expanded: number;
  cmd: Invocation['cmd'];
}

export async function runCommand(
  { argv, expanded, cmd }: Words,
  args: Args<typeof COMMAND_OPTIONS>,
  host: Host,
  task: TaskContext,
): Promise<ModuleResult> {
  if (cmd.length === 0) throw new ModuleFailure('no command given', { rc: 256 });
  if (argv.some((word) => word.includes('\0'))) throw new ModuleFailure('a command cannot hold a NUL character');
  const { chdir, creates, removes } = args;
  const { script, program } = launchScript({ argv, expanded, chdir, creates, removes }, task.check);
  const stdin = args.stdin ? args.stdin + (args.stdin_add_newline ? '\n' : '') : undefined;
  const invocation: Invocation = {
    cmd,
    line: argv.map(quote).join(' '),
    stripEmptyEnds: args.strip_empty_ends,
    check: task.check,
    conditional: Boolean(creates || removes),
    start: Date.now(),
  };
  if (task.async) return runAsJob({ code: `${script}\nexec ${program}`, stdin, invocation }, task.async, host, task);
  const result = await host.run(script, { program, stdin, onOutput: liveOutput(task) });
  return commandResult(invocation, result, Date.now());
}
