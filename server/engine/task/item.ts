import type { Task } from '../../playbook/types.ts';
import type { Dict } from '../../values/model.ts';
import type { HostStep } from '../host-step.ts';
import { isInclude, requestInclude } from '../includes.ts';
import type { Keywords } from '../keywords.ts';
import { failureFrom, skippedByWhen } from '../outcomes.ts';
import type { Outcome } from '../steps.ts';
import { resolveAction, renderArguments } from './arguments.ts';
import { attempt, type Repeats } from './attempts.ts';
import { dispatch, hasBegun } from './dispatch.ts';
import { pause } from './pause.ts';
import { guardSecrets, withPolicy } from './policy.ts';

/** One item of a task's loop, or the whole of a task that has none. */
export async function runItem(
  at: HostStep,
  task: Task,
  key: string,
  itemVars?: Dict,
  repeats?: Repeats,
): Promise<Outcome> {
  const keywords = at.keywords(at.scope(itemVars));
  const written = task.context.keywords;
  let delegate: string | undefined;
  let outcome: Outcome;
  try {
    delegate = keywords.text('delegate_to', written.delegate_to) || undefined;
    keywords.scope.delegate = delegate;
    // A step that had begun before a resume has passed its `when`, whatever that would give now.
    const skipped = hasBegun(at, key) ? undefined : skippedByWhen(at.world.templar, at.step, keywords.scope);
    if (skipped) return withPolicy(at, keywords, skipped);
    const notify = keywords.texts(written.notify);
    const factsFor = keywords.flag('delegate_facts', written.delegate_facts) ? delegate : undefined;
    outcome = await runAction(at, task, keywords, { key, delegate, repeats });
    if (notify.length > 0) outcome.notify = notify;
    if (factsFor) outcome.effectHosts = outcome.effects?.map(({ type }) => (type === 'stats' ? null : factsFor));
  } catch (error) {
    at.run.checkGoing();
    outcome = failureFrom(error, at.host);
  }
  outcome.delegate = showDelegate(at, delegate);
  outcome = withPolicy(at, keywords, outcome);
  guardSecrets(at, keywords, outcome, task.register !== undefined);
  return outcome;
}

async function runAction(
  at: HostStep,
  task: Task,
  keywords: Keywords,
  { key, delegate, repeats }: { key: string; delegate: string | undefined; repeats: Repeats | undefined },
): Promise<Outcome> {
  const name = resolveAction(at, task, keywords);
  if (isInclude(name)) return requestInclude(at, task, renderArguments(at, task, keywords, name, ['apply']));
  const action = name === 'pause' ? undefined : await at.world.actions.load(name);
  // As in Ansible, arguments are rendered once, not again for each attempt.
  const args = renderArguments(at, task, keywords, name, action?.unrendered ?? []);
  return attempt(at, task, keywords, { key, delegate, repeats }, (attemptKey) =>
    action
      ? dispatch(at, task, keywords, { key: attemptKey, name, action, args, delegate })
      : pause(at, task, keywords, attemptKey, args),
  );
}

/** `db1`, or `db1(192.0.2.7)` where its address differs from its name. */
function showDelegate({ host, world }: HostStep, delegate: string | undefined): string | undefined {
  if (delegate === undefined || delegate === host) return undefined;
  const scope = world.variables.scope({ host: delegate });
  const address = scope.set('ansible_connection') === 'local' ? undefined : scope.set('ansible_host');
  return typeof address === 'string' && address !== delegate ? `${delegate}(${address})` : delegate;
}
