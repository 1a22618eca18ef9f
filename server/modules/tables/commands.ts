import type { ModuleTable } from '../types.ts';

export const commands: ModuleTable = {
  async_status: { load: () => import('../async_status.ts') },
  command: { load: () => import('../command.ts') },
  ping: { load: () => import('../ping.ts') },
  raw: { load: () => import('../raw.ts') },
  shell: { load: () => import('../shell.ts') },
};
