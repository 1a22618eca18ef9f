import type { Task } from '../playbook/types.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Batch } from './batch.ts';
import type { HostStep } from './host-step.ts';
import { passed, skippedByWhen } from './outcomes.ts';
import type { Outcome, Walker } from './steps.ts';
import { connectionKeywords, openHost } from './task/connection.ts';

const FOR_EACH_HOST = ['noop', 'flush_handlers', 'reset_connection', 'end_host', 'end_role'];
const FOR_WHOLE_PLAY = ['refresh_inventory', 'clear_facts', 'clear_host_errors', 'end_batch', 'end_play'];

function commandOf({ args }: Task): string {
  return str(args.get('_raw_params') ?? '');
}

/** Such a task is taken by the first host, whose variables decide its `when`. */
export function isForWholePlay(task: Task): boolean {
  return task.action === 'meta' && FOR_WHOLE_PLAY.includes(commandOf(task));
}

/** Decides a `meta` task. An error here ends the run, as in Ansible. The command is the result's `msg`. */
export async function runMeta(at: HostStep, task: Task): Promise<Outcome> {
  const command = commandOf(task);
  const { position } = task;
  const known = [...FOR_EACH_HOST, ...FOR_WHOLE_PLAY];
  if (!known.includes(command)) {
    throw new InputError(`"${command}" is no command of meta.`, { position, help: didYouMean(command, known) });
  }
  if (command === 'flush_handlers' && at.step.frame.handler) {
    throw new InputError('A handler cannot flush handlers.', { position, exitCode: 4 });
  }
  if (command === 'end_role' && (!task.context.role || at.step.frame.handler)) {
    throw new InputError('end_role can stand only among the tasks of a role.', { position, exitCode: 4 });
  }
  const scope = at.scope();
  const unconditional = command === 'noop' || command === 'refresh_inventory';
  if (unconditional && task.context.when.length > 0)
    at.world.warn(`meta: ${command} takes no notice of "when".`, position);
  const skipped = unconditional ? undefined : skippedByWhen(at.world.templar, at.step, scope);
  if (skipped) return skipped;
  if (command === 'reset_connection') {
    const keywords = connectionKeywords(at, at.keywords(scope));
    await openHost(at, scope, { signal: at.run.signal, environment: {}, keywords }).reset();
  }
  return passed(Dict.of({ msg: command, changed: false }));
}

/** `flush_handlers` and `end_role` are part of the walk. */
export function applyMeta(batch: Batch, walker: Walker, command: string): void {
  const { run, plan, play } = batch;
  const { inventory, variables } = run.world;
  switch (command) {
    case 'refresh_inventory':
      inventory.refresh();
      break;
    case 'clear_facts':
      for (const host of batch.hosts) variables.clearFacts(host);
      break;
    case 'clear_host_errors':
      // Only a host that is still on its way, in an `always`, returns to the play's lists.
      for (const { name, step } of batch.walkers) if (step) variables.ofPlay(play).restore(name);
      for (const host of plan.hosts) {
        for (const hosts of [run.failed, run.unreachable, batch.lost]) hosts.delete(host);
      }
      for (const each of batch.walkers) each.rejoin();
      break;
    case 'end_host':
      walker.stop();
      variables.ofPlay(play).remove(walker.name);
      break;
    case 'end_play':
      batch.ends ??= 'play';
      batch.stopAll();
      break;
    case 'end_batch':
      batch.stopAll();
  }
}
