import type { ModuleTable } from '../types.ts';

export const control: ModuleTable = {
  add_host: { load: () => import('../add_host.ts') },
  assert: { load: () => import('../assert.ts') },
  debug: { load: () => import('../debug.ts') },
  fail: { load: () => import('../fail.ts') },
  group_by: { load: () => import('../group_by.ts') },
  include_vars: { load: () => import('../include_vars.ts') },
  set_fact: { load: () => import('../set_fact.ts') },
  set_stats: { load: () => import('../set_stats.ts') },
  validate_argument_spec: { load: () => import('../validate_argument_spec.ts') },
};
