import { isDeepStrictEqual } from 'node:util';
import type { Action, TaskContext } from '../../modules/types.ts';
import type { Task } from '../../playbook/types.ts';
import { activity, tentatively } from '../../template/budget.ts';
import { type Looking, Looks } from '../../transport/looks.ts';
import type { Script } from '../../transport/sh.ts';
import { InputError } from '../../values/errors.ts';
import type { Dict } from '../../values/model.ts';
import { Reads } from '../../vars/reads.ts';
import { skippedByWhen } from '../conditions.ts';
import type { HostStep } from '../host-step.ts';
import type { Call } from '../journal/entries.ts';
import { itemVariables, type LoopPlan } from '../repetition/wrappers.ts';
import { renderArguments } from './arguments.ts';
import { delegateOf } from './call.ts';
import { connectionKeywords } from './connection.ts';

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
    const { looks } = this;
    const apart = !action.firstQuestion || this.dependsOnTime(call);
    // A lookup may have changed the host.
    if (apart || this.excursions !== activity.excursions) looks.forget();
    this.excursions = activity.excursions;
    if (apart) return undefined;
    if (looks.streak === 0 || this.next <= index) this.next = index + 1;
    const end = Math.min(index + 1 + Math.min(looks.streak * AHEAD_FOR_EACH, FURTHEST), this.plan.items.length);
    return { looks, foresee: () => this.questionsUpTo(end, action, call, context) };
  }

  /** Whether it matters when the item looks: it waits or is waited for, may end the loop, or is held against a plan. */
  private dependsOnTime({ attempts, timeout, async, doubt, check }: Call): boolean {
    const { loop } = this.task;
    if (attempts > 1 || timeout > 0 || async || doubt || loop?.pause !== undefined) return true;
    return Boolean(loop?.breakWhen.length || (this.at.run.planning && !check));
  }

  private questionsUpTo(end: number, action: Action, call: Call, context: TaskContext): Script[] {
    const questions: Script[] = [];
    try {
      while (this.next < end) {
        const args = tentatively(() => this.guessArguments(this.next++, call));
        const question = args && action.firstQuestion?.(args, context);
        if (question) questions.push(question);
      }
    } catch (error) {
      // The item meets its fault in its own turn.
      if (!(error instanceof InputError)) throw error;
    }
    return questions;
  }

  /** Undefined where the item may not run, or is none of the business of the host and user that `call` goes to. */
  private guessArguments(index: number, call: Call): Dict | undefined {
    const { at, task } = this;
    const vars = itemVariables(this.plan, index);
    const scope = at.batch.scope(at.host, at.step, vars, at.pending).watch(new Reads(at.world.variables));
    const keywords = at.keywords(scope);
    scope.delegate = delegateOf(at, keywords, task.context.keywords.delegate_to);
    if (scope.delegate !== call.delegate || skippedByWhen(task.context, scope)) return undefined;
    if (!isDeepStrictEqual(connectionKeywords(at, keywords), call.connection)) return undefined;
    const args = renderArguments(at, task, keywords, call.action, []);
    // What the items before it will register may be all that keeps it from a path.
    return at.pending.vars.keys().some((name) => scope.read?.has(name as string)) ? undefined : args;
  }
}
