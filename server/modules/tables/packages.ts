import type { ModuleTable } from '../types.ts';

export const packages: ModuleTable = {
  apt: { load: () => import('../apt.ts') },
  apt_key: { load: () => import('../apt_key.ts') },
  apt_repository: { load: () => import('../apt_repository.ts') },
  deb822_repository: { load: () => import('../deb822_repository.ts') },
  dnf: { load: () => import('../dnf.ts') },
  package: { load: () => import('../package.ts') },
  package_facts: { load: () => import('../package_facts.ts') },
  pip: { load: () => import('../pip.ts') },
  yum: { load: () => import('../dnf.ts') },
};
