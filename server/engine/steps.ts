import type { Iteration, PlaySection } from '../../shared/events.ts';
import type { Block, Node, Task } from '../playbook/types.ts';
import type { Dict } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import type { Lineage } from './identity/lineage.ts';
import type { Answer } from './journal/entries.ts';
import type { IncludeRequest, Outcome } from './outcome.ts';
import type { Attempt } from './repetition/wrappers.ts';

export type Descent =
  | { readonly into: 'handlers' }
  | {
      readonly into: 'include';
      readonly task: Task;
      readonly args: Dict;
      readonly loopVars: readonly VarLayer[];
      readonly nodes: readonly Node[];
    };

/** Where a host stands in its play. */
export interface Frame {
  /** Orders the steps of all hosts, and is their place in the journal: indexes of nodes, sections, turns and handlers. */
  readonly path: readonly number[];
  readonly lineage: Lineage;
  /** The variables of enclosing loops. */
  readonly locals: readonly VarLayer[];
  readonly iterations: readonly Iteration[];
  readonly playSection: PlaySection;
  readonly section: 'rescue' | 'always' | undefined;
  /** The block whose `rescue`, or the attempt whose successor, takes a failure here. */
  readonly rescuer: string | undefined;
  /** The nearest `rescue` that takes a failure here. */
  readonly rescue?: readonly Node[];
  /** The handler that the step is, or is part of. */
  readonly handler: Task | undefined;
  /** The includes, and the flush of handlers, that lead from the play's own tasks to here. */
  readonly descents: readonly Descent[];
  /** In a continued run: what earlier generations than this did here no longer counts. */
  readonly notBefore: number;
  /** A handler that had run before its play was restarted, in generation `notBefore`. It only gives its variables again. */
  readonly recalled?: boolean;
  /** For each enclosing loop, the ways into all its items. */
  readonly loops: readonly (readonly Lineage[])[];
}

/** What a block has to have decided before it can go on. */
export type BlockQuestion =
  | { readonly ask: 'items' | 'attempts' }
  /** After an iteration: `break_when` and `pause`. */
  | { readonly ask: 'next'; readonly last: boolean }
  | { readonly ask: 'until'; readonly attempt: Attempt; readonly failed: boolean }
  /** It failed in the run that this one continues. `again` answers that all of it is repeated. */
  | { readonly ask: 'take-up'; readonly after: 'rescue' | 'attempts' };

export type TaskStep = { readonly kind: 'task'; readonly frame: Frame; readonly node: Task };
export type QuestionStep = {
  readonly kind: 'question';
  readonly frame: Frame;
  readonly node: Block;
  readonly question: BlockQuestion;
};
export type Step = TaskStep | QuestionStep;

export type Verdict = 'ok' | 'failed' | 'end-role';

export interface Inclusion {
  /** The same for all hosts that include the same thing. */
  readonly group: number;
  readonly nodes: readonly Node[];
  readonly args: Dict;
  readonly lineage: Lineage;
  readonly item: IncludeRequest['item'];
}

/** What a host's walk is told of the step that it yielded. */
export interface Reply {
  readonly verdict: Verdict;
  /** Missing where the step was left out, or another host took it for all. */
  readonly answer?: Answer;
  readonly inclusions?: readonly Inclusion[];
  /** The failure is one that an earlier run has had already, and dealt with. */
  readonly carried?: boolean;
}

export const GO_ON: Reply = { verdict: 'ok' };

export function outcomeIn(reply: Reply | undefined): Outcome | undefined {
  return reply?.answer?.kind === 'over' ? reply.answer.result : undefined;
}

export type Walk<Result = Verdict> = Generator<Step, Result, Reply>;
