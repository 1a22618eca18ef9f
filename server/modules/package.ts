import { hostVariable } from './commands/host-variable.ts';
import { defineModule } from './define.ts';
import { argumentsFor, managerOf } from './system/manager.ts';
import { ModuleFailure, NotNative } from './types.ts';

export default defineModule({
  options: { use: { type: 'str', default: 'auto' } },
  openEnded: true,
  repeatable: true,
  oneDiff: true,
  async decide({ use }, host, task, others) {
    const chosen = use === 'auto' ? hostVariable(task, 'ansible_package_use') || use : use;
    const manager = await managerOf('pkg_mgr', chosen, host, task);
    const args = argumentsFor(manager, others, task);
    if (manager === 'apt') return (await import('./apt.ts')).default.decide(args, host, task);
    if (/^(dnf|yum)$/.test(manager)) return (await import('./dnf.ts')).default.decide(args, host, task);
    if (manager === 'unknown')
      throw new ModuleFailure('The host has no package manager that is known. Name one with "use".');
    throw new NotNative(`the package manager ${manager} is not native`);
  },
});
