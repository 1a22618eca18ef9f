import { InputError } from '../../values/errors.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';
import { failureFrom } from '../failures.ts';
import { isFailure, NO_TRACEBACK, type Outcome } from '../outcome.ts';

/** `no_log`. One that cannot be evaluated hides the result, as if it were true. */
export function isHidden({ step, world }: HostStep, keywords: Keywords): boolean {
  try {
    return keywords.flag('no_log', step.node.context.keywords.no_log) ?? world.settings.noLog;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

/** Adds what `no_log`, `ignore_errors`, `ignore_unreachable` and `any_errors_fatal` say about an outcome. */
export function withPolicy(at: HostStep, keywords: Keywords, outcome: Outcome): Outcome {
  const secrecy = isHidden(at, keywords) ? 'hidden' : outcome.secrecy;
  if (outcome.status === 'skipped' && at.world.settings.ansible.rules.resultsAlwaysSayFailed)
    outcome.result.set('failed', false);
  if (!isFailure(outcome)) return Object.assign(outcome, { secrecy });
  if (!at.world.settings.ansible.rules.resultsHoldExceptions && outcome.result.get('exception') === NO_TRACEBACK)
    outcome.result.delete('exception');
  const written = at.step.node.context.keywords;
  const ignoring = outcome.status === 'failed' ? 'ignore_errors' : 'ignore_unreachable';
  try {
    const ignored = outcome.ignored ?? keywords.flag(ignoring, written[ignoring]);
    const fatal = keywords.flag('any_errors_fatal', written.any_errors_fatal) ?? at.world.settings.anyErrorsFatal;
    return { ...outcome, secrecy, ignored, fatal };
  } catch (error) {
    // It is safest to stop where it cannot be told whether a failure should stop everyone.
    return { ...failureFrom(error, at), secrecy, fatal: written.any_errors_fatal !== undefined };
  }
}
