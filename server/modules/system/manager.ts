import type { Host } from '../../transport/types.ts';
import { Dict } from '../../values/model.ts';
import { shortName } from '../../values/plugin-names.ts';
import { str } from '../../values/repr.ts';
import { scopeOfHost } from '../commands/host-variable.ts';
import { packageManager, serviceManager } from '../facts/managers.ts';
import { probe } from '../facts/probe.ts';
import type { TaskContext } from '../types.ts';

const COLLECTORS = { pkg_mgr: packageManager, service_mgr: serviceManager };

/** The arguments for the module of a manager, above that module's own `module_defaults`. */
export function argumentsFor(manager: string, given: Dict, task: TaskContext): Dict {
  return new Dict([...(task.defaultsOf?.(manager).entries() ?? []), ...given.entries()]);
}

/** The host's package or service manager: from its facts, or else asked for. `use` is the option of that name. */
export async function managerOf(
  fact: keyof typeof COLLECTORS,
  use: string,
  host: Host,
  task: TaskContext,
): Promise<string> {
  if (use !== 'auto') return shortName(use);
  const scope = scopeOfHost(host, task);
  const facts = scope.get('ansible_facts');
  const known = facts instanceof Dict ? facts.get(fact) : undefined;
  if (known) return str(task.templar.resolve(known, scope));
  const collector = COLLECTORS[fact];
  return String(collector.facts(await probe(host, [collector]), task.settings.ansible.rules)[fact]);
}
