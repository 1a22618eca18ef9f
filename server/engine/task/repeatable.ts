import type { Action } from '../../modules/types.ts';
import type { Task } from '../../playbook/types.ts';
import type { Dict } from '../../values/model.ts';

const SERVICE_MODULES = ['systemd', 'systemd_service', 'sysvinit'];

/** Whether a task that reaches its host with these arguments does no harm a second time. */
export function isRepeatable(
  { context }: Task,
  name: string | undefined,
  action: Action | undefined,
  args: Dict,
): boolean {
  if (context.tags.includes('repeatable')) return true;
  // Only the host tells whose defaults `service` takes, and they may say `restarted`.
  const mayGetState =
    name === 'service' &&
    !args.has('state') &&
    context.moduleDefaults.some((level) => SERVICE_MODULES.some((module) => level.has(module)));
  return !mayGetState && action?.repeatable?.(args) === true;
}
