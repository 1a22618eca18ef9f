import { type Script, sh } from '../../transport/sh.ts';
import { variable } from '../shell/words.ts';
import { flag, PLAIN_LOCALE, valued } from '../system/tools.ts';
import type { Args } from '../types.ts';

export const DNF_OPTIONS = {
  name: { type: 'strings', aliases: ['pkg'], default: [] },
  state: { type: 'str', choices: ['absent', 'present', 'installed', 'removed', 'latest'] },
  enablerepo: { type: 'strings', default: [] },
  disablerepo: { type: 'strings', default: [] },
  enable_plugin: { type: 'strings', default: [] },
  disable_plugin: { type: 'strings', default: [] },
  exclude: { type: 'strings', default: [] },
  disable_excludes: { type: 'str' },
  conf_file: { type: 'str' },
  releasever: { type: 'str' },
  update_cache: { type: 'bool', default: false, aliases: ['expire-cache'] },
  update_only: { type: 'bool', default: false },
  autoremove: { type: 'bool', default: false },
  allow_downgrade: { type: 'bool', default: false },
  allowerasing: { type: 'bool', default: false },
  best: { type: 'bool' },
  nobest: { type: 'bool' },
  bugfix: { type: 'bool', default: false },
  security: { type: 'bool', default: false },
  cacheonly: { type: 'bool', default: false },
  disable_gpg_check: { type: 'bool', default: false },
  install_weak_deps: { type: 'bool', default: true },
  skip_broken: { type: 'bool', default: false },
  sslverify: { type: 'bool', default: true },
  validate_certs: { type: 'bool', default: true },
  use_backend: { type: 'str', choices: ['auto', 'dnf', 'dnf4', 'dnf5', 'yum', 'yum4'], default: 'auto' },
} as const;

export type DnfArgs = Args<typeof DNF_OPTIONS>;

export type Command = [action: string, ...subjects: string[]];

export function dnfCommand(args: DnfArgs, answer: '-y' | '--assumeno', [action, ...subjects]: Command): Script {
  const run = sh`dnf ${answer} ${action} ${flagsOf(args, action)} ${subjects}`;
  if (!action.startsWith('upgrade')) return sh`(${PLAIN_LOCALE}; ${run})`;
  // The program fails where every repository is off. For Ansible, nothing is newer then.
  const { name, word } = variable();
  const list = sh`dnf -q repolist ${flagsOf(args, 'repolist')} 2>/dev/null`;
  return sh`(${PLAIN_LOCALE}; ${run} || { ${name}=$(${list}) && [ -z ${word} ]; })`;
}

/** An item of a list may itself hold several, with commas between them. */
export function itemsIn(list: readonly string[]): string[] {
  return list
    .flatMap((item) => item.split(','))
    .map((item) => item.trim())
    .filter(Boolean);
}

function flagsOf(args: DnfArgs, action: string): string[] {
  const each = (name: string, values: string[]): string[] =>
    values.filter(Boolean).map((value) => `--${name}=${value.trim()}`);
  const setting = (name: string, value: boolean | undefined): string[] =>
    flag(value !== undefined, `--setopt=${name}=${value ? 1 : 0}`);
  const adds = action === 'install' || action.startsWith('upgrade');
  return [
    ...valued('-c', args.conf_file),
    ...valued('--releasever', args.releasever),
    // Unlike `--enablerepo`, this passes over a name that no repository has, as Ansible does.
    ...each(
      'setopt',
      itemsIn(args.disablerepo).map((id) => `${id}.enabled=0`),
    ),
    ...each(
      'setopt',
      itemsIn(args.enablerepo).map((id) => `${id}.enabled=1`),
    ),
    ...each('disableplugin', args.disable_plugin),
    ...each('enableplugin', args.enable_plugin),
    ...each('exclude', args.exclude),
    ...each('setopt=disable_excludes', [args.disable_excludes ?? '']),
    ...setting('best', args.nobest === undefined ? args.best : !args.nobest),
    ...setting('install_weak_deps', args.install_weak_deps),
    ...setting('clean_requirements_on_remove', args.autoremove),
    ...setting('gpgcheck', !args.disable_gpg_check),
    ...setting('localpkg_gpgcheck', !args.disable_gpg_check),
    ...flag(args.disable_gpg_check, '--nogpgcheck'),
    ...flag(!args.sslverify, '--setopt=sslverify=0', '--setopt=*.sslverify=0'),
    // With `metadata_expire=0`, lists that were fetched within the same second would still count as fresh.
    ...flag(args.update_cache, '--refresh'),
    ...flag(args.cacheonly, '-C'),
    ...flag(adds && args.allowerasing, '--allowerasing'),
    ...flag(action === 'install' && args.skip_broken, '--skip-broken'),
    ...flag(adds && args.security, '--security'),
    ...flag(adds && args.bugfix, '--bugfix'),
  ];
}
