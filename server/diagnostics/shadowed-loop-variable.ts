import type { Loop, Node } from '../playbook/types.ts';
import { str } from '../values/repr.ts';
import { type Finding, nodesOf, type Subject } from './rule.ts';

/** A loop inside a looped block hides the block's variable if both have the same name. */
export function* shadowedLoopVariable({ plays }: Subject): Iterable<Finding> {
  for (const play of plays) yield* search(nodesOf(play), []);
}

function* search(nodes: readonly Node[], outer: readonly Loop[]): Iterable<Finding> {
  for (const node of nodes) {
    if (node.kind === 'role') {
      yield* search(node.tasks, outer);
      continue;
    }
    const { loop } = node;
    const hidden = loop && outer.findLast(({ variable }) => str(variable) === str(loop.variable));
    if (hidden) {
      yield {
        severity: 'warning',
        message: `This loop shadows "${str(loop.variable)}" of the block around it.`,
        help: 'Name one of them, with loop_control.loop_var or "foreach: NAME in LIST".',
        position: loop.position,
        related: [{ message: 'The outer loop.', position: hidden.position }],
      };
    }
    if (node.kind === 'block')
      yield* search([...node.block, ...node.rescue, ...node.always], loop ? [...outer, loop] : outer);
  }
}
