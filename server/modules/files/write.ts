import { basename, dirname } from 'node:path/posix';
import { lines, type Script, type Step, sh } from '../../transport/sh.ts';
import type { Host, RunResult } from '../../transport/types.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { captureStat, keepExtras, printChecksum, restoreLabels } from '../shell/dialects.ts';
import { causeOf, onExit } from '../shell/steps.ts';
import { below, pathWord, temporaryName, type Variable, variable } from '../shell/words.ts';
import { ModuleFailure, StaleDecision } from '../types.ts';
import { chmod, chown, fresh, namesOwner, planAttributes, wantedMode } from './attributes.ts';
import { type Content, withInput } from './content.ts';
import { lockOn, STALE } from './lock.ts';
import { sizeIn } from './look.ts';
import { parseStat, type Stat } from './stat.ts';
import { refuseInvalid, validation } from './validation.ts';
import type { Wanted } from './wanted.ts';

/** What a path held when it was read: content with this SHA-1, or nothing. */
export interface AsRead {
  sha1: string | undefined;
}

export interface Write {
  path: string;
  /** What is there now. A file passes on its owner, mode and access list, as far as `wanted` names no others. */
  existing: Stat | undefined;
  content: Content;
  /** Content from the host passes on the times of its file. */
  keepTimes?: boolean;
  wanted: Wanted;
  /** The write is a `StaleDecision` unless the path still holds this. */
  ifStill?: AsRead;
  /** Commands that run first, to make the folder. */
  prepare?: readonly Script[];
  /** A command with `%s` for the new file, which must succeed before that replaces the old one. */
  validate?: string;
  /** A failure of `validate` has its status and errors in the message, and not in return values. */
  verdictInMessage?: boolean;
  backup?: boolean;
  /** The backup is named after this, such as the link that led to `path`. */
  backupBeside?: string;
  /** Gives it the policy's SELinux label, as a new file gets anyway. */
  relabel?: boolean;
  /** Overwrite in place what cannot be replaced, such as a file that is mounted into a container. */
  unsafeWrites?: boolean;
}

export interface Written {
  stat: Stat;
  backupFile: string | undefined;
  /** It was given another owner or group than a new file gets. */
  givenAway: boolean;
  validation?: { rc: number; stdout: string; stderr: string };
}

/** Replaces a file atomically, in one round trip. On any failure the old file stays and nothing else is left. */
export async function writeFile(host: Host, write: Write): Promise<Written> {
  const { path, content, wanted, validate, ifStill, unsafeWrites } = write;
  const [name, dest, folder] = [temporaryName(path), pathWord(path), pathWord(dirname(path))];
  const { backupBeside = path } = write;
  const [staged, stat, backup] = [variable(), variable(), variable()];
  const lock = ifStill && lockOn(dirname(path), basename(path), name);
  const locking = (step: Script): Script => (unsafeWrites ? sh`if [ -w ${folder} ]; then ${step}; fi` : step);
  const inPlace = lines(
    sh`cat ${staged.word} >${dest}`,
    write.existing &&
      planAttributes(write.existing, { ...wanted, flags: undefined }).commands.map((command) => sh`${command} ${dest}`),
    captureStat(stat, dest),
  );
  const script = lines(
    sh`set -e`,
    write.prepare,
    sh`${staged.name}=${pathWord(below(dirname(path), name))} ${backup.name}=`,
    unsafeWrites && sh`[ -w ${folder} ] || ${staged.name}=\${TMPDIR:-/tmp}/${name}`,
    onExit(lines(sh`[ ! -e ${staged.word} ] || rm -f ${staged.word}`, lock?.release)),
    // A folder's default access list overrides the umask.
    sh`umask 077; set -C; true >${staged.word}; set +C; chmod 600 ${staged.word}`,
    sh`cat ${content.from === 'host' ? pathWord(content.path) : []} >${staged.word}`,
    write.keepTimes && content.from === 'host' && sh`touch -r ${pathWord(content.path)} ${staged.word}`,
    sh`umask ${wanted.umask.toString(8)}`,
    settleAttributes(write, dest, staged.word),
    captureStat(stat, staged.word),
    content.from !== 'host' && checkSize(sizeIn(stat), content.size),
    validate ? validation(validate, staged.word) : undefined,
    lock && lines(locking(lock.take), stillHolds(dest, ifStill)),
    write.backup && write.existing && sh`[ ! -e ${dest} ] || { ${backUp(pathWord(backupBeside), backup)}; }`,
    lock && locking(sh`${lock.held} || exit ${STALE}`),
    unsafeWrites
      ? sh`[ -w ${folder} ] && mv -f ${staged.word} ${dest} 2>/dev/null || { ${inPlace}; }`
      : sh`mv -f ${staged.word} ${dest}`,
    (write.relabel || !write.existing) && restoreLabels(dest),
    wanted.flags ? sh`chattr ${wanted.flags} ${dest}` : undefined,
    sh`printf '\0%s\0%s\0' ${stat.word} ${backup.word}; [ -O ${dest} ] && [ -G ${dest} ] || printf y`,
  );
  const result = await withInput(content, (stdin) => host.run(script, { stdin, isolated: Boolean(validate) }));
  if (validate) refuseInvalid(result, validate, write.verdictInMessage);
  checkWritten(result, 'write', path);
  const fields = bytesToText(result.stdout).split('\0');
  const [line = '', backupPath, foreign] = fields.splice(-3);
  return {
    validation: validate ? { rc: 0, stdout: fields.join('\0'), stderr: bytesToText(result.stderr) } : undefined,
    stat: parseStat(line),
    backupFile: backupPath ? below(dirname(backupBeside), basename(backupPath)) : undefined,
    givenAway: namesOwner(wanted) && foreign === 'y',
  };
}

