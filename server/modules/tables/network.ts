import type { ModuleTable } from '../types.ts';

export const network: ModuleTable = {
  cli_command: { load: () => import('../cli_command.ts'), collections: ['ansible.netcommon'] },
  cli_config: { load: () => import('../cli_config.ts'), collections: ['ansible.netcommon'] },
  ios_command: { load: () => import('../ios_command.ts'), collections: ['cisco.ios'] },
  ios_config: { load: () => import('../ios_config.ts'), collections: ['cisco.ios'] },
};
