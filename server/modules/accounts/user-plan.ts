import { dirname } from 'node:path/posix';
import { type Script, sh } from '../../transport/sh.ts';
import { pathWord, variable } from '../shell/words.ts';
import { flag, valued } from '../system/tools.ts';
import { type Account, type Group, loginSettings, type Shadow } from './entries.ts';
import { ensureFolder } from '../shell/dialects.ts';
import type { UserArgs } from './user-options.ts';

/** The groups that a task names, as the host knows them, and those that have to do with the user. */
export interface Groups {
  primary: Group | undefined;
  supplementary: Group[] | undefined;
  /** Those that list the user as a member. */
  joined: Group[];
  /** A group has the user's name. */
  namesake: boolean;
}

export interface Plan {
  steps: Script[];
  /** The one of them that sets the password's ageing. */
  ageing?: Script;
  /** The new password hash, which travels on standard input. */
  stdin?: string;
}

const DAY_SECONDS = 86_400;

export function expiryDay(expires: number | undefined): number | undefined {
  if (expires === undefined) return undefined;
  return expires < 0 ? -1 : Math.floor(expires / DAY_SECONDS);
}

function expiryFlag(day: number | undefined): string[] {
  if (day === undefined) return [];
  return ['-e', day < 0 ? '' : new Date(day * DAY_SECONDS * 1000).toISOString().slice(0, 10)];
}

function differing<T>(wanted: T | undefined, current: T | undefined): T | undefined {
  return wanted === current ? undefined : wanted;
}

const unlocked = (hash: string): string => hash.replace(/^!+/, '');

/** The hash to store, where it must change. A lock stays or goes only by `password_lock` or with a new password. */
function newHash(args: UserArgs, current: string | undefined): string | undefined {
  const { password, password_lock: lock } = args;
  if (password === undefined) return undefined;
  const wanted = lock ? `!${unlocked(password)}` : password;
  if (current === undefined || unlocked(current) !== unlocked(password)) return wanted;
  return lock === undefined && password.startsWith('!') && !current.startsWith('!') ? wanted : undefined;
}

function withPassword(args: UserArgs, steps: Script[], hash: string | undefined, shadow?: Shadow): Plan {
  const limits = [
    ...valued('-m', differing(args.password_expire_min, shadow?.min)),
    ...valued('-M', differing(args.password_expire_max, shadow?.max)),
    ...valued('-W', differing(args.password_expire_warn, shadow?.warn)),
  ];
  const ageing = flag(limits.length, sh`chage ${limits} -- ${args.name}`);
  return {
    steps: [...steps, ...flag(hash !== undefined, sh`chpasswd -e`), ...ageing],
    ageing: ageing[0],
    stdin: hash === undefined ? undefined : `${args.name}:${hash}\n`,
  };
}

const namesOf = (groups: readonly Group[]): string => groups.map((group) => group.name).join(',');

export function planCreation(args: UserArgs, groups: Groups): Plan {
  const { home, create_home: createHome } = args;
  const words = [
    ...valued('-u', args.uid),
    ...flag(args.uid !== undefined && args.non_unique, '-o'),
    ...valued('-Z', args.seuser),
    ...valued('-g', groups.primary?.gid),
    ...flag(!groups.primary && groups.namesake, '-N'),
    ...valued('-G', namesOf(groups.supplementary ?? []) || undefined),
    ...valued('-c', args.comment),
    ...valued('-d', home),
    ...valued('-s', args.shell),
    ...expiryFlag(expiryDay(args.expires)),
    ...valued('-f', args.password_expire_account_disable),
    ...(createHome ? ['-m', ...valued('-k', args.skeleton), ...loginSettings({ UMASK: args.umask })] : ['-M']),
    ...flag(args.system, '-r'),
    ...loginSettings({ UID_MIN: args.uid_min, UID_MAX: args.uid_max }),
  ];
  const parent = home && createHome ? [ensureFolder(pathWord(dirname(home)))] : [];
  return withPassword(args, [...parent, sh`useradd ${words} -- ${args.name}`], newHash(args, undefined));
}

function membershipFlags({ append }: UserArgs, { supplementary, joined }: Groups): string[] {
  if (!supplementary) return [];
  const outside = (some: Group[], others: Group[]): Group[] =>
    some.filter(({ name }) => !others.some((other) => other.name === name));
  const missing = outside(supplementary, joined);
  if (append) return flag(missing.length, '-a', '-G', namesOf(missing));
  return flag(missing.length + outside(joined, supplementary).length, '-G', namesOf(supplementary));
}

/** Without `shadow`, which only root may read, a password or a lock counts as a change, and none is seen to undo. */
export function planChange(args: UserArgs, account: Account, shadow: Shadow | undefined, groups: Groups): Plan {
  const hash = args.update_password === 'always' ? newHash(args, shadow?.hash) : undefined;
  const lock = hash === undefined ? differing(args.password_lock, shadow?.hash.startsWith('!')) : undefined;
  // usermod refuses to unlock an account that would be left without a password.
  const unlockable = shadow && shadow.hash !== '!';
  const [uid, home] = [differing(args.uid, account.uid), differing(args.home, account.home)];
  const words = [
    ...valued('-u', uid),
    ...flag(uid !== undefined && args.non_unique, '-o'),
    ...valued('-g', differing(groups.primary?.gid, account.gid)),
    ...membershipFlags(args, groups),
    ...valued('-c', differing(args.comment, account.comment)),
    ...valued('-d', home),
    ...flag(home !== undefined && args.move_home, '-m'),
    ...valued('-s', differing(args.shell, account.shell)),
    ...expiryFlag(differing(expiryDay(args.expires), shadow?.expires)),
    ...valued('-f', differing(args.password_expire_account_disable, shadow?.inactive)),
    ...flag(lock === true, '-L'),
    ...flag(lock === false && unlockable, '-U'),
  ];
  return withPassword(args, flag(words.length, sh`usermod ${words} -- ${args.name}`), hash, shadow);
}

/** Makes the missing home of an existing user as `useradd` would have. */
export function makeHome({ name, skeleton = '/etc/skel', umask }: UserArgs, home: string): Script {
  const [folder, mode, mask] = [pathWord(home), variable().name, variable().name];
  const setting = (key: string): Script =>
    sh`$(sed -n ${String.raw`s/^${key}[[:space:]][[:space:]]*\([0-7]*\).*/\1/p`} /etc/login.defs 2>/dev/null | tail -n 1)`;
  return sh`if [ ! -e ${folder} ]; then mkdir -p ${folder}; [ ! -d ${skeleton} ] || cp -RPp -- ${skeleton}/. ${folder}
${mode}=${setting('HOME_MODE')}; ${mask}=${umask || setting('UMASK')}
chmod "\${${mode}:-$(printf %o $((0777 & ~0\${${mask}:-22})))}" ${folder}
chown -hR "$(id -u -- ${name}):$(id -g -- ${name})" ${folder}; fi`;
}
