import type { RoleUse } from '../playbook/types.ts';
import type { VarLayer } from '../values/origin.ts';

/** Every dependency of a role, the deepest first. */
export function allDependencies(role: RoleUse): RoleUse[] {
  return role.dependencies.flatMap((dependency) => [...allDependencies(dependency), dependency]);
}

/** The roles through which this one was reached, the outermost first. */
function ancestors(role: RoleUse): RoleUse[] {
  return role.parent ? [...ancestors(role.parent), role.parent] : [];
}

/** What a role shows to the rest of the play. */
export function exported(role: RoleUse, kind: 'defaults' | 'vars'): VarLayer[] {
  return [...allDependencies(role), role].flatMap((each) => each[kind]);
}

/** What a role's own tasks see. Its parents' defaults beat those of its dependencies; with vars it is the reverse. */
export function ownLayers(role: RoleUse): Record<'defaults' | 'vars' | 'params', VarLayer[]> {
  const [above, below] = [ancestors(role), allDependencies(role)];
  return {
    defaults: [...below, ...above, role].flatMap((each) => each.defaults),
    vars: [...above, ...below, role].flatMap((each) => each.vars),
    params: [...above, role].flatMap((each) => each.params),
  };
}

/** The roles that included or imported this one, the nearest first. Depending on a role does not count. */
export function includers(role: RoleUse): RoleUse[] {
  if (!role.parent) return [];
  return role.via === 'dependency' ? includers(role.parent) : [role.parent, ...includers(role.parent)];
}
