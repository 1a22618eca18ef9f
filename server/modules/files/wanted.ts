import { lines, sh } from '../../transport/sh.ts';
import { END_FIELD, holds, NOTHING, outputOf, type Question } from '../shell/ask.ts';
import { accountEntry, printFlags, SELINUX_ENABLED } from '../shell/dialects.ts';
import { variable } from '../shell/words.ts';
import { type Args, ModuleFailure, NotNative } from '../types.ts';
import type { Place } from './look.ts';
import { type ModeRule, parseMode } from './mode.ts';
import { pathInfo } from './stat.ts';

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

export interface Account {
  kind: 'user' | 'group';
  name: string;
}

/** What a task asks of a path, in the host's terms. */
export interface Wanted {
  mode?: ModeRule;
  uid?: number;
  gid?: number;
  /** An argument for `chattr`. */
  flags?: string;
  /** The flags that the path has. */
  currentFlags?: string;
  umask: number;
  /** An owner or group that the host lacks. In check mode, an earlier task may only have said that it would make it. */
  unknown?: Account;
}

/** The id of an unknown account, which no path has. */
export const NO_ID = -1;

/** Resolves the file options on the host. It starts no process where the path already has the owner and group. */
export function wantedAttributes(place: Place, args: FileArgs): Question<Wanted> {
  let mode: ModeRule | undefined;
  try {
    mode = args.mode === undefined || args.mode === '' ? undefined : parseMode(args.mode);
  } catch (error) {
    if (!(error instanceof ModuleFailure)) throw error;
    return failingAt(place, error.message);
  }
  const flags = args.attributes ? args.attributes.replace(/^(?![-+=])/, '=') : undefined;
  if (flags && !/^[-+=][A-Za-z]*$/.test(flags)) throw new ModuleFailure(`"${args.attributes}" are no flags of chattr`);
  const user = args.owner === undefined ? NOTHING : accountId(place, { kind: 'user', name: args.owner });
  const group = args.group === undefined ? NOTHING : accountId(place, { kind: 'group', name: args.group });
  const listed = flags ? outputOf(printFlags(place.word)) : NOTHING;
  const context = args.seuser ?? args.serole ?? args.setype ?? args.selevel;
  const labelled = context === undefined ? NOTHING : holds(SELINUX_ENABLED);
  return {
    script: lines(sh`umask; ${END_FIELD}`, user.script, group.script, listed.script, labelled.script),
    read(answers) {
      const umask = Number.parseInt(answers.field(), 8);
      const [owner, ownerGroup] = [user.read(answers), group.read(answers)];
      const currentFlags = listed.read(answers)?.split(' ')[0]?.replaceAll('-', '');
      // Without SELinux a context means nothing, in Ansible too.
      if (labelled.read(answers)) throw new NotNative('SELinux contexts are not native');
      const unknown = [owner, ownerGroup].find((account) => account?.id === NO_ID);
      return { mode, uid: owner?.id, gid: ownerGroup?.id, flags, currentFlags, umask, unknown };
    },
  };
}

/** Ansible's failure for a bad mode describes the path. */
function failingAt(place: Place, message: string): Question<never> {
  return {
    script: place.script,
    read(answers) {
      const { path, target } = place.read(answers);
      throw new ModuleFailure(message, { path, details: message, ...pathInfo(target) });
    },
  };
}

/** Flags are looked at only on a single path. */
export function refuseFlagsOnTree(args: FileArgs): void {
  if (args.attributes) throw new NotNative('"attributes" on a whole tree is not native');
}

function accountId({ stat }: Place, account: Account): Question<Account & { id: number }> {
  const { kind, name } = account;
  if (/^\d+$/.test(name)) return { script: sh``, read: () => ({ ...account, id: Number(name) }) };
  const fromStat = variable().name;
  const [idField, nameField] = kind === 'user' ? [3, 15] : [4, 16];
  return {
    script: sh`${fromStat}() { [ "\${${nameField}}" = ${name} ] && printf '::%s' "$${idField}"; }
set -f; IFS=:; ${fromStat} $${stat.name} || ${accountEntry(kind === 'user' ? 'passwd' : 'group', name)}; unset IFS; set +f; ${END_FIELD}`,
    read: (answers) => ({ ...account, id: Number(answers.field().split(':')[2] || NO_ID) }),
  };
}
