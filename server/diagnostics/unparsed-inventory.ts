import type { Finding, Subject } from './rule.ts';

/** Ansible only warns of a broken source, and runs with the hosts that it read before the fault. */
export function unparsedInventory({ inventory }: Subject): Finding[] {
  return inventory.unparsed.map(({ source, error }) => ({
    severity: 'error',
    message: `Hosts or variables of ${source} are missing. ${error.message}`,
    help: error.help,
    position: error.position,
  }));
}
