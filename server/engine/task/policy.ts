import { asBoolean } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { TemplateText } from '../../values/model.ts';
import type { HostStep } from '../host-step.ts';
import type { Keywords } from '../keywords.ts';
import { failureFrom } from '../failures.ts';
import { type Failure, isFailure, NO_MESSAGE, NO_TRACEBACK, type Outcome } from '../outcome.ts';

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
  if (at.world.settings.ansible.rules.resultsHoldExceptions && !outcome.result.has('msg'))
    outcome.result.set('msg', NO_MESSAGE);
  const written = at.step.node.context.keywords;
  const ignoring = outcome.status === 'failed' ? 'ignore_errors' : 'ignore_unreachable';
  try {
    const ignored = outcome.ignored ?? keywords.flag(ignoring, written[ignoring]);
    const fatal = keywords.flag('any_errors_fatal', written.any_errors_fatal) ?? at.world.settings.anyErrorsFatal;
    const bindsAll = (fatal || at.party !== 'each') && at.batch.plan.strategy === 'linear';
    const endsPlay =
      outcome.status === 'unreachable' && ignored && bindsAll && !keywords.flag('ignore_errors', written.ignore_errors);
    if (!endsPlay) return { ...outcome, secrecy, ignored, fatal };
    at.world.warn(
      'An unreachable host stops all hosts under any_errors_fatal or run_once. To go on, set ignore_errors too.',
      at.step.node.position,
    );
    return { ...outcome, secrecy, ignored, fatal, endsPlay };
  } catch (error) {
    // It is safest to stop where it cannot be told whether a failure should stop everyone.
    return { ...failureFrom(error, at), secrecy, fatal: written.any_errors_fatal !== undefined };
  }
}

/** For an error in `when`, `delegate_to` or the loop's list. Ansible has not read `ignore_errors` yet, and takes any text for true. */
export function withEarlyPolicy(at: HostStep, keywords: Keywords, outcome: Outcome): Outcome {
  const written = at.step.node.context.keywords.ignore_errors;
  const isText = written instanceof TemplateText || (typeof written === 'string' && asBoolean(written) === false);
  if (outcome.status !== 'failed' || !isText) return withPolicy(at, keywords, outcome);
  at.world.warn(
    'As in Ansible, an error in when, delegate_to or a loop is ignored whatever the text of ignore_errors gives.',
    at.step.node.position,
  );
  return withPolicy(at, keywords, { ...outcome, ignored: true });
}

/** The failures that the templates in `ignore_errors` and `ignore_unreachable` let pass for one item. */
export function excusedBy({ step }: HostStep, keywords: Keywords): Failure['status'][] | undefined {
  const holds = (name: 'ignore_errors' | 'ignore_unreachable'): boolean => {
    const written = step.node.context.keywords[name];
    try {
      return written instanceof TemplateText && keywords.flag(name, written) === true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  const excused: Failure['status'][] = [];
  if (holds('ignore_errors')) excused.push('failed');
  if (holds('ignore_unreachable')) excused.push('unreachable');
  return excused.length > 0 ? excused : undefined;
}
