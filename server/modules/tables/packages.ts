import type { ModuleTable } from '../types.ts';

export const packages: ModuleTable = {
  apt: { load: () => import('../apt.ts') },
  apt_key: { load: () => import('../apt_key.ts') },
  apt_repository: { load: () => import('../apt_repository.ts') },
  package: { load: () => import('../package.ts') },
  package_facts: { load: () => import('../package_facts.ts') },
};
