import { lines, quote, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { textToBytes } from '../../values/text-bytes.ts';
import { runAsJob } from '../jobs/follow.ts';
import type { Invocation } from '../jobs/job.ts';
import { type Args, type Decision, ModuleFailure, type Options, type TaskContext } from '../types.ts';
import { launchOf, refuse } from './launch.ts';
import { commandResult, liveOutput } from './result.ts';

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

export function decideCommand(
  { argv, expanded, cmd }: Words,
  args: Args<typeof COMMAND_OPTIONS>,
  host: Host,
  task: TaskContext,
): Decision {
  if (cmd.length === 0) throw new ModuleFailure('no command given', { rc: 256 });
  if (argv.some((word) => word.includes('\0'))) throw new ModuleFailure('a command cannot hold a NUL character');
  const { chdir, creates, removes } = args;
  const { conditions, checks, program } = launchOf({ argv, expanded, chdir, creates, removes });
  const stdin = args.stdin ? textToBytes(args.stdin + (args.stdin_add_newline ? '\n' : '')) : undefined;
  const invoke = (check: boolean): Invocation => ({
    cmd,
    line: argv.map(quote).join(' '),
    stripEmptyEnds: args.strip_empty_ends,
    check,
    conditional: creates !== undefined || removes !== undefined,
    start: Date.now(),
  });
  return {
    kind: 'unpredictable',
    predict: async () => commandResult(invoke(true), await host.run(lines(conditions, refuse('check'))), Date.now()),
    async apply() {
      const invocation = invoke(false);
      if (task.async) {
        return runAsJob(
          { script: lines(checks, sh`exec ${program}`), stdin, account: invocation },
          task.async,
          host,
          task,
        );
      }
      const result = await host.run(checks, { program, stdin, onOutput: liveOutput(task) });
      return commandResult(invocation, result, Date.now());
    },
  };
}
