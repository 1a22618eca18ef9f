import { readsResult } from '../playbook/register.ts';
import { Dict } from '../values/model.ts';
import { isFailure, type Outcome } from './outcome.ts';
import type { Step } from './steps.ts';

const NOTHING = new Dict();

/** Whether anything reads a result later: a register, or a `rescue`. */
export function isKept(outcome: Outcome, step: Step): boolean {
  if (isFailure(outcome)) return true;
  if (step.kind !== 'task') return false;
  // `rescue` reads all results of a loop in which a later item fails.
  return readsResult(step.node) || (step.node.loop !== undefined && step.frame.rescuer !== undefined);
}

export function forJournal(outcome: Outcome, step: Step): Outcome {
  return withResult(outcome, isKept(outcome, step) ? outcome.result : NOTHING);
}

/** What the walk and the strategy need of an outcome once it has been applied. */
export function verdictOf(outcome: Outcome): Outcome {
  const bare = withResult(outcome, NOTHING);
  if (bare.registered) bare.registered = undefined;
  return bare.status === 'ok' || bare.status === 'changed' ? Object.assign(bare, { effects: undefined }) : bare;
}

function withResult(outcome: Outcome, result: Dict): Outcome {
  // Far faster than a spread that adds fields.
  return Object.assign({}, outcome, { diff: undefined, changes: undefined, result });
}
