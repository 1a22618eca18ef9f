import type { ModuleTable } from '../types.ts';

export const files: ModuleTable = {};
