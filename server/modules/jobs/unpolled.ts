import type { Host } from '../../transport/types.ts';
import { toDict } from '../../values/convert.ts';
import { toJson } from '../../values/json.ts';
import { Dict } from '../../values/model.ts';
import { ModuleFailure, type ModuleResult, type TaskContext } from '../types.ts';
import { JobFiles } from './files.ts';
import { runAsJob } from './follow.ts';

/**
 * `poll: 0` for a module that is no command. What is quick is done at once, and its result is left on the host. A
 * module with a long last step hands that back as `job`, which the host runs by itself.
 */
export async function runUnpolled(
  work: () => Promise<ModuleResult> | ModuleResult,
  time: NonNullable<TaskContext['async']>,
  host: Host,
  task: TaskContext,
): Promise<ModuleResult> {
  let result: ModuleResult;
  try {
    result = await work();
  } catch (error) {
    if (!(error instanceof ModuleFailure)) throw error;
    task.signal.throwIfAborted();
    // As in Ansible, a module's failure is the job's, and shows in `async_status`.
    result = { failed: true, data: { ...error.data, msg: error.message } };
  }
  if (result.job) return runAsJob(result.job, time, host, task);
  const files = new JobFiles(host, task);
  const about = await files.leave(toJson(fieldsOf(result)));
  return { changed: true, changes: result.changes, data: { ...about, finished: files.flag(false) } };
}

function fieldsOf({ data = {}, changed = false, failed = false, skipped, effects }: ModuleResult): Dict {
  const facts = effects?.find((effect) => effect.type === 'facts')?.facts;
  const flags = toDict({ changed, failed, skipped, ansible_facts: facts });
  return new Dict([...(data instanceof Dict ? data : toDict(data)).entries(), ...flags.entries()]);
}
