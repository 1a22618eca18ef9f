import type { Host } from '../transport/types.ts';
import { TASK_VARS } from '../values/origin.ts';
import { HostScope } from '../vars/scope.ts';
import { hostVariable } from './commands/host-variable.ts';
import { defineModule } from './define.ts';
import { argumentsFor, managerOf } from './system/manager.ts';
import { ModuleFailure, NotNative, type TaskContext } from './types.ts';

export default defineModule({
  options: { use: { type: 'str', default: 'auto' } },
  openEnded: true,
  repeatable: true,
  oneDiff: true,
  async decide({ use }, host, task, others) {
    const chosen = use === 'auto' ? namedManager(host, task) || use : use;
    const manager = await managerOf('pkg_mgr', chosen, host, task);
    const args = argumentsFor(manager, others, task);
    if (manager === 'apt') return (await import('./apt.ts')).default.decide(args, host, task);
    if (/^(dnf|yum)$/.test(manager)) return (await import('./dnf.ts')).default.decide(args, host, task);
    if (manager === 'unknown')
      throw new ModuleFailure('The host has no package manager that is known. Name one with "use".');
    throw new NotNative(`the package manager ${manager} is not native`);
  },
});

/** As in Ansible, only the task's own `vars` name the manager of a delegate. */
function namedManager(host: Host, task: TaskContext): string | undefined {
  const name = 'ansible_package_use';
  const layer = task.scope instanceof HostScope ? task.scope.context?.vars.at(-1) : undefined;
  const ofTask = layer?.level === TASK_VARS && layer.vars.has(name);
  return host.name === task.hostName || ofTask ? hostVariable(task, name) : undefined;
}
