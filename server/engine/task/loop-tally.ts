import type { AnsibleVersion } from '../../config/versions.ts';
import { passedOn } from '../../template/vault-trail.ts';
import { Dict, type Value } from '../../values/model.ts';
import { isKept } from '../kept.ts';
import {
  type AimedEffect,
  type Failure,
  hasChanged,
  type IncludeRequest,
  isFailure,
  isSuccess,
  type Outcome,
  type Success,
} from '../outcome.ts';
import type { Step } from '../steps.ts';

/** Of several failures, the one that comes first here speaks for the task. */
const CAUSES: readonly Failure['cause'][] = ['person', 'unloadable', 'cut-off', 'task'];

type Verdict = Pick<Failure, 'status' | 'cause' | 'ignored' | 'fatal' | 'endsPlay'>;

function graver(one: Failure['cause'], other: Failure['cause']): Failure['cause'] {
  return CAUSES.indexOf(other) < CAUSES.indexOf(one) ? other : one;
}

/** Adds the outcomes of a loop's items up to the task's own. It keeps only the results that something will read. */
export class LoopTally {
  /** An item's result has a `results` field of its own. */
  hasOwnResults = false;
  private readonly results: Value[] = [];
  /** By index: what is registered in place of an item's result. */
  private registered: Map<number, Value> | undefined;
  private readonly warnings = new Set<Value>();
  private readonly notify = new Set<string>();
  private readonly effects: AimedEffect[] = [];
  private includes: IncludeRequest[] | undefined;
  private readonly failures: Partial<Record<Failure['status'], Verdict>> = {};
  /** Whether `failed_when` held for any item, where it was asked about one. */
  private failedWhen: boolean | undefined;
  private saysFailed = false;
  private readonly excused = new Set<Failure['status']>();
  private secrecy: Outcome['secrecy'];
  private succeeded = false;
  /** The failure that ended the loop, and stands for all of it. */
  private ending: Failure | undefined;
  private changed = false;
  private changedNow = false;
  private allCarried = true;

  /** `earlier` is what came of the whole task, if it had finished in a run that this one continues. */
  constructor(
    private readonly ansible: AnsibleVersion,
    private readonly step: Step,
    private readonly items: number,
    private readonly earlier: Outcome | undefined,
  ) {}

  add(item: Outcome): void {
    if (item.registered)
      (this.registered ??= new Map()).set(this.results.length, this.withoutWarnings(item.registered));
    if (isKept(item, this.step)) this.results.push(this.withoutWarnings(item.result));
    this.hasOwnResults ||= item.result.has('results');
    this.changed ||= hasChanged(item) && !item.registered;
    this.changedNow ||= hasChanged(item) && !item.carried;
    this.allCarried &&= item.carried ?? false;
    if (item.secrecy && this.secrecy !== 'hidden')
      this.secrecy = item.secrecy === 'hidden' ? 'hidden' : 'made-from-secret';
    if (item.failedWhen !== undefined) this.failedWhen ||= item.failedWhen;
    this.saysFailed ||= item.status === 'failed' || item.result.get('failed') === true;
    for (const status of item.excuses ?? []) this.excused.add(status);
    if (isFailure(item) && item.endsLoop) this.ending = item;
    else if (isFailure(item)) this.addFailure(item);
    else if (isSuccess(item)) this.addSuccess(item);
  }

  outcome(): Outcome {
    if (this.ending) return { ...this.ending, changed: this.changed, secrecy: this.secrecy };
    const failure = this.verdict();
    const { unreachable } = this.failures;
    const { changed, secrecy, items, includes, earlier, saysFailed } = this;
    const skipped = !failure && !this.succeeded;
    const result = Dict.of({
      results: this.results,
      skipped: this.ansible.rules.leanLoopResults ? skipped || undefined : skipped,
      failed: saysFailed || (this.ansible.rules.resultsAlwaysSayFailed ? false : undefined),
      unreachable: (unreachable && (!unreachable.ignored || this.ansible.rules.loopsSayUnreachable)) || undefined,
      msg: failure || saysFailed ? 'One or more items failed' : skipped ? 'All items skipped' : 'All items completed',
      changed,
      warnings: this.warnings.size > 0 ? [...this.warnings] : undefined,
    });
    const sameVerdict = earlier !== undefined && isFailure(earlier) === (failure !== undefined);
    const registered = this.registered && this.withEarlierChanges(result, this.registered);
    const common = { result, registered, secrecy, items, carried: (this.allCarried && sameVerdict) || undefined };
    if (failure) return { ...common, ...failure, changed, includes };
    if (skipped) return { ...common, status: 'skipped' };
    const notifies = changed && !this.changedNow ? false : undefined;
    const { effects } = this;
    return { ...common, status: changed ? 'changed' : 'ok', effects, notify: [...this.notify], notifies, includes };
  }

  /** As in Ansible, a failed item counts for more than an unreachable one, unless `failed_when` held for no item. */
  private verdict(): Verdict | undefined {
    const { failed, unreachable } = this.failures;
    const overruled = this.failedWhen === false && failed?.cause === 'task';
    const verdict = overruled || !failed ? unreachable : failed;
    if (!verdict) return undefined;
    const cause = graver(verdict.cause, unreachable?.cause ?? 'task');
    // A person's verdict and a missing include stand, whatever is ignored.
    const excused = (cause === 'task' || cause === 'cut-off') && this.excused.has(verdict.status);
    return { ...verdict, cause, ignored: verdict.ignored || excused || undefined };
  }

  private withEarlierChanges(whole: Dict, items: ReadonlyMap<number, Value>): Dict {
    const results = this.results.map((result, index) => items.get(index) ?? result);
    const registered = whole.copy().set('results', results).set('changed', true);
    if (whole.get('skipped') !== true) return registered;
    if (this.ansible.rules.leanLoopResults) registered.delete('skipped');
    else registered.set('skipped', false);
    return registered.set('msg', 'All items completed');
  }

  private addFailure({ status, cause, ignored, fatal, endsPlay }: Failure): void {
    const before = this.failures[status] ?? { status, cause, ignored, fatal, endsPlay };
    this.failures[status] = {
      status,
      cause: graver(before.cause, cause),
      ignored:
        (this.ansible.rules.ignoresWholeLoop ? before.ignored || ignored : before.ignored && ignored) || undefined,
      fatal: before.fatal || fatal,
      endsPlay: before.endsPlay || endsPlay,
    };
  }

  private addSuccess({ notify = [], includes, effects = [] }: Success): void {
    this.succeeded = true;
    for (const name of notify) this.notify.add(name);
    if (includes) (this.includes ??= []).push(...includes);
    for (const effect of effects) this.addEffect(effect);
  }

  /** The warnings of all items are registered together. */
  private withoutWarnings(result: Dict): Dict {
    const warnings = result.get('warnings');
    if (!Array.isArray(warnings)) return result;
    for (const warning of warnings) this.warnings.add(warning);
    return new Dict(result.entries().filter(([key]) => key !== 'warnings'));
  }

  /** A variable that item after item sets anew is kept once. */
  private addEffect(effect: AimedEffect): void {
    const last = this.effects.at(-1);
    if (effect.type !== 'set-vars') return void this.effects.push(effect);
    const joins = last?.type === 'set-vars' && last.cacheable === effect.cacheable && last.on === effect.on;
    const vars = joins ? last.vars : new Dict();
    for (const [name, value] of effect.vars.entries()) vars.set(name, value);
    passedOn(effect.vars, vars);
    if (!joins) this.effects.push({ ...effect, vars });
  }
}
