import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from './cli.ts';
import { eventually } from './server.ts';

/** Starts the built `playhead worker`, and waits until it is ready. `env` names the database, the key and a data folder. */
export async function startWorker(name, env, args = []) {
  const child = spawn(process.execPath, [CLI, 'worker', '--name', name, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit').then(([code]) => code);
  const worker = {
    output: '',
    exited,
    signal: (signal) => child.kill(signal),
    says: (text) =>
      eventually(
        () => worker.output.includes(text),
        () => `"${text}" in:\n${worker.output}`,
      ),
    /** Its runners end with it. */
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (worker.output += text));
  await worker.says('The worker is ready');
  return worker;
}
