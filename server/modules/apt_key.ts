import { lines, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { refuseTogether } from './arguments/check.ts';
import { defineModule, done } from './define.ts';
import { fetchUrl } from './download/fetch-url.ts';
import { removeOnExit, runSteps } from './shell/steps.ts';
import { expandingWord, variable } from './shell/words.ts';
import { changeOf } from './system/decided.ts';
import { runTool } from './system/tools.ts';
import { type Args, ModuleFailure, type Report, type TaskContext } from './types.ts';

const OPTIONS = {
  id: { type: 'str' },
  state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  url: { type: 'str' },
  data: { type: 'str' },
  file: { type: 'path' },
  keyserver: { type: 'str' },
  keyring: { type: 'path' },
  validate_certs: { type: 'bool', default: true },
} as const;

type KeyArgs = Args<typeof OPTIONS>;

interface Key {
  id: string;
  expired: boolean;
}

export default defineModule({
  options: OPTIONS,
  repeatable: true,
  async decide(args, host, task) {
    refuseTogether(args, 'data', 'file', 'keyserver', 'url');
    const present = args.state === 'present';
    if (!args.id && args.keyserver) throw new ModuleFailure('Missing key_id, required with keyserver.');
    let material = args.id ? undefined : await keyMaterial(args, host, task);
    const ids = args.id ? [args.id.replace(/^0x/i, '').toUpperCase()] : await idsIn(host, material);
    const [id = ''] = ids;
    if (!/^([\dA-F]{8}|[\dA-F]{16,})$/.test(id)) throw new ModuleFailure('Invalid key_id', { id: args.id });

    const [keyring, chosen] = [variable(), variable()];
    const locate = sh`${keyring.name}=${expandingWord(args.keyring ?? '')}`;
    const findProxy = sh`${chosen.name}=\${HTTPS_PROXY:-\${https_proxy:-\${HTTP_PROXY:-$http_proxy}}}`;
    const choice = args.keyring ? ['--keyring', keyring.word] : [];
    const aptKey = async (words: Script, stdin?: Buffer): Promise<string> => {
      const result = await runTool(host, lines(locate, findProxy, sh`LC_ALL=C apt-key ${choice} ${words}`), { stdin });
      if (result.rc === 127) throw new ModuleFailure('The host has no apt-key. Use deb822_repository with signed_by.');
      if (result.rc !== 0) throw new ModuleFailure(`apt-key failed: ${result.stderr}`, { ...result });
      return result.stdout;
    };
    const list = async (): Promise<string[]> => {
      // apt-key would create a keyring that is missing, also in check mode.
      if (args.keyring && (await host.run(sh`${locate}; [ -e ${keyring.word} ]`)).rc !== 0) return [];
      const keys = keysIn(await aptKey(sh`adv --list-public-keys --with-colons`), /^[ps]ub$/);
      // A key that has expired is fetched again, since its owner may have renewed it. A file may carry old ones after it.
      const stale = (key: Key): boolean => present && key.expired && key.id.endsWith(id.slice(-16));
      return keys.filter((key) => !stale(key)).map((key) => key.id.slice(-id.length));
    };
    const pending = (known: string[]): string[] => ids.filter((each) => known.includes(each.slice(-16)) !== present);
    const before = await list();
    const data = { id: args.id ?? id, key_id: id, fp: id.slice(-16), short_id: id.slice(-8), before };
    const changes = pending(before).map((each) =>
      changeOf('key', each, present ? undefined : {}, present ? {} : undefined),
    );
    if (changes.length === 0) return done({ data });

    const apply = async (): Promise<Report> => {
      if (!present) for (const each of pending(before)) await aptKey(sh`del ${each}`);
      else if (args.keyserver) {
        const proxy = sh`\${${chosen.name}:+--keyserver-options "http-proxy=$${chosen.name}"}`;
        await aptKey(sh`adv --no-tty --keyserver ${args.keyserver} ${proxy} --recv ${id}`);
      } else {
        material ??= await keyMaterial(args, host, task);
        await aptKey(sh`add -`, material);
      }
      const after = await list();
      if (pending(after).length > 0) {
        throw new ModuleFailure(
          `apt-key did not ${present ? 'add' : 'remove'} the key ${id}. Is that the id of a primary key that has not expired?`,
          { ...data, after, changed: true },
        );
      }
      return { data: { ...data, after } };
    };
    return { kind: 'change', changes, predict: () => ({ data }), apply };
  },
});

function keyMaterial(args: KeyArgs, host: Host, task: TaskContext): Promise<Buffer> | Buffer {
  const { url, data, file } = args;
  if (url) return fetchUrl(host, task, { url, validate_certs: args.validate_certs });
  const { name, word } = variable();
  if (file) return runSteps(host, `read ${file}`, [sh`${name}=${expandingWord(file)}`, sh`cat <${word}`]);
  if (data) return Buffer.from(data);
  throw new ModuleFailure('No key was given: set one of data, file, keyserver and url');
}

async function idsIn(host: Host, stdin: Buffer | undefined): Promise<string[]> {
  const { name, word } = variable();
  const script = sh`${name}=$(mktemp -d) || exit; ${removeOnExit(word)}; gpg --homedir ${word} --batch --with-colons`;
  const { stdout, stderr } = await runTool(host, script, { stdin });
  const ids = keysIn(stdout, /^pub$/).map(({ id }) => id);
  if (ids.length === 0) throw new ModuleFailure(`Unable to extract a key: ${stderr}`);
  return ids;
}

function keysIn(listing: string, kind: RegExp): Key[] {
  return listing.split('\n').flatMap((line) => {
    const [record = '', validity, , , id = ''] = line.split(':');
    return kind.test(record) ? { id, expired: validity === 'e' } : [];
  });
}
