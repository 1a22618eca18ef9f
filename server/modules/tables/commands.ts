import type { ModuleTable } from '../types.ts';

export const commands: ModuleTable = {};
