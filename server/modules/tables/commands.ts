import type { ModuleTable } from '../types.ts';

export const commands: ModuleTable = {
  async_status: { load: () => import('../async_status.ts') },
  command: { load: () => import('../command.ts') },
  gather_facts: { load: () => import('../gather_facts.ts') },
  ping: { load: () => import('../ping.ts') },
  raw: { load: () => import('../raw.ts') },
  reboot: { load: () => import('../reboot.ts') },
  script: { load: () => import('../script.ts') },
  setup: { load: () => import('../setup.ts') },
  shell: { load: () => import('../shell.ts') },
  wait_for: { load: () => import('../wait_for.ts') },
  wait_for_connection: { load: () => import('../wait_for_connection.ts') },
};
