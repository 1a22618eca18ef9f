import type { ModuleTable } from '../types.ts';

export const control: ModuleTable = {};
