import type { Action } from '../../modules/types.ts';
import type { Task } from '../../playbook/types.ts';
import { InputError } from '../../values/errors.ts';
import type { Dict } from '../../values/model.ts';
import type { Part } from '../continuing/course.ts';
import type { HostStep } from '../host-step.ts';
import type { Call, ItemPlace, Trace } from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import type { Outcome } from '../outcome.ts';
import { CENSORED_LABEL } from '../repetition/items.ts';
import { labelText } from '../report.ts';
import type { LookAhead } from './look-ahead.ts';
import { isHidden } from './policy.ts';
import { isRepeatable } from './repeatable.ts';

/** One item of a task's loop, or the whole of a task that has none. */
export interface Turn extends Part {
  readonly place: ItemPlace;
  readonly ahead?: LookAhead;
  /** Tells from a result whether `until` is for this item, and not for the whole loop. */
  repeats?(result: Dict): boolean;
}

/** An item on its way. */
export class ItemRun {
  readonly keywords: Keywords;
  /** Known once the item has passed its `when`. */
  call: Call | undefined;
  /** Missing for `pause` and the includes. */
  action: Action | undefined;
  /** Something of it has gone out, or a person has said that it counts as done. */
  sent = false;
  /** The run's working copy changed while it was out. */
  wroteHere = false;
  /** Why it may be what a finished step of an earlier run has become. */
  doubt: string | undefined;

  constructor(
    readonly at: HostStep,
    readonly task: Task,
    readonly turn: Turn,
  ) {
    at.readAfresh();
    this.keywords = at.keywords(at.scope(turn.vars));
  }

  /** Whether doing it a second time does no harm. */
  get repeatable(): boolean {
    const { action, call, task } = this;
    if (!action?.touchesWorld || !call) return true;
    return isRepeatable(task, call.action, action, call.args);
  }

  /** ` (item=web)`, for a question about it. */
  get label(): string {
    const { vars } = this.turn;
    if (!vars) return '';
    if (isHidden(this.at, this.keywords)) return ` (item=${CENSORED_LABEL})`;
    try {
      const item = vars.get(vars.get('ansible_loop_var') ?? null) ?? null;
      return ` (item=${labelText(this.keywords.value(this.task.loop?.label) ?? item)})`;
    } catch (error) {
      if (error instanceof InputError) return ` (item ${(this.turn.place.at(-1) as number) + 1})`;
      throw error;
    }
  }

  trace(outcome?: Outcome): Trace {
    const { at, call } = this;
    const read = outcome ? at.run.digests.ofReads(at.reads, call?.read) : {};
    const trace = at.trace(this.turn.part, at.text(), read);
    trace.delegate = this.keywords.scope.delegate;
    if (!this.sent) return this.doubt === undefined ? trace : { ...trace, doubt: this.doubt };
    trace.sent = this.repeatable ? 'repeatable' : 'once';
    trace.disturbs = call?.disturbs;
    trace.wroteHere = this.wroteHere || undefined;
    return trace;
  }
}
