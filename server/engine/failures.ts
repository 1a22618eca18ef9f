import { formatPosition } from '../../shared/position.ts';
import { ModuleFailure } from '../modules/types.ts';
import { BecomeError, UnreachableError } from '../transport/types.ts';
import { toDict } from '../values/convert.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { MATCHED } from '../values/matched-words.ts';
import { Dict } from '../values/model.ts';
import { type Failure, failure } from './outcome.ts';
import type { World } from './world.ts';

/** An error that ends the whole run, not only the task in which it came up. */
export class RunEnding extends Error {
  constructor(override readonly cause: unknown) {
    super(messageOf(cause));
  }
}

/** The task's `timeout` has run out. */
export class TimedOut extends ModuleFailure {
  constructor(seconds: number) {
    super(MATCHED.timedOut(seconds), { timedout: { period: seconds, frame: '' } });
  }
}

/** The outcome of a task that threw. A bug of Playhead's fails the task too, and says what it is. */
export function failureFrom(error: unknown, { host, world }: { host: string; world: World }): Failure {
  if (error instanceof RunEnding) throw error;
  if (error instanceof TimedOut) return failure(error.message, toDict(error.data), 'cut-off');
  if (error instanceof ModuleFailure) return failure(error.message, toDict(error.data));
  if (error instanceof BecomeError) return failure(error.message);
  if (error instanceof UnreachableError) {
    const msg = error.outcomeUnknown ? `${error.message} The command may have run; it is not repeated.` : error.message;
    const result = Dict.of({ unreachable: true, msg, changed: false });
    return { status: 'unreachable', changed: false, cause: error.outcomeUnknown ? 'cut-off' : 'task', result };
  }
  if (!(error instanceof InputError))
    return failure(`Unexpected error: ${error instanceof Error ? error.stack : String(error)}`);
  const where = error.position ? `${formatPosition(error.position)}, host ${host}` : `host ${host}`;
  const source = error.position && world.files.sourceLine(error.position)?.trim();
  return failure([`${error.message} (${where})`, source && `> ${source}`, error.help].filter(Boolean).join('\n'));
}

/** The outcome of a task whose arguments, `when` or loop could not be rendered. */
export function failureBeforeModule(error: unknown, at: { host: string; world: World }): Failure {
  const failed = failureFrom(error, at);
  if (error instanceof InputError && !at.world.settings.ansible.rules.errorsSayChanged) failed.result.delete('changed');
  return failed;
}
