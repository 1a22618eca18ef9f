import { sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import {
  type Account,
  entryNamed,
  type Group,
  parseAccount,
  parseGroup,
  parseShadow,
  type Shadow,
  shadowTools,
} from './accounts/entries.ts';
import { type Key, keyWork } from './accounts/ssh-key.ts';
import { accountAttributes, creation, modification, wantedGroups } from './accounts/user-change.ts';
import { SHADOW_OPTIONS, USER_OPTIONS, type UserArgs } from './accounts/user-options.ts';
import { type Groups, makeHome, type Plan, planChange, planCreation } from './accounts/user-plan.ts';
import { defineModule, done } from './define.ts';
import type { Work } from './files/work.ts';
import { ask, expanded, holds, NOTHING, outputOf } from './shell/ask.ts';
import { accountEntry } from './shell/dialects.ts';
import { expandingWord, variable } from './shell/words.ts';
import { changeOf } from './system/decided.ts';
import { applySteps, flag, nonEmptyLines, type ToolResult } from './system/tools.ts';
import { type Decision, ModuleFailure, NotNative, type Report, type TaskContext } from './types.ts';

export default defineModule({
  options: USER_OPTIONS,
  asksAtOnce: true,
  repeatable: (args) => !(args.generate_ssh_key && args.force),
  decide(args, host, task) {
    if (args.password !== undefined) checkPassword(args.password, args.state, task);
    if (args.local) throw new NotNative('the option "local" of user is not native');
    if (args.append && args.groups === undefined) {
      if (task.settings.ansible.rules.appendNeedsGroups) throw new ModuleFailure('"append" needs "groups".');
      task.warn('"append" does nothing without "groups".');
    }
    return args.state === 'absent' ? remove(args, host) : ensure(args, host, task);
  },
});

function checkPassword(password: string, state: UserArgs['state'], task: TaskContext): void {
  if (/^[*!]*$/.test(password)) return;
  task.secret(password);
  if (state === 'absent') return;
  if (/[:\n]/.test(password)) throw new ModuleFailure('password must be a hash, which holds no colon or line break');
  if (/^(!*\$.+\$.+|[./\w]{13})$/.test(password)) return;
  task.warn('The password does not look like a hash, so nobody can log in with it. Use the password_hash filter.');
}

function printed(result: ToolResult | undefined): { stdout?: string; stderr?: string } {
  return { stdout: result?.stdout || undefined, stderr: result?.stderr || undefined };
}

async function remove({ name, force, remove: files }: UserArgs, host: Host): Promise<Decision> {
  const [, line] = await ask(host, shadowTools('userdel'), entryNamed('passwd', name));
  const account = parseAccount(line);
  if (!account) return done({ data: { name, state: 'absent' } });
  const home = files ? [changeOf('path', account.home, { state: 'directory' }, undefined)] : [];
  return {
    kind: 'change',
    changes: [changeOf('user', name, accountAttributes(account), undefined), ...home],
    async apply() {
      const step = sh`userdel ${flag(force, '-f')} ${flag(files, '-r')} -- ${name}`;
      const result = await applySteps(host, [step], { about: { name } });
      return { data: { name, state: 'absent', force, remove: files, ...printed(result) } };
    },
  };
}

interface Found {
  /** With the paths expanded. */
  args: UserArgs;
  account: Account | undefined;
  shadow: Shadow | undefined;
  housed: boolean;
  /** Fails where a named group is missing. */
  groups(): Groups;
}

async function look(args: UserArgs, host: Host): Promise<Found> {
  const { name, group } = args;
  const listed = args.groups
    ?.flatMap((each) => each.split(','))
    .map((each) => each.trim())
    .filter(Boolean);
  const named = [...new Set([...(listed ?? []), ...(group === undefined ? [] : [group])])];
  const [entry, folder] = [variable(), variable()];
  const findHome =
    args.home === undefined
      ? sh`${folder.name}=\${${entry.name}%:*}; ${folder.name}=\${${folder.name}##*:}`
      : sh`${folder.name}=${expandingWord(args.home)}`;
  const path = (text: string | undefined): ReturnType<typeof expanded> | typeof NOTHING =>
    text ? expanded(text) : NOTHING;
  const [, account, shadow, namesake, housed, home, shell, keyFile, skeleton, all, ...entries] = await ask(
    host,
    shadowTools('useradd'),
    entryNamed('passwd', name, sh`${entry.name}=$(${accountEntry('passwd', name)}); printf '%s\n' ${entry.word}`),
    SHADOW_OPTIONS.some((option) => args[option] !== undefined) ? entryNamed('shadow', name) : NOTHING,
    // It matters only to a new account.
    entryNamed('group', name, sh`case ${entry.word} in ${name}:*) ;; *) ${accountEntry('group', name)} ;; esac`),
    holds(sh`${findHome}; [ -e ${folder.word} ]`),
    path(args.home),
    path(args.shell),
    path(args.ssh_key_file),
    path(args.skeleton),
    listed ? outputOf(sh`{ getent group || cat /etc/group; } | grep -F -e ${name}`) : NOTHING,
    ...named.map((each) => outputOf(accountEntry('group', each))),
  );
  const resolve = (each: string): Group => {
    const found = parseGroup(entries[named.indexOf(each)] ?? '');
    if (!found) throw new ModuleFailure(`Group ${each} does not exist`);
    return found;
  };
  // A directory service may list no groups, and still answer for those that are named.
  const known = [...nonEmptyLines(all ?? ''), ...entries].flatMap((line) => parseGroup(line) ?? []);
  return {
    args: { ...args, home: home ?? args.home, shell: shell ?? args.shell, ssh_key_file: keyFile, skeleton },
    account: parseAccount(account),
    shadow: parseShadow(shadow ?? ''),
    housed,
    groups: () => ({
      primary: group === undefined ? undefined : resolve(group),
      supplementary: listed?.map(resolve),
      joined: known.filter(({ members }) => members.includes(name)),
      namesake: namesake !== '',
    }),
  };
}

async function ensure(given: UserArgs, host: Host, task: TaskContext): Promise<Decision> {
  const { args, account: before, shadow, housed, groups } = await look(given, host);
  const { name } = args;
  const lookAtKey = async (account: Account): Promise<Work<Key> | undefined> =>
    args.generate_ssh_key ? keyWork(host, args, account) : undefined;
  const report = (account: Account, key: Key | undefined, result?: ToolResult): Report => ({
    data: {
      name,
      state: 'present',
      ...(before
        ? { append: args.append, move_home: args.move_home }
        : { system: args.system, create_home: args.create_home }),
      password: args.password === undefined ? undefined : 'NOT_LOGGING_PASSWORD',
      ...printed(result),
      ...accountAttributes(account),
      groups: task.settings.ansible.rules.userReturnsAllGroups ? wantedGroups(args, groups()) : args.groups?.join(','),
      ...key,
    },
  });
  const carryOut = async ({ steps, ageing, stdin }: Plan): Promise<Report> => {
    // As in Ansible, a key that cannot be made leaves the ageing as it was.
    const last = args.generate_ssh_key ? ageing : undefined;
    const result = await applySteps(
      host,
      steps.filter((step) => step !== last),
      { stdin, about: { name } },
    );
    const account = parseAccount((await ask(host, entryNamed('passwd', name)))[0]);
    if (!account) throw new ModuleFailure(`The user ${name} was saved, but the host does not find it.`);
    // The home, and the key with it, may have been made or moved.
    const key = await (await lookAtKey(account))?.apply();
    if (last) await applySteps(host, [last], { about: { name } });
    return report(account, key, result);
  };
  // In check mode, an earlier task may only have said that it would make the groups.
  if (!before)
    return { kind: 'change', changes: [creation(args)], apply: () => carryOut(planCreation(args, groups())) };

  if (args.password_lock === false && !shadow)
    task.warn(`Cannot read the shadow entry of ${name}, so a lock on the password would stay. Only root can read it.`);
  const plan = planChange(args, before, shadow, groups());
  const changes = plan.steps.length > 0 ? [modification(args, before, shadow, groups(), plan)] : [];
  const home = args.home ?? before.home;
  if (home && args.create_home && !housed) {
    plan.steps.push(makeHome(args, home));
    changes.push(changeOf('path', home, undefined, { state: 'directory' }));
  }
  const key = await lookAtKey(before);
  changes.push(...(key?.changes ?? []));
  if (changes.length === 0) return done(report(before, key?.predict()));
  return {
    kind: 'change',
    changes,
    predict: () => report(before, key?.predict()),
    apply: async () => (plan.steps.length > 0 ? carryOut(plan) : report(before, await key?.apply())),
  };
}
