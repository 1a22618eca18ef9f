import type { ModuleTable } from '../types.ts';

const info = { load: () => import('../k8s_info.ts'), collections: ['kubernetes.core', 'community.kubernetes'] };

export const kubernetes: ModuleTable = { k8s_info: info, k8s_facts: info };
