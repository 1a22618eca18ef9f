import type { RunResult } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { pad, TimeDelta } from '../../values/durations.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { MATCHED } from '../../values/matched-words.ts';
import type { Invocation } from '../jobs/job.ts';
import type { Report, TaskContext } from '../types.ts';
import { type Refusal, refusalIn } from './launch.ts';

export interface CommandResult extends Report {
  data: Record<string, Plain>;
}

/** Python gives the number of a signal as a negative code. */
function returnCode({ rc, signal }: RunResult): number {
  return signal === undefined ? rc : -signal;
}

export function liveOutput(task: TaskContext): TaskContext['output'] {
  return (stream, chunk) => {
    if (!refusalIn(chunk)) task.output(stream, chunk);
  };
}

/** The result of `raw` and `script`, which leave the output as it is. */
export function plainResult(result: RunResult): Report {
  const rc = returnCode(result);
  const msg = rc === 0 ? undefined : 'non-zero return code';
  return {
    changed: true,
    failed: rc !== 0,
    data: { rc, stdout: bytesToText(result.stdout), stderr: bytesToText(result.stderr), msg },
  };
}

export function commandResult(invocation: Invocation, result: RunResult, end: number): CommandResult {
  const { cmd, start, stripEmptyEnds } = invocation;
  const text = (bytes: Buffer): string => {
    let length = bytes.length;
    while (stripEmptyEnds && (bytes[length - 1] === 0x0a || bytes[length - 1] === 0x0d)) length--;
    return bytesToText(bytes.subarray(0, length));
  };
  const refused = refusalIn(result.stdout);
  if (refused) return notRun(invocation, refused.refusal, refused.path);
  const rc = returnCode(result);
  return {
    changed: true,
    failed: rc !== 0,
    data: {
      changed: true,
      stdout: text(result.stdout),
      stderr: text(result.stderr),
      rc,
      cmd,
      start: timestamp(start),
      end: timestamp(end),
      delta: new TimeDelta(BigInt(Math.max(0, end - start) * 1000)).str().replace(/:\d\d$/, '$&.000000'),
      msg: rc === 0 ? '' : 'non-zero return code',
    },
  };
}

function notRun({ cmd, line, check, conditional }: Invocation, refusal: Refusal, path: string): CommandResult {
  const data = { stdout: '', stderr: '', rc: 0, cmd, start: null, end: null, delta: null };
  const unneeded = (state: string): CommandResult => ({
    data: {
      ...data,
      stdout: `skipped, since ${path} ${state}`,
      msg: MATCHED.commandUnneeded(path, state, check),
    },
  });
  const unstartable = (rc: number, cause: string): CommandResult => ({
    failed: true,
    data: { rc, stdout: '', stderr: '', cmd: line, msg: `Error executing command: [Errno ${rc}] ${cause}: '${path}'` },
  });
  switch (refusal) {
    case 'creates':
      return unneeded('exists');
    case 'removes':
      return unneeded('does not exist');
    case 'check':
      return {
        changed: conditional,
        skipped: !conditional,
        data: { ...data, msg: MATCHED.commandForeseen },
      };
    case 'chdir':
      return {
        failed: true,
        data: { ...data, rc: null, msg: `Unable to change directory to '${path}', so the command was not run` },
      };
    case 'missing':
      return unstartable(2, 'No such file or directory');
    case 'forbidden':
      return unstartable(13, 'Permission denied');
  }
}

function timestamp(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return `${local.toISOString().slice(0, 19).replace('T', ' ')}.${pad(time % 1000, 3)}000`;
}
