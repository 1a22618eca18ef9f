import { Dict, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { Position } from '../../shared/position.ts';

// What a host reports must not redirect the next connection, or choose what is run on the controller.
const CONNECTION_VARIABLE =
  /^ansible_(ssh_(?!host_key_)|become|sudo|su_|su$|paramiko|winrm|psrp|local_|network_os$|rsync_path$|.*_interpreter$|(connection|host|user|port|password|pass|private_key.*|timeout|pipelining|executable|shell_(type|executable)|remote_tmp|async_dir|search_path|playbook_python|module_compression|host_key_checking)$)/;

const IDENTITY = /^(inventory_hostname(_short)?|group_names|ansible_facts)$/;

/** The facts that a host may set about itself. */
export function trustedFacts(facts: Dict): [Value, Value][] {
  return facts.entries().filter(([name]) => !CONNECTION_VARIABLE.test(str(name)) && !IDENTITY.test(str(name)));
}

/** What a run has learnt about one host. It outlives plays. */
export class HostVariables {
  /** Under the names that modules gave them, as they are injected as variables. */
  readonly facts: VarLayer = { level: 'facts', vars: new Dict() };
  readonly included: VarLayer = { level: 'include_vars', vars: new Dict() };
  readonly assigned: VarLayer = { level: 'set_fact or register', vars: new Dict() };
  /** The task or file that last set each included or assigned name. */
  readonly setAt = { included: new Map<string, Position>(), assigned: new Map<string, Position>() };
  /** Names whose values came from a `no_log` task or were made from a secret. */
  readonly concealed = new Set<string>();
  private namespaced: Dict | undefined;

  addFacts(facts: Dict): void {
    for (const [name, value] of trustedFacts(facts)) this.facts.vars.set(name, value);
    this.namespaced = undefined;
  }

  clearFacts(): void {
    for (const name of this.facts.vars.keys()) this.facts.vars.delete(name);
    this.namespaced = undefined;
  }

  /** The `ansible_facts` variable. */
  factsNamespace(): Dict {
    this.namespaced ??= new Dict(this.facts.vars.entries().map(([name, value]) => [withoutPrefix(name), value]));
    return this.namespaced;
  }
}

function withoutPrefix(name: Value): Value {
  return typeof name === 'string' && name !== 'ansible_local' ? name.replace(/^ansible_/, '') : name;
}
