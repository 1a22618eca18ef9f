import type { ModuleTable } from '../types.ts';

export const downloads: ModuleTable = {
  get_url: { load: () => import('../get_url.ts') },
  git: { load: () => import('../git.ts') },
  uri: { load: () => import('../uri.ts') },
};
