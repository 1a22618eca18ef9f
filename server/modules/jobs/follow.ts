import { setTimeout as sleep } from 'node:timers/promises';
import { lines, type Script, sh } from '../../transport/sh.ts';
import { type Host, UnreachableError } from '../../transport/types.ts';
import { messageOf } from '../../values/errors.ts';
import { liveOutput } from '../commands/result.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { variable } from '../shell/words.ts';
import { ModuleFailure, type Report, type TaskContext } from '../types.ts';
import { JobFiles, progressOf } from './files.ts';
import type { Job } from './job.ts';
import { jobStatus } from './status.ts';

const LATE = 3;

/** Passes on the output until the job ends. Cancel ends the job, but a lost connection does not. */
function followScript(files: JobFiles, seconds: number): Script {
  const { define, read, pid, ended, alive } = progressOf(files);
  const left = variable().name;
  // Not `command exec`: after that, `exit` spins for ever in bash 3.2, which is macOS's `sh`.
  return lines(
    files.locate,
    define,
    sh`${read}; trap ${String(sh`kill -s USR1 ${pid}; ${files.erase}; exit 1`)} TERM
[ ! -e ${files.out} ] || exec 3<${files.out}; [ ! -e ${files.err} ] || exec 4<${files.err}
set -- 0.02 0.03 0.05 0.1 0.1 0.2 0.2 0.3; ${left}=${seconds}
while ${read}; cat <&3; cat <&4 >&2; ! ${ended} && ${alive}; do
if [ $# -gt 0 ]; then sleep $1 2>/dev/null; shift
elif [ $((${left} -= 1)) -gt 0 ]; then sleep 1
else kill -s USR1 ${pid}; exit ${LATE}; fi
done`,
  );
}

/** Starts a job on the host, and unless `poll` is 0 waits for its result. */
export async function runAsJob(
  job: Job,
  { limit, poll }: NonNullable<TaskContext['async']>,
  host: Host,
  task: TaskContext,
): Promise<Report> {
  const files = new JobFiles(host, task);
  // Ansible looks at a job every five seconds, and `sleep 2; reboot` with `async: 1` relies on that.
  const step = poll > 0 ? poll : 5;
  const seconds = Math.min(2 ** 31 - 2, Math.ceil(limit / step) * step);
  const about = await files.start(job, seconds + 1, poll > 0);
  const unfinished = { ...about, finished: files.flag(false) };
  if (poll === 0) return { changed: true, data: unfinished };

  const deadline = Date.now() + seconds * 1000;
  task.waiting('the job', deadline);
  for (;;) {
    try {
      const left = Math.ceil((deadline - Date.now()) / 1000);
      const { rc } = await host.run(followScript(files, left), { isolated: true, onOutput: liveOutput(task) });
      const status = await jobStatus(files, host);
      await files.remove().catch((error) => task.warn(`${about.results_file} was left: ${messageOf(error)}`));
      if (rc !== LATE && !status.late) return status;
      throw new ModuleFailure(MATCHED.jobLate(limit), {
        async_result: { ...unfinished, stdout: '', stderr: '', stdout_lines: [], stderr_lines: [] },
      });
    } catch (error) {
      // Looking at a job is safe to repeat, and commands that restart the network are why people use async.
      if (!(error instanceof UnreachableError)) throw error;
      if (Date.now() > deadline) throw new UnreachableError(`${error.message} The job ${files.id} was started.`, true);
      await sleep(1000, undefined, { signal: task.signal });
    }
  }
}
