import type { Args } from '../types.ts';
import { UPDATE_OPTIONS } from './run.ts';

export const APT_OPTIONS = {
  name: { type: 'strings', aliases: ['package', 'pkg'] },
  deb: { type: 'path' },
  state: { type: 'str', choices: ['absent', 'build-dep', 'fixed', 'latest', 'present'], default: 'present' },
  upgrade: { type: 'str', choices: ['dist', 'full', 'no', 'safe', 'yes'], default: 'no' },
  update_cache: { type: 'bool', aliases: ['update-cache'] },
  cache_valid_time: { type: 'int', default: 0 },
  ...UPDATE_OPTIONS,
  purge: { type: 'bool', default: false },
  autoremove: { type: 'bool', default: false },
  autoclean: { type: 'bool', default: false },
  clean: { type: 'bool', default: false },
  default_release: { type: 'str', aliases: ['default-release'] },
  install_recommends: { type: 'bool', aliases: ['install-recommends'] },
  only_upgrade: { type: 'bool', default: false },
  fail_on_autoremove: { type: 'bool', default: false },
  force: { type: 'bool', default: false },
  allow_unauthenticated: { type: 'bool', default: false, aliases: ['allow-unauthenticated'] },
  allow_downgrade: {
    type: 'bool',
    default: false,
    aliases: ['allow-downgrade', 'allow_downgrades', 'allow-downgrades'],
  },
  allow_change_held_packages: { type: 'bool', default: false },
  dpkg_options: { type: 'str', default: 'force-confdef,force-confold' },
  policy_rc_d: { type: 'int' },
  lock_timeout: { type: 'int', default: 60 },
  // Playhead always uses apt-get, and needs nothing installed for it.
  force_apt_get: { type: 'bool', default: false },
  auto_install_module_deps: { type: 'bool', default: true },
} as const;

export type AptArgs = Args<typeof APT_OPTIONS>;
