import { relative } from 'node:path';
import type { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import type { HostStep } from '../host-step.ts';
import { machineOf } from '../machine.ts';
import type { Run } from '../run.ts';
import type { Continuation } from './continuation.ts';
import { LEFT_BEHIND } from './course.ts';
import { asksAboutChange, choicesOf, mentionedIn } from './mentions.ts';
import type { Precedent } from './precedents.ts';

/** Whether each host is still the machine that it was in each generation. It is looked at where that first reached it. */
const sameMachines = new WeakMap<Run, Map<string, boolean[]>>();

/** How a step differs from what it was when it finished. Nothing is rendered, so `random` and `now()` play no part. */
export function changesSince(
  at: HostStep,
  continuation: Continuation,
  precedent: Precedent,
  text: string,
  itemVars: Dict | undefined,
): string[] {
  const { trace, generation } = precedent;
  const { world } = at.run;
  const reasons = editsSince(at, precedent, text, itemVars);
  if (!trace.sent) return [...new Set(reasons)];
  // A second change can give the very same result as the first.
  for (const told of continuation.told.readBy(precedent)) {
    if (told.generation > generation && (told.decided || asksForChange(at, itemVars)))
      reasons.push(variableChanged(told.name));
  }
  const target = trace.delegate ?? trace.host;
  if (continuation.disturbedIn(target) > generation) reasons.push(`a new or repeated step has changed ${target} since`);
  if (!isSameMachine(at, continuation, target, generation)) reasons.push(`${target} now has another address`);
  if (trace.wroteHere && continuation.given.earlier[generation]?.directory !== world.directory) {
    reasons.push(LEFT_BEHIND);
  }
  return [...new Set(reasons)];
}

export function variableChanged(name: string): string {
  return `the variable ${name} has changed`;
}

/** How its own text, variables and files differ. */
export function editsSince(at: HostStep, precedent: Precedent, text: string, itemVars: Dict | undefined): string[] {
  const { trace } = precedent;
  const { digests, world } = at.run;
  const { variables = [], hostvars = [], files = [] } = precedent.readings();
  const reasons = trace.text === text ? [] : ['its text was edited'];
  if (variables.length > 0) {
    // One host may have taken the step for all.
    const scope = at.batch.scope(trace.host, at.step, itemVars, at.pending);
    scope.delegate = trace.delegate;
    for (const [name, digest] of variables) {
      if (digests.ofVariable(scope.get(name)) !== digest) reasons.push(variableChanged(name));
    }
  }
  for (const [host, name, digest] of hostvars) {
    const value = world.inventory.has(host) ? world.variables.viewOf(host).get(name) : undefined;
    if (digests.ofVariable(value) !== digest) reasons.push(`the variable ${name} of ${host} has changed`);
  }
  for (const [path, digest] of files) {
    if (world.files.digestOf(path) !== digest) reasons.push(`${relative(world.directory, path)} has changed`);
  }
  return reasons;
}

function asksForChange({ batch, host, step, pending }: HostStep, itemVars: Dict | undefined): boolean {
  const { node } = step;
  const conditions = node.context.when.map(({ value }) => str(value));
  const expressions = [...conditions, ...(node.kind === 'task' ? choicesOf(node) : [])];
  return asksAboutChange(mentionedIn(expressions, batch.scope(host, step, itemVars, pending)));
}

function isSameMachine(at: HostStep, { ledger }: Continuation, host: string, generation: number): boolean {
  const hosts = sameMachines.get(at.run) ?? new Map<string, boolean[]>();
  const same = hosts.get(host) ?? [];
  sameMachines.set(at.run, hosts.set(host, same));
  const earlier = ledger.machines.get(host)?.[generation];
  return (same[generation] ??= !earlier || earlier === machineOf(at.world, at.batch.play, host));
}
