import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import { raw, sh } from '../transport/sh.ts';
import type { Host, RunResult } from '../transport/types.ts';
import { Bytes } from '../values/bytes.ts';
import type { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { tidyingOnTerm } from './tidy-module.ts';
import type { AsyncServices } from './worker.ts';

export interface Carrying {
  /** Is told each file of the controller that goes out. */
  sending(path: string): void;
  /** Is told the task's temporary folder on the host, as it stands at each command and file. */
  using(folder: string | undefined): void;
  /** Undefined where it is no module, or must have a Python of its own. */
  runModule(command: string, input: Buffer): Promise<RunResult | undefined>;
}

/** What python/connection/playhead.py asks of a host. */
export function hostServices(
  host: Pick<Host, 'run' | 'reset'>,
  { sending, using, runModule }: Carrying,
): AsyncServices {
  return {
    async run(given) {
      using(text(given, 'folder') || undefined);
      const [command, input] = [text(given, 'command'), given.get('input') ?? null];
      const stdin = input instanceof Bytes ? tidyingOnTerm(input.buffer) : input === null ? undefined : str(input);
      const asLoginUser = given.get('as_login_user') === true;
      const kept = Buffer.isBuffer(stdin) && !asLoginUser ? await runModule(command, stdin) : undefined;
      const { rc, stdout, stderr } = kept ?? (await host.run(raw(command), { stdin, isolated: true, asLoginUser }));
      return [rc, new Bytes(stdout), new Bytes(stderr)];
    },

    async put(given) {
      const remote = text(given, 'remote');
      using(text(given, 'folder') || undefined);
      sending(text(given, 'local'));
      const file = await open(text(given, 'local'));
      try {
        const { size } = await file.stat();
        const script = sh`cat >${remote} && [ $(wc -c <${remote}) -eq ${size} ]`;
        return check(await host.run(script, { stdin: file.createReadStream() }), `write ${remote}`);
      } finally {
        await file.close();
      }
    },

    async fetch(given) {
      const remote = text(given, 'remote');
      const file = createWriteStream(text(given, 'local'));
      const reading = host.run(sh`cat <${remote}`, { stdoutTo: file }).finally(() => file.end());
      const [result] = await Promise.all([reading, finished(file)]);
      return check(result, `read ${remote}`);
    },

    reset: () => host.reset().then(() => null),
  };
}

function text(given: Dict, name: string): string {
  return str(given.get(name) ?? '');
}

function check({ rc, stderr }: RunResult, what: string): null {
  if (rc !== 0) throw new Error(`Cannot ${what} on the host: ${stderr.toString().trim() || 'it arrived incomplete'}`);
  return null;
}
