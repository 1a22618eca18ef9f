import { dirname } from 'node:path/posix';
import { lines, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { entryNamed } from './accounts/entries.ts';
import { defineModule, done } from './define.ts';
import { splitLines } from './files/lines.ts';
import { pathInfo, type Stat } from './files/stat.ts';
import { TextFile } from './files/text-file.ts';
import { ask, expanded, NOTHING } from './shell/ask.ts';
import { printUrl, restoreLabels } from './shell/dialects.ts';
import { runSteps } from './shell/steps.ts';
import { below, pathWord } from './shell/words.ts';
import { type Args, ModuleFailure, type Report } from './types.ts';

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
  repeatable: true,
  oneDiff: true,
  async decide(args, host, task) {
    const keys = await givenKeys(host, args);
    const [account, given] = await ask(
      host,
      entryNamed('passwd', args.user),
      args.path ? expanded(args.path) : NOTHING,
    );
    const [, , owner, group, , home] = account.split(':');
    const unknownUser = new ModuleFailure(`Failed to lookup user ${args.user}`);
    const path = given ?? (home === undefined ? undefined : below(home, '.ssh/authorized_keys'));
    if (path === undefined) throw unknownUser;
    const file = await TextFile.open(host, task, {
      path,
      literal: true,
      relabel: true,
      follow: args.follow,
      owner,
      group,
      mode: 0o600,
    });
    const text = withKeys(file.text ?? '', keys, args);
    const { key_options = null, comment = null } = args;
    const report = (stat: Stat | undefined): Report => ({
      data: { ...args, key_options, comment, path: given ?? null, keyfile: path, ...(given && pathInfo(stat)) },
    });
    const unchanged = text === (file.text ?? '');
    if (owner === undefined) {
      // With a path, check mode does without a user whom an earlier task would have made.
      const predict = (): Report => ({ ...report(file.stat), changed: !unchanged });
      return { kind: 'unpredictable', predict, apply: () => Promise.reject(unknownUser) };
    }
    if (unchanged) return done(report(file.stat));
    const prepare = args.manage_dir ? [ownFolder(dirname(path), `${owner}:${group}`, args.follow)] : undefined;
    const { changes, withText, apply } = file.edit(text, { prepare, header: path });
    return {
      kind: 'change',
      changes,
      withText,
      predict: () => report(file.stat),
      apply: async () => report((await apply()).stat),
    };
  },
});

function ownFolder(path: string, owner: string, follow: boolean): Script {
  const folder = pathWord(path);
  const own = sh`chown ${owner} ${folder}; chmod 00700 ${folder}; ${restoreLabels(folder)}`;
  // The user may have put a link there, to have root hand over what it leads to.
  return lines(sh`[ -d ${folder} ] || mkdir -m 700 ${folder}`, follow ? own : sh`[ -L ${folder} ] || { ${own}; }`);
}

async function givenKeys(host: Host, { key, key_options, comment, validate_certs }: Given): Promise<Key[]> {
  const path = /^file:(?:\/\/[^/]*)?(.*)/s.exec(key)?.[1];
  const fetching =
    path === undefined ? /^https?:\/\//.test(key) && printUrl(key, validate_certs) : sh`cat ${pathWord(path)}`;
  const text = fetching ? (await runSteps(host, 'get the keys', [fetching])).toString() : key;
  const given = text.split(/\r?\n/).filter((line) => !/^\s*(#|$)/.test(line));
  return given.map((line) => {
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

/** Options with a space between them mean nothing to sshd, but their line is still that of the key. */
const KEY_LINE = /^(?:((?:"(?:\\.|[^"\\])*"|[^"])+?)\s)??((?:sk-|webauthn-sk-)?(?:ssh|ecdsa|rsa)-[\w@.-]+)\s+(\S+)(.*)/;

function parseKey(line: string): Key | undefined {
  const [, before = '', type, blob = '', comment = ''] =
    (!line.trimStart().startsWith('#') && KEY_LINE.exec(line.trimStart().replaceAll('\\#', '#'))) || [];
  return type === undefined
    ? undefined
    : { options: splitOptions(before), type, blob, comment: comment.trim().replace(/\s+/g, ' ') };
}

function splitOptions(text: string): string[] {
  return text.trim().match(/(?:"(?:\\.|[^"\\])*"|[^,"])+/g) ?? [];
}

/** The order of the options does not count. */
function identity({ options: keyOptions, type, comment }: Key): string {
  return JSON.stringify([keyOptions.toSorted(), type, comment.split(/\s+/)]);
}

/** Lines that are not touched keep their form. A key that changes moves to the end, as in Ansible. */
function withKeys(text: string, keys: Key[], { state, exclusive }: Given): string {
  const byBlob = new Map(keys.map((key) => [key.blob, key]));
  const found = new Set<string>();
  const kept = splitLines(text).filter((line) => {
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
