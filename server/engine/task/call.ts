import type { Task } from '../../playbook/types.ts';
import { InputError } from '../../values/errors.ts';
import { type Dict, OMIT, TemplateText, type Value } from '../../values/model.ts';
import { positionOf } from '../../values/origin.ts';
import type { HostStep } from '../host-step.ts';
import type { Call } from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import { attemptsOf } from '../repetition/judging.ts';
import { connectionKeywords, renderEnvironment } from './connection.ts';

/** Renders the keywords that go with an action and its arguments. As in Ansible, that is not done again for each attempt. */
export function renderCall(at: HostStep, task: Task, keywords: Keywords, action: string, args: Dict): Call {
  const { options, settings } = at.world;
  const written = task.context.keywords;
  const { delegate } = keywords.scope;
  // What is needed only afterwards is tried now too, so that a task with a faulty keyword never goes out.
  for (const name of ['ignore_errors', 'ignore_unreachable', 'no_log'] as const) keywords.flag(name, written[name]);
  const notify = keywords.texts(written.notify);
  // For a loop, Ansible goes by the keyword as it is written, and takes any template for true.
  const delegatesFacts =
    keywords.flag('delegate_facts', written.delegate_facts) ||
    (task.loop !== undefined && written.delegate_facts instanceof TemplateText);
  const limit = keywords.number('async', task.async) ?? 0;
  const poll = limit > 0 ? Math.max(0, keywords.number('poll', task.poll) ?? settings.pollInterval) : undefined;
  return {
    action,
    args,
    attempts: task.retry ? attemptsOf(keywords, task.retry) : 1,
    timeout: keywords.number('timeout', written.timeout) ?? settings.taskTimeout,
    check: keywords.flag('check_mode', written.check_mode) ?? options.check,
    diff: keywords.flag('diff', written.diff) ?? options.diff,
    delegate,
    factsFor: delegatesFacts ? delegate : undefined,
    notify: notify.length > 0 ? notify : undefined,
    environment:
      action === 'pause' || task.context.environment.length === 0 ? undefined : renderEnvironment(at, keywords),
    connection: action === 'pause' ? undefined : connectionKeywords(at, keywords),
    async: poll === undefined ? undefined : { limit, poll },
    throttle: keywords.number('throttle', written.throttle),
  };
}

/** A template that gives nothing is a mistake, and must not run the task on the host itself. */
export function delegateOf(
  { world, step }: HostStep,
  keywords: Keywords,
  written: Value | undefined,
): string | undefined {
  const refused = written === '' && world.settings.ansible.rules.refusesEmptyDelegate;
  if (!(written instanceof TemplateText) && !refused) return keywords.text('delegate_to', written) || undefined;
  const value = world.templar.resolve(written, keywords.scope);
  const delegate = keywords.text('delegate_to', value);
  if (delegate || value === OMIT) return delegate;
  if (value === '' && !world.settings.ansible.rules.refusesBlankDelegate) return undefined;
  throw new InputError('"delegate_to" gives no host name.', {
    position: positionOf(written) ?? step.node.position,
    help: 'To run the task on the host itself, let it give omit or inventory_hostname.',
  });
}

/** `db1`, or `db1(192.0.2.7)` where its address differs from its name. */
export function showDelegate(
  { host, world }: HostStep,
  delegate: string | undefined,
  reached: boolean,
): string | undefined {
  if (delegate === undefined || delegate === host) return undefined;
  if (!reached) return delegate;
  const scope = world.variables.scope({ host: delegate });
  const address = scope.set('ansible_connection') === 'local' ? undefined : scope.set('ansible_host');
  return typeof address === 'string' && address !== delegate ? `${delegate}(${address})` : delegate;
}
