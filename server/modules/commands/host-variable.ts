import type { Scope } from '../../template/types.ts';
import type { Host } from '../../transport/types.ts';
import { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { HostScope } from '../../vars/scope.ts';
import type { TaskContext } from '../types.ts';

/** The variables of the host that a task reaches, which is its delegate where it has one. */
export function scopeOfHost({ name }: Host, { scope, hostName }: TaskContext): Scope {
  return name !== hostName && scope instanceof HostScope ? scope.forHost(name) : scope;
}

/** A variable such as `ansible_remote_tmp`, rendered. With a host, that of a delegate counts. */
export function hostVariable(task: TaskContext, name: string, host?: Host): string | undefined {
  const scope = host ? scopeOfHost(host, task) : task.scope;
  const value = scope.get(name) ?? null;
  return value === null ? undefined : str(task.templar.resolve(value, scope));
}

/** The folder for a task's programs on a host, before the host expands it. */
export function remoteTmp(host: Host, task: TaskContext): string {
  return hostVariable(task, 'ansible_remote_tmp', host) ?? task.settings.remoteTmp ?? '~/.ansible/tmp';
}

/** The Python that a variable or the settings name for a host, which may be several words. Undefined asks for discovery. */
export function chosenPython(host: Host, task: TaskContext): string | undefined {
  const chosen = hostVariable(task, 'ansible_python_interpreter', host) ?? task.settings.pythonInterpreter;
  return chosen === '' || /^auto(?:_|$)/.test(chosen) ? undefined : chosen;
}

/** The Python that gathering facts or a bridged module has found on a host. */
export function discoveredPython(host: Host, task: TaskContext): string | undefined {
  const facts = scopeOfHost(host, task).get('ansible_facts');
  const found = facts instanceof Dict ? facts.get('discovered_interpreter_python') : undefined;
  return typeof found === 'string' && /^[\w/.+-]+$/.test(found) ? found : undefined;
}
