import { dirname } from 'node:path/posix';
import type { Host } from '../transport/types.ts';
import { defineModule } from './define.ts';
import { accountEntry } from './remote-file/attributes.ts';
import { printUrl } from './remote-file/download.ts';
import { splitLines, TextFile } from './remote-file/edit.ts';
import { ask, expanded, NOTHING, outputOf } from './remote-file/probe.ts';
import { below, pathWord, runSteps } from './remote-file/script.ts';
import { type Args, ModuleFailure } from './types.ts';

const options = {
  user: { type: 'str', required: true },
  key: { type: 'str', required: true },
  path: { type: 'path' },
  manage_dir: { type: 'bool', default: true },
  state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  key_options: { type: 'str' },
  exclusive: { type: 'bool', default: false },
  comment: { type: 'str' },
  validate_certs: { type: 'bool', default: true },
  follow: { type: 'bool', default: false },
} as const;

type Given = Args<typeof options>;

interface Key {
  options: string[];
  type: string;
  blob: string;
  comment: string;
}

export default defineModule({
  options,
  checkMode: true,
  async run(args, host, task) {
    const keys = await givenKeys(host, args);
    const [account, given] = await ask(
      host,
      outputOf(accountEntry('passwd', args.user)),
      args.path ? expanded(args.path) : NOTHING,
    );
    const [, , owner, group, , home] = account.split(':');
    if (home === undefined && !(task.check && given)) {
      throw new ModuleFailure(
        `Failed to lookup user ${args.user}${task.check ? ': in check mode it must exist, or path be given' : ''}`,
      );
    }
    const path = given ?? below(home ?? '', '.ssh/authorized_keys');
    const file = await TextFile.open(host, task, {
      path,
      literal: true,
      follow: args.follow,
      owner,
      group,
      mode: 0o600,
    });
    const text = withKeys(file.text ?? '', keys, args);
    const {
      user,
      key,
      state,
      key_options = null,
      comment = null,
      manage_dir,
      exclusive,
      validate_certs,
      follow,
    } = args;
    const data = {
      user,
      key,
      state,
      key_options,
      comment,
      manage_dir,
      exclusive,
      validate_certs,
      follow,
      path: given ?? null,
      keyfile: path,
    };
    if (text === (file.text ?? '')) return { data };
    if (args.manage_dir && !task.check) {
      const folder = pathWord(dirname(path));
      // The user may have put a link there, to have root hand over what it leads to.
      const own = `chown ${owner}:${group} ${folder}; chmod 00700 ${folder}`;
      const steps = [`[ -d ${folder} ] || mkdir -m 700 ${folder}`, follow ? own : `[ -L ${folder} ] || { ${own}; }`];
      await runSteps(host, `prepare ${dirname(path)}`, steps);
    }
    const { diff } = await file.save(text);
    return { changed: true, diff, data };
  },
});

async function givenKeys(host: Host, { key, key_options, comment, validate_certs }: Given): Promise<Key[]> {
  const fetching = key.startsWith('file://')
    ? `cat ${pathWord(key.slice('file://'.length))}`
    : printUrl(key, validate_certs);
  const text = /^(?:https?|file):\/\//.test(key) ? (await runSteps(host, 'get the keys', [fetching])).toString() : key;
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
  return lines.map((line) => {
    const parsed = parseKey(line);
    if (!parsed) throw new ModuleFailure('invalid key specified: expected a line such as "ssh-ed25519 AAAA… comment"');
    if (/[\r\n]/.test(`${key_options}${comment}`.trimEnd()))
      throw new ModuleFailure('key_options and comment must each be one line');
    return {
      ...parsed,
      options: key_options === undefined ? parsed.options : splitOptions(key_options),
      comment: comment?.trim() ?? parsed.comment,
    };
  });
}

const KEY_LINE =
  /^\s*(?:((?:"(?:\\.|[^"\\])*"|[^\s"])+)\s+)??((?:sk-|webauthn-sk-)?(?:ssh|ecdsa|rsa)-[\w@.-]+)\s+(\S+)(.*)/;

function parseKey(line: string): Key | undefined {
  const [, before = '', type, blob = '', comment = ''] =
    (!line.trimStart().startsWith('#') && KEY_LINE.exec(line)) || [];
  return type === undefined
    ? undefined
    : { options: splitOptions(before), type, blob, comment: comment.trim().replace(/\s+/g, ' ') };
}

function splitOptions(text: string): string[] {
  return text.trim().match(/(?:"(?:\\.|[^"\\])*"|[^,"])+/g) ?? [];
}

/** The order of the options does not count. */
function identity({ options: keyOptions, type, comment }: Key): string {
  return JSON.stringify([keyOptions.toSorted(), type, comment]);
}

/** Lines that are not touched keep their form. A key that changes moves to the end, as in Ansible. */
function withKeys(text: string, keys: Key[], { state, exclusive }: Given): string {
  const byBlob = new Map(keys.map((key) => [key.blob, key]));
  const found = new Set<string>();
  const lines = splitLines(text);
  const kept = lines.filter((line) => {
    const key = parseKey(line);
    const wanted = key && byBlob.get(key.blob);
    if (!key || !wanted) return !(exclusive && state === 'present');
    if (state === 'absent' || identity(key) !== identity(wanted)) return false;
    found.add(key.blob);
    return true;
  });
  const added = state === 'present' ? [...byBlob.values()].filter(({ blob }) => !found.has(blob)) : [];
  if (added.length === 0) return kept.join('');
  const written = added.map((key) => `${key.options.join(',')} ${key.type} ${key.blob} ${key.comment}\n`.trimStart());
  return [...kept.map((line) => (line.endsWith('\n') ? line : `${line}\n`)), ...written].join('');
}