/** Removes a file, unless it has changed since it was read. */
export async function removeFile(host: Host, path: string, ifStill: AsRead): Promise<void> {
  const [word, lock] = [pathWord(path), lockOn(dirname(path), basename(path), temporaryName())];
  const script = lines(sh`set -e`, onExit(lock.release), lock.take, stillHolds(word, ifStill), sh`rm -f ${word}`);
  checkWritten(await host.run(script), 'remove', path);
}

function checkWritten(result: RunResult, verb: string, path: string): void {
  if (result.rc === STALE) throw new StaleDecision({ kind: 'path', name: path });
  if (result.rc !== 0) throw new ModuleFailure(`Cannot ${verb} ${path}: ${causeOf(result)}`);
}

function stillHolds(path: Script, { sha1 }: AsRead): Script {
  if (sha1 === undefined) return sh`[ ! -e ${path} ] || exit ${STALE}`;
  const sum = variable();
  return sh`[ -f ${path} ] || exit ${STALE}; ${sum.name}=$(${printChecksum('sha1')} <${path})
case ${sum.word} in ${sha1}*) ;; *) exit ${STALE};; esac`;
}

/** To `cat`, a connection that drops looks like the end of the file. */
export function checkSize(found: Script, size: number): Script {
  return sh`[ ${found} -eq ${size} ] || { echo 'the transfer was cut short, or the source changed meanwhile' >&2; exit 1; }`;
}

/** Copies a file to a name beside it, which is left in the variable. */
function backUp(file: Script, { name, word }: Variable): Script {
  return sh`${name}=${file}.$$.$(date +%Y-%m-%d@%H:%M:%S); while [ -e ${word}~ ]; do ${name}=${word}+; done; ${name}=${word}~
cp -p ${file} ${word} || { rm -f ${word}; exit 1; }`;
}

/** Hands the owner of a replaced file on. Like Ansible, it gives up where only root could. */
export function keepOwner({ uid, gid }: Stat, paths: Script): Script {
  return sh`${chown({ uid, gid })} ${paths} 2>/dev/null || ${chown({ gid })} ${paths} 2>/dev/null || :`;
}

function settleAttributes({ existing, wanted }: Write, dest: Script, staged: Script): Step[] {
  const old = existing?.kind === 'file' ? existing : undefined;
  return [
    old && sh`[ -O ${dest} ] && [ -G ${dest} ] && [ -G ${staged} ] || ${keepOwner(old, staged)}`,
    namesOwner(wanted) && sh`${chown(wanted)} ${staged}`,
    old && keepExtras(dest, staged),
    sh`${chmod(wantedMode(old ?? fresh('file', wanted), wanted))} ${staged}`,
  ];
}
