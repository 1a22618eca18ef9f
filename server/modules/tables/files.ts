import type { ModuleTable } from '../types.ts';

export const files: ModuleTable = {
  assemble: { load: () => import('../assemble.ts') },
  authorized_key: { load: () => import('../authorized_key.ts'), collections: ['ansible.posix'] },
  blockinfile: { load: () => import('../blockinfile.ts') },
  copy: { load: () => import('../copy.ts') },
  fetch: { load: () => import('../fetch.ts') },
  file: { load: () => import('../file.ts') },
  find: { load: () => import('../find.ts') },
  ini_file: { load: () => import('../ini_file.ts'), collections: ['community.general'] },
  known_hosts: { load: () => import('../known_hosts.ts') },
  lineinfile: { load: () => import('../lineinfile.ts') },
  replace: { load: () => import('../replace.ts') },
  slurp: { load: () => import('../slurp.ts') },
  stat: { load: () => import('../stat.ts') },
  tempfile: { load: () => import('../tempfile.ts') },
  template: { load: () => import('../template.ts') },
  unarchive: { load: () => import('../unarchive.ts') },
};
