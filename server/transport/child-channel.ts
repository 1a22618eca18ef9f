import { spawn } from 'node:child_process';
import type { Channel } from './carrier.ts';

/** How long the output of a program that has exited may take to end. A daemon can hold it for ever. */
const LAST_OUTPUT_MS = 2000;

/** Starts a program on the controller, in a session of its own, so that Ctrl-C reaches only Playhead. */
export function childChannel(
  program: string,
  args: readonly string[],
  options: { cwd: string; env?: NodeJS.ProcessEnv },
): Channel & { kill(): void } {
  const child = spawn(program, args, { ...options, detached: true });
  const ended = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', () => resolve(undefined));
    child.on('exit', () => setTimeout(resolve, LAST_OUTPUT_MS, undefined).unref());
  });
  // A write to a program that has gone fails, and `ended` reports that.
  child.stdin.on('error', () => {});
  const close = (): void => {
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    child.unref();
  };
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    ended,
    close,
    kill(): void {
      close();
      child.kill();
    },
  };
}
