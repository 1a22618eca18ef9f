import { quote } from '../../transport/sh.ts';
import { type Args, ModuleFailure, NotNative, type TaskContext } from '../types.ts';
import { type ModeRule, parseMode } from './mode.ts';
import { END_FIELD, type Question } from './probe.ts';
import { octal, type Stat } from './stat.ts';

/** The options that every module which makes a file has. */
export const FILE_OPTIONS = {
  mode: { type: 'raw' },
  owner: { type: 'str' },
  group: { type: 'str' },
  attributes: { type: 'str', aliases: ['attr'] },
  seuser: { type: 'str' },
  serole: { type: 'str' },
  setype: { type: 'str' },
  selevel: { type: 'str' },
  unsafe_writes: { type: 'bool', default: false },
} as const;

export type FileArgs = Partial<Args<typeof FILE_OPTIONS>>;

/** What a task asks of a path, in the host's terms. */
export interface Wanted {
  mode?: ModeRule;
  uid?: number;
  gid?: number;
  /** An argument for `chattr`. */
  flags?: string;
  /** The flags that the path last looked at has. */
  currentFlags?: string;
  umask: number;
}

export const SELINUX_ENABLED = '[ -e /sys/fs/selinux/enforce ]';

/** In check mode, the id of an account that an earlier task would have made. */
const FUTURE_ACCOUNT = -1;

/**
 * Resolves the file options on the host. Asked after `lookAt`, it starts no process where the path already has the
 * owner and group.
 */
export function wantedAttributes(args: FileArgs, task: TaskContext): Question<Wanted> {
  const mode = args.mode === undefined ? undefined : parseMode(args.mode);
  const flags = args.attributes ? args.attributes.replace(/^(?![-+=])/, '=') : undefined;
  if (flags && !/^[-+=][A-Za-z]*$/.test(flags)) throw new ModuleFailure(`"${args.attributes}" are no flags of chattr`);
  const user = accountId('user', args.owner, task);
  const group = accountId('group', args.group, task);
  const context = args.seuser ?? args.serole ?? args.setype ?? args.selevel;
  const script = [
    `umask; ${END_FIELD}`,
    user.script,
    group.script,
    flags ? `lsattr -d "$_p" 2>/dev/null; ${END_FIELD}` : '',
    context === undefined ? '' : `${SELINUX_ENABLED} && printf y; ${END_FIELD}`,
  ].join('\n');
  return {
    script,
    read(answers) {
      const umask = Number.parseInt(answers.field(), 8);
      const [uid, gid] = [user.read(answers), group.read(answers)];
      const currentFlags = flags && answers.field().split(' ')[0]?.replaceAll('-', '');
      // Without SELinux a context means nothing, in Ansible too.
      if (context !== undefined && answers.field() === 'y') throw new NotNative('SELinux contexts are not native');
      return { mode, uid, gid, flags, currentFlags, umask };
    },
  };
}

/** Flags are looked at only on a single path. */
export function refuseFlagsOnTree(args: FileArgs): void {
  if (args.attributes) throw new NotNative('"attributes" on a whole tree is not native');
}

function accountId(kind: 'user' | 'group', name: string | undefined, task: TaskContext): Question<number | undefined> {
  if (name === undefined || /^\d+$/.test(name)) return { script: '', read: () => (name ? Number(name) : undefined) };
  const [idField, nameField, table] = kind === 'user' ? ['$3', '${15}', 'passwd'] : ['$4', '${16}', 'group'];
  const script = `_id() { [ "${nameField}" = ${quote(name)} ] && printf '::%s' "${idField}"; }
set -f; IFS=:; _id $_s || ${accountEntry(table, name)}; unset IFS; set +f; ${END_FIELD}`;
  return {
    script,
    read(answers) {
      const id = answers.field().split(':')[2];
      if (id) return Number(id);
      const problem = `${kind === 'user' ? 'chown' : 'chgrp'} failed: failed to look up ${kind} ${name}`;
      if (!task.check) throw new ModuleFailure(problem);
      task.warn(`The ${kind} ${name} does not exist yet. A real run must create it before this task.`);
      return FUTURE_ACCOUNT;
    },
  };
}

/** Prints an account's line of `passwd` or `group`. Busybox has no `getent`, and then there are only the files. */
export function accountEntry(table: string, name: string): string {
  const fromFile = `while IFS= read -r _l; do case $_l in ${quote(name)}:*) printf '%s\\n' "$_l"; break;; esac; done`;
  return `{ getent ${table} -- ${quote(name)} 2>/dev/null || ${fromFile} </etc/${table}; }`;
}

/** The changes that bring one path to what is wanted. */
export interface AttributeChange {
  /** Each is to be followed by the path. */
  commands: string[];
  before: Record<string, string | number>;
  after: Record<string, string | number>;
}

type Current = Pick<Stat, 'kind' | 'mode'> & Partial<Pick<Stat, 'uid' | 'gid'>> & { predicted?: true };

/** What a path will be like when it has just been made. A folder inherits its parent's setgid bit. */
export function fresh(kind: 'file' | 'directory' | 'link', { umask }: Wanted, setgid = false): Current {
  return { kind, mode: ((kind === 'file' ? 0o666 : 0o777) & ~umask) | (setgid ? 0o2000 : 0), predicted: true };
}

export function wantedMode(current: Current, wanted: Wanted): number {
  return wanted.mode?.(current.mode, current.kind === 'directory', wanted.umask) ?? current.mode;
}

/** Five digits, because coreutils otherwise keep a folder's setgid bit. */
export function chmod(mode: number): string {
  return `chmod ${mode.toString(8).padStart(5, '0')}`;
}

export function chown({ uid, gid }: { uid?: number; gid?: number }): string {
  return `chown -h ${uid ?? ''}${gid === undefined ? '' : `:${gid}`}`;
}

export function planAttributes(current: Current, wanted: Wanted): AttributeChange {
  const change: AttributeChange = { commands: [], before: {}, after: {} };
  const differs = (name: string, before: string | number | undefined, after: string | number | undefined): boolean => {
    if (after === undefined || after === before) return false;
    if (before !== undefined) change.before[name] = before;
    change.after[name] = after;
    return true;
  };
  const [newOwner, newGroup] = [differs('owner', current.uid, wanted.uid), differs('group', current.gid, wanted.gid)];
  if (newOwner || newGroup) change.commands.push(chown(wanted));
  if (current.kind === 'link') return change;
  const mode = wantedMode(current, wanted);
  // A default access list can upset a prediction, and a change of owner clears setuid and setgid.
  const unsure = wanted.mode && (current.predicted || (change.commands.length > 0 && mode & 0o6000));
  if (differs('mode', octal(current.mode), octal(mode)) || unsure) change.commands.push(chmod(mode));
  const { flags, currentFlags = '' } = wanted;
  if (flags && !hasFlags(currentFlags, flags)) {
    differs('attributes', currentFlags, flags);
    change.commands.splice(flags.startsWith('-') ? 0 : change.commands.length, 0, `chattr ${flags}`);
  }
  return change;
}

function hasFlags(current: string, flags: string): boolean {
  const letters = [...flags.slice(1)];
  if (flags.startsWith('-')) return !letters.some((letter) => current.includes(letter));
  if (!letters.every((letter) => current.includes(letter))) return false;
  // The file system sets `e`, `h`, `I` and `N` by itself.
  return flags.startsWith('+') || [...current].every((letter) => letters.includes(letter) || 'ehIN'.includes(letter));
}
