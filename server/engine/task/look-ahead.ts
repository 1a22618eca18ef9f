import type { Action, TaskContext } from '../../modules/types.ts';
import type { Task } from '../../playbook/types.ts';
import { activity, tentatively } from '../../template/budget.ts';
import { type Looking, Looks } from '../../transport/looks.ts';
import type { Script } from '../../transport/sh.ts';
import { InputError } from '../../values/errors.ts';
import { Reads } from '../../vars/reads.ts';
import { skippedByWhen } from '../conditions.ts';
import type { HostStep } from '../host-step.ts';
import type { Call } from '../journal/entries.ts';
import { itemVariables, type LoopPlan } from '../repetition/wrappers.ts';
import { renderArguments } from './arguments.ts';

/** A change throws away what was seen ahead, so the reach grows with the number of items that had nothing to do. */
const AHEAD_FOR_EACH = 4;
const FURTHEST = 16;

/**
 * Spares a loop that changes nothing most of its round trips: an item takes the questions of the next ones along. Each
 * item is still rendered and decided in its turn, and only finds its answer there already.
 */
export class LookAhead {
  private readonly looks = new Looks();
  /** The first item whose question has not been guessed. */
  private next = 0;
  private excursions = activity.excursions;

  constructor(
    private readonly at: HostStep,
    private readonly task: Task,
    private readonly plan: LoopPlan,
  ) {}

  /** For the item that is about to go out. Undefined where it must see the host afresh. */
  of(index: number, action: Action, call: Call, context: TaskContext): Looking | undefined {
    const { looks, task } = this;
    const waits = call.attempts > 1 || call.timeout > 0 || call.async || task.loop?.pause !== undefined;
    const applies = this.at.run.planning && !call.check;
    const apart = !action.firstQuestion || waits || applies || task.loop?.breakWhen.length;
    // A lookup may have changed the host.
    if (apart || this.excursions !== activity.excursions) looks.forget();
    this.excursions = activity.excursions;
    if (apart) return undefined;
    if (looks.streak === 0 || this.next <= index) this.next = index + 1;
    const end = Math.min(index + 1 + Math.min(looks.streak * AHEAD_FOR_EACH, FURTHEST), this.plan.items.length);
    return { looks, foresee: () => this.questionsUpTo(end, action, call, context) };
  }

  private questionsUpTo(end: number, action: Action, call: Call, context: TaskContext): Script[] {
    const { at, task } = this;
    const questions: Script[] = [];
    try {
      while (this.next < end) {
        const vars = itemVariables(this.plan, this.next++);
        const scope = at.batch.scope(at.host, at.step, vars, at.pending).watch(new Reads(at.world.variables));
        const args = tentatively(() =>
          skippedByWhen(task.context, scope)
            ? undefined
            : renderArguments(at, task, at.keywords(scope), call.action, []),
        );
        // What the items before it will register may be all that keeps it from a path.
        if (at.pending.vars.keys().some((name) => scope.read?.has(name as string))) break;
        const question = args && action.firstQuestion?.(args, context);
        if (question) questions.push(question);
      }
    } catch (error) {
      // The item meets its fault in its own turn.
      if (!(error instanceof InputError)) throw error;
    }
    return questions;
  }
}
