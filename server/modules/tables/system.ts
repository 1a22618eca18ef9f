import type { ModuleTable } from '../types.ts';

export const system: ModuleTable = {
  cron: { load: () => import('../cron.ts') },
  getent: { load: () => import('../getent.ts') },
  group: { load: () => import('../group.ts') },
  hostname: { load: () => import('../hostname.ts') },
  service: { load: () => import('../service.ts') },
  service_facts: { load: () => import('../service_facts.ts') },
  sysctl: { load: () => import('../sysctl.ts'), collections: ['ansible.posix'] },
  systemd: { load: () => import('../systemd.ts') },
  systemd_service: { load: () => import('../systemd.ts') },
  user: { load: () => import('../user.ts') },
};
