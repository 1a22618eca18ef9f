import type { Node, Task } from './types.ts';

/** Every task below these nodes in the order written, with those of `rescue` and `always`. */
export function* tasksOf(nodes: readonly Node[]): Iterable<Task> {
  for (const node of nodes) {
    if (node.kind === 'task') yield node;
    else if (node.kind === 'role') yield* tasksOf(node.tasks);
    else for (const section of [node.block, node.rescue, node.always]) yield* tasksOf(section);
  }
}
