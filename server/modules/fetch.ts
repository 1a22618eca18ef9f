import { basename, join, resolve } from 'node:path';
import { expandPath } from '../config/paths.ts';
import { isFolder, type OutputFile, outputFileAt, type Sums, writeOnController } from '../project/controller-writes.ts';
import { sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { str } from '../values/repr.ts';
import type { State } from './changes.ts';
import { defineModule, skippedEarly } from './define.ts';
import { checksum, lookAt } from './files/look.ts';
import { octal } from './files/stat.ts';
import { ask } from './shell/ask.ts';
import { runSteps } from './shell/steps.ts';
import { pathWord } from './shell/words.ts';
import { type Args, FinalFailure, ModuleFailure, type Report, type TaskContext } from './types.ts';

const options = {
  src: { type: 'path', required: true },
  dest: { type: 'str', required: true },
  flat: { type: 'bool', default: false, lenient: true },
  fail_on_missing: { type: 'bool', default: true, lenient: true },
  validate_checksum: { type: 'bool', default: true, lenient: true },
} as const;

export default defineModule({
  options,
  async: false,
  whenMissing: FinalFailure,
  repeatable: true,
  skipsUnread: true,
  // As in Ansible, any other option is passed over, even `mode`.
  openEnded: true,
  decide(args, host, task, others) {
    if (others.size > 0) task.warn(`fetch does not use: ${others.keys().map(str).join(', ')}.`);
    // Ansible skips it in check mode, where its source may well not have been made.
    return { kind: 'unpredictable', predict: () => skippedEarly(task), apply: () => fetchFile(args, host, task) };
  },
});

async function fetchFile(args: Args<typeof options>, host: Host, task: TaskContext): Promise<Report> {
  const place = lookAt(args.src);
  const [{ path, target, ancestor }, remote] = await ask(host, place, checksum(place, 'sha1'));
  if (remote === undefined) {
    const missing = !target && ancestor?.obstacle !== 'Permission denied';
    const cause = missing ? 'does not exist' : target?.kind === 'directory' ? 'is a directory' : 'cannot be read';
    const msg = `the remote file ${cause}, not transferring`;
    if (args.fail_on_missing) throw new ModuleFailure(`${msg}: ${path}`, { file: path });
    return { data: { msg: `${msg}, ignored`, file: path } };
  }
  const dest = destination(path, args, task);
  const old = await outputFileAt(dest);
  if (old?.sha1 === remote) return { data: { md5sum: old.md5, file: path, dest, checksum: remote } };
  const accept = ({ sha1 }: Sums): void => {
    if (sha1 === remote || !args.validate_checksum) return;
    throw new ModuleFailure('checksum mismatch', { file: path, dest, checksum: sha1, remote_checksum: remote });
  };
  const written = await writeOnController(
    dest,
    (stdoutTo) => runSteps(host, `read ${path}`, [sh`cat ${pathWord(path)}`], { stdoutTo }),
    { accept },
  );
  return {
    changed: true,
    changes: [
      { subject: { kind: 'controller-path', name: dest }, before: old && stateOf(old), after: stateOf(written) },
    ],
    data: {
      md5sum: written.md5,
      file: path,
      dest,
      remote_md5sum: null,
      checksum: written.sha1,
      remote_checksum: remote,
    },
  };
}

function stateOf({ mode, sha1 }: OutputFile): State {
  return { attributes: { state: 'file', mode: octal(mode) }, digest: sha1 };
}

function destination(source: string, args: { dest: string; flat: boolean }, task: TaskContext): string {
  const base = resolve(task.playbookDir, expandPath(args.dest));
  if (args.flat && !args.dest.endsWith('/')) {
    if (!isFolder(base)) return base;
    throw new FinalFailure(`dest ${base} is a directory: end it with a slash to fetch into it`);
  }
  const folder = args.flat ? base : join(base, task.hostName);
  const dest = join(folder, args.flat ? basename(source) : source);
  // The host chooses what `~` and `$VARIABLES` in the source stand for.
  if (dest.startsWith(join(folder, '/')) && dest.startsWith(join(base, '/'))) return dest;
  throw new FinalFailure(`Detected directory traversal: ${dest} is outside ${folder}`);
}
