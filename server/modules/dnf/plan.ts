import type { Change } from '../changes.ts';
import { packageChange } from '../system/decided.ts';
import { ModuleFailure } from '../types.ts';
import type { Command, DnfArgs } from './options.ts';
import type { Spec } from './specs.ts';

interface Plan {
  commands: Command[];
  /** To the named packages. Undefined where only dnf can tell. */
  changes: Change[] | undefined;
}

function command(action: string, specs: Spec[]): Command[] {
  return specs.length > 0 ? [[action, ...specs.map(({ text }) => text)]] : [];
}

export function planOf(args: DnfArgs, specs: Spec[]): Plan {
  const state = args.state ?? (args.autoremove ? 'absent' : 'present');
  const absent = state === 'absent' || state === 'removed';
  const { commands, changes } = absent ? planRemoval(specs) : planInstall(args, specs, state === 'latest');
  // With no package to see to, Ansible ends the task once it has seen to the lists.
  if (args.autoremove && !(args.update_cache && specs.length === 0))
    return { commands: [...commands, ['autoremove']], changes: undefined };
  return args.update_cache && commands.length === 0
    ? { commands: [['makecache']], changes: [] }
    : { commands, changes };
}

function planRemoval(specs: Spec[]): Plan {
  const file = specs.find(({ kind }) => kind === 'file');
  if (file)
    throw new ModuleFailure(`To remove a package, give its name and not its file: ${file.text}`, {
      results: [],
      rc: 1,
    });
  // A range may be of something that a package only provides.
  const held = specs.filter(({ kind, matches }) => matches.length > 0 || kind === 'range');
  const changes = specs.flatMap(({ matches }) =>
    matches.map(({ name, version }) => packageChange(name, version, undefined)),
  );
  return { commands: command('remove', held), changes };
}

function planInstall(args: DnfArgs, specs: Spec[], latest: boolean): Plan {
  // Like Ansible, it takes the lowest version that has the fix.
  const upgrade = args.security || args.bugfix ? 'upgrade-minimal' : 'upgrade';
  if (latest && specs.length === 1 && specs[0]?.text === '*') return { commands: [[upgrade]], changes: undefined };
  const open = specs.filter(({ other }) => args.allow_downgrade || !other?.newer);
  const held = open.filter(({ matches }) => matches.length > 0);
  // As in Ansible, a name with a version counts as installed only at that version.
  if (args.update_only) return { commands: command(upgrade, held), changes: undefined };
  // `dnf install` would also upgrade what is there.
  const missing = open.filter(({ kind, matches }) => matches.length === 0 || kind === 'pattern');
  const upgrades = latest ? held.filter(({ kind }) => kind !== 'file') : [];
  const certain = upgrades.length === 0 && missing.every(({ kind }) => kind !== 'pattern');
  return {
    commands: [...command('install', missing), ...command(upgrade, upgrades)],
    changes: certain
      ? missing.map(({ text, other }) => packageChange(other?.found.name ?? text, other?.found.version, ''))
      : undefined,
  };
}
