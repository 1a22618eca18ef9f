import type { Task } from '../playbook/types.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Batch } from './batch.ts';
import { skippedByWhen } from './conditions.ts';
import { earlierAnswer } from './continuing/sighting.ts';
import type { HostStep } from './host-step.ts';
import { type Settled, TASK } from './journal/entries.ts';
import { META_FOR_EACH_HOST, META_FOR_WHOLE_PLAY, type MetaCommand, type Outcome, passed } from './outcome.ts';
import { connectionKeywords, openHost } from './task/connection.ts';
import type { Walker } from './walker.ts';

const COMMANDS: readonly MetaCommand[] = [...META_FOR_EACH_HOST, ...META_FOR_WHOLE_PLAY];

function writtenCommand({ args }: Task): string {
  return str(args.get('_raw_params') ?? '');
}

/** Such a task is taken by the first host, whose variables decide its `when`. */
export function isForWholePlay(task: Task): boolean {
  return task.action === 'meta' && META_FOR_WHOLE_PLAY.some((command) => command === writtenCommand(task));
}

/** Decides a `meta` task. An error here ends the run, as in Ansible. */
export async function runMeta(at: HostStep, task: Task): Promise<Settled> {
  const command = commandOf(at, task);
  const earlier = earlierAnswer(at, TASK, at.text());
  if (earlier?.kind === 'over') return { outcome: earlier.result };
  return { outcome: await decide(at, task, command), trace: at.trace(TASK, at.text()) };
}

function commandOf({ step }: HostStep, task: Task): MetaCommand {
  const written = writtenCommand(task);
  const { position } = task;
  const command = COMMANDS.find((each) => each === written);
  if (!command) {
    throw new InputError(`"${written}" is no command of meta.`, { position, help: didYouMean(written, COMMANDS) });
  }
  if (command === 'flush_handlers' && step.frame.handler) {
    throw new InputError('A handler cannot flush handlers.', { position, exitCode: 4 });
  }
  if (command === 'end_role' && (!task.context.role || step.frame.handler)) {
    throw new InputError('end_role can stand only among the tasks of a role.', { position, exitCode: 4 });
  }
  return command;
}

async function decide(at: HostStep, task: Task, command: MetaCommand): Promise<Outcome> {
  const scope = at.scope();
  const unconditional = ['noop', 'refresh_inventory', 'reset_connection'].includes(command);
  if (unconditional && task.context.when.length > 0)
    at.world.warn(`meta: ${command} takes no notice of "when".`, task.position);
  const skipped = unconditional ? undefined : skippedByWhen(task.context, scope);
  if (skipped) return skipped;
  if (command === 'reset_connection') {
    const keywords = connectionKeywords(at, at.keywords(scope));
    await openHost(at, scope, { signal: at.run.signal, environment: {}, keywords }).reset();
  }
  return { ...passed(Dict.of({ msg: command, changed: false })), meta: command };
}

export function applyMeta(batch: Batch, walker: Walker, command: MetaCommand, carried = false): void {
  const { run, plan, play } = batch;
  const { inventory, variables } = run.world;
  switch (command) {
    case 'refresh_inventory':
      return inventory.refresh();
    case 'clear_facts':
      for (const host of batch.hosts) {
        if (carried) variables.ofHost(host).clearFacts();
        else variables.clearFacts(host);
      }
      return;
    case 'clear_host_errors':
      // Only a host that is still on its way, in an `always`, returns to the play's lists.
      for (const { name, step } of batch.walkers) if (step) variables.ofPlay(play).restore(name);
      for (const host of plan.hosts) {
        for (const hosts of [run.failed, run.unreachable, batch.lost]) hosts.delete(host);
      }
      for (const each of batch.walkers) each.forgive();
      return;
    case 'end_host':
      walker.stop('ended');
      return variables.ofPlay(play).remove(walker.name, 'ended');
    case 'end_play':
      batch.ends ??= 'play';
      return batch.stopAll('ended');
    case 'end_batch':
      return batch.stopAll('ended');
    // These are part of the walk, or done already.
    case 'flush_handlers':
    case 'end_role':
    case 'reset_connection':
    case 'noop':
      return;
  }
}
