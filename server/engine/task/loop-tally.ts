import { Dict, type Value } from '../../values/model.ts';
import { isKept } from '../outcomes.ts';
import type { Outcome, Step } from '../steps.ts';

/** Adds the outcomes of a loop's items up to the task's own. It keeps only the results that something will read. */
export class LoopTally {
  /** An item's result has a `results` field of its own. */
  hasOwnResults = false;
  private readonly results: Value[] = [];
  private readonly warnings = new Set<Value>();
  private readonly notify = new Set<string>();
  private readonly sum: Outcome & Required<Pick<Outcome, 'effects' | 'effectHosts'>>;

  constructor(
    private readonly step: Step,
    items: number,
  ) {
    this.sum = {
      status: 'skipped',
      changed: false,
      result: new Dict(),
      effects: [],
      effectHosts: [],
      items,
      ignored: true,
    };
  }

  add(item: Outcome): void {
    const { sum } = this;
    if (isKept(item, this.step)) this.results.push(this.withoutWarnings(item.result));
    this.hasOwnResults ||= item.result.has('results');
    sum.changed ||= item.changed;
    sum.hidden ||= item.hidden;
    sum.tainted ||= item.tainted;
    sum.answered ||= item.answered;
    sum.unloadable ||= item.unloadable;
    if (item.status === 'failed' || item.status === 'unreachable') {
      if (sum.status !== 'unreachable') sum.status = item.status;
      sum.ignored &&= item.ignored ?? false;
      sum.fatal ||= item.fatal;
      return;
    }
    if (item.status === 'skipped') return;
    if (sum.status === 'skipped') sum.status = 'ok';
    for (const name of item.notify ?? []) this.notify.add(name);
    if (item.includes) (sum.includes ??= []).push(...item.includes);
    item.effects?.forEach((effect, index) => this.addEffect(effect, item.effectHosts?.[index] ?? null));
  }

  outcome(): Outcome {
    const { sum } = this;
    const status = sum.status === 'ok' && sum.changed ? 'changed' : sum.status;
    const failed = status === 'failed' || status === 'unreachable';
    const result = Dict.of({
      results: this.results,
      skipped: status === 'skipped',
      failed: status === 'failed' || undefined,
      unreachable: status === 'unreachable' || undefined,
      msg: failed ? 'One or more items failed' : status === 'skipped' ? 'All items skipped' : 'All items completed',
      changed: sum.changed,
      warnings: this.warnings.size > 0 ? [...this.warnings] : undefined,
    });
    return { ...sum, status, result, notify: [...this.notify], ignored: failed && !sum.ignored ? undefined : failed };
  }

  /** The warnings of all items are registered together. */
  private withoutWarnings(result: Dict): Dict {
    const warnings = result.get('warnings');
    if (!Array.isArray(warnings)) return result;
    for (const warning of warnings) this.warnings.add(warning);
    return new Dict(result.entries().filter(([key]) => key !== 'warnings'));
  }

  /** A variable that item after item sets anew is kept once. */
  private addEffect(effect: NonNullable<Outcome['effects']>[number], host: string | null): void {
    const { effects, effectHosts } = this.sum;
    const last = effects.at(-1);
    if (effect.type !== 'set-vars') effects.push(effect);
    else if (last?.type === 'set-vars' && last.cacheable === effect.cacheable && effectHosts.at(-1) === host) {
      for (const [name, value] of effect.vars.entries()) last.vars.set(name, value);
      return;
    } else effects.push({ ...effect, vars: effect.vars.copy() });
    effectHosts.push(host);
  }
}
