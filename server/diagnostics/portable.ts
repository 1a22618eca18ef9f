import type { Position } from '../../shared/position.ts';
import type { Block, Node, Task } from '../playbook/types.ts';
import { untilScope } from '../playbook/until-scope.ts';
import { asBoolean } from '../values/compare.ts';
import { positionOfValue } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { type Finding, nodesOf, type Subject } from './rule.ts';

type Use = [extension: string, inAnsible: string, position: Position];

const REFUSED = 'Ansible refuses it';

/** Each use of what Playhead adds to the language. */
export function* portable(subject: Subject): Iterable<Finding> {
  for (const [extension, inAnsible, position] of search(subject.plays.flatMap(nodesOf))) {
    yield { severity: 'warning', message: `${extension} is an extension of Playhead's: ${inAnsible}.`, position };
  }
}

function* search(nodes: readonly Node[]): Iterable<Use> {
  for (const node of nodes) {
    if (node.kind === 'role') yield* search(node.tasks);
    else yield* repetition(node);
    if (node.kind === 'block') yield* search([...node.block, ...node.rescue, ...node.always]);
    if (node.kind === 'task') yield* ofTask(node);
  }
}

function* repetition({ kind, loop, retry, position }: Task | Block): Iterable<Use> {
  if (loop?.source.kind === 'expression') yield ['foreach', REFUSED, loop.position];
  else if (loop?.source.kind === 'dependent') yield ['with_nested_dependents', REFUSED, loop.position];
  else if (loop && kind === 'block') yield ['A loop on a block', REFUSED, loop.position];
  const at = retry?.until[0]?.position ?? position;
  if (retry && kind === 'block') yield ['until or retries on a block', REFUSED, at];
  if (retry?.scope) yield ['until_scope', REFUSED, at];
}

function* ofTask(task: Task): Iterable<Use> {
  const { action, args, context, retry } = task;
  const [condition] = context.when;
  if (action === 'pause' && condition && !asBoolean(context.keywords.run_once ?? false)) {
    yield ['A pause with a condition for each host', 'Ansible lets the first host decide for all', condition.position];
  }
  if (action === 'pause' && args.has('deadline')) yield ['A deadline on a pause', REFUSED, task.position];
  if (untilScope(task) === 'implied') {
    const position = retry?.until[0]?.position ?? task.position;
    yield ['until over a whole loop', 'Ansible tests it after each item, without results', position];
  }
  const selectors = /(?:^|\.)k8s_(?:info|facts)$/.test(action ?? '') ? args.get('label_selectors') : undefined;
  if (selectors !== undefined && str(selectors).includes('*')) {
    yield [
      'A wildcard in a label selector',
      'the API server refuses it',
      positionOfValue(args, 'label_selectors') ?? task.position,
    ];
  }
}
