/**
 * Asynchronous commands. A job runs detached on the host, so it outlives the connection. It has three files: its
 * output in `ID.out` and `ID.err`, and in `ID` a line for each thing that has happened to it.
 */
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '../../transport/sh.ts';
import { type Host, type RunResult, UnreachableError } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { messageOf } from '../../values/errors.ts';
import { fromJson } from '../../values/json.ts';
import { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { causeOf, expandingWord } from '../remote-file/script.ts';
import { hostVariable } from './host-variable.ts';
import { ModuleFailure, type ModuleResult, type TaskContext } from '../types.ts';
import { type CommandResult, commandResult, type Invocation, liveOutput } from './result.ts';

interface Job {
  code: string;
  stdin: string | undefined;
  invocation: Invocation;
}

/** Sets `$__ph_job` to the job's first file. */
function locate(id: string, task: TaskContext): string {
  if (!/^\w[\w.-]*$/.test(id))
    throw new ModuleFailure('could not find job', { ansible_job_id: id, started: true, finished: true });
  const folder = hostVariable(task, 'ansible_async_dir') ?? task.settings.asyncDir ?? '~/.ansible_async';
  return `__ph_job=${expandingWord(folder)}/${id}
case $__ph_job in /*) ;; *) __ph_job=$PWD/$__ph_job ;; esac`;
}

/** The job's timer is `sleep`: where that runs out, or USR1 comes, the job's whole process group is killed. */
function startScript({ code, stdin, invocation }: Job, seconds: number): string {
  return `(umask 077; mkdir -p "\${__ph_job%/*}" && : >"$__ph_job.out" && : >"$__ph_job.err" &&
printf 'job %s\\n' ${quote(JSON.stringify(invocation))} >"$__ph_job") || exit
__ph_note() { [ ! -e "$__ph_job" ] || echo "$@" >>"$__ph_job"; }
__ph_stop() { __ph_note stopped; kill -s KILL 0; }
__ph_began=$(date +%s)
(
trap '' HUP TERM; trap __ph_stop USR1
sleep ${seconds} & __ph_timer=$!
{ { {
printf %s ${quote(stdin ?? '')} | (trap - HUP TERM; exec 2>&4 >&3 3>&- 4>&-; eval ${quote(code)})
__ph_note exit $? $(($(date +%s) - __ph_began)); kill -s KILL $__ph_timer
} 4>&1 | cat >>"$__ph_job.err"; } 3>&1 | cat >>"$__ph_job.out"; __ph_note drained; } &
wait $__ph_timer && __ph_stop
) </dev/null >/dev/null 2>&1 &
__ph_note pid $!; printf %s "$__ph_job"`;
}

const ERASE = 'rm -f "$__ph_job" "$__ph_job.out" "$__ph_job.err"';

const READ_STATE = `__ph_read() {
pid= ended= drained=
while read -r what detail; do
case $what in pid) pid=$detail ;; exit | stopped) ended=1 ;; drained) drained=1 ;; esac
done <"$__ph_job"
}
__ph_alive() { kill -s 0 $pid 2>/dev/null; }`;

/** Passes on the output until the job ends. Cancel ends the job, but a lost connection does not. */
function followScript(seconds: number): string {
  return `${READ_STATE}
__ph_read; trap 'kill -s USR1 $pid; ${ERASE}; exit 1' TERM
exec 3<"$__ph_job.out" 4<"$__ph_job.err"
set -- 0.02 0.03 0.05 0.1 0.1 0.2 0.2 0.3; left=${seconds}
while __ph_read; cat <&3; cat <&4 >&2; [ -z "$ended" ] && __ph_alive; do
if [ $# -gt 0 ]; then sleep $1; shift
elif [ $((left -= 1)) -gt 0 ]; then sleep 1
else kill -s USR1 $pid; exit 3; fi
done`;
}

/** Prints the path, the record and the output, with NULs between them. A daemon may keep the output open. */
const STATUS = `${READ_STATE}
printf '%s\\0' "$__ph_job"; [ -f "$__ph_job" ] || exit 2
__ph_read; [ -n "$ended" ] || __ph_alive || lost=1; __ph_read
[ -z "$ended" ] || [ -n "$drained" ] || sleep 1
cat "$__ph_job"; if [ -n "$ended" ]; then
printf 'over\\n\\0'; cat "$__ph_job.out"; cat "$__ph_job.err" >&2
else printf '%s\\n\\0' "\${lost:+\${pid:+lost}}"; fi`;

export async function runAsJob(
  job: Job,
  { limit, poll }: NonNullable<TaskContext['async']>,
  host: Host,
  task: TaskContext,
): Promise<ModuleResult> {
  const id = `j${randomInt(1e11, 1e12)}.${process.pid}`;
  // Ansible looks at a job every five seconds, and `sleep 2; reboot` with `async: 1` relies on that.
  const step = poll > 0 ? poll : 5;
  const seconds = Math.min(2 ** 31 - 2, Math.ceil(limit / step) * step);
  const started = await host.run(`${locate(id, task)}\n${startScript(job, seconds + 1)}`, { isolated: true });
  if (started.rc !== 0) throw new ModuleFailure(`Cannot start the job: ${causeOf(started)}`);
  const about = { ansible_job_id: id, results_file: started.stdout.toString(), started: true };
  if (poll === 0) return { changed: true, data: { ...about, finished: false } };

  const deadline = Date.now() + seconds * 1000;
  task.waiting('the job', deadline);
  for (;;) {
    try {
      const left = Math.ceil((deadline - Date.now()) / 1000);
      const script = `${locate(id, task)}\n${followScript(left)}`;
      const { rc } = await host.run(script, { isolated: true, onOutput: liveOutput(task) });
      const status = await jobStatus(id, host, task);
      await eraseJob(id, host, task).catch((error) => task.warn(`${about.results_file} was left: ${messageOf(error)}`));
      if (rc !== 3 && status.data.msg !== TIMED_OUT) return status;
      throw new ModuleFailure(`async task did not complete within the requested time - ${limit}s`, {
        async_result: { ...about, finished: false },
      });
    } catch (error) {
      // Looking at a job is safe to repeat, and commands that restart the network are why people use async.
      if (!(error instanceof UnreachableError)) throw error;
      if (Date.now() > deadline) throw new UnreachableError(`${error.message} The job ${id} was started.`, true);
      await sleep(1000, undefined, { signal: task.signal });
    }
  }
}

const TIMED_OUT = 'Timeout exceeded';

export async function jobStatus(id: string, host: Host, task: TaskContext): Promise<CommandResult> {
  const reply = await host.run(`${locate(id, task)}\n${STATUS}`, { isolated: true });
  const pathEnd = reply.stdout.indexOf(0);
  const about = { ansible_job_id: id, results_file: reply.stdout.toString('utf8', 0, pathEnd), started: true };
  const report = (finished: boolean, { data, ...flags }: CommandResult): CommandResult => ({
    ...flags,
    data: { stdout: '', stderr: '', ...data, ...about, finished },
  });
  const failure = (msg: string): CommandResult => report(true, { failed: true, data: { msg } });
  if (reply.rc === 2) return failure('could not find job');
  if (reply.rc !== 0) throw new ModuleFailure(`Cannot read the job: ${causeOf(reply)}`);
  const recordEnd = reply.stdout.indexOf(0, pathEnd + 1);
  const record = reply.stdout.toString('utf8', pathEnd + 1, recordEnd);
  if (!record.startsWith('job ')) return report(...ansibleJob(record));

  const [, rc, seconds] = /^exit (\d+) (-?\d+)$/m.exec(record) ?? [];
  if (/^lost$/m.test(record)) return failure('The job ended without a result: it was killed, or the host restarted');
  if (!/^over$/m.test(record)) return report(false, { data: {} });
  if (rc === undefined) return failure(TIMED_OUT);
  const invocation: Invocation = JSON.parse(record.slice('job '.length, record.indexOf('\n')));
  const result: RunResult = { rc: Number(rc), stdout: reply.stdout.subarray(recordEnd + 1), stderr: reply.stderr };
  return report(true, commandResult(invocation, result, invocation.start + Number(seconds) * 1000));
}

/** A job that a bridged module or Ansible itself started has its result as JSON. */
function ansibleJob(record: string): [finished: boolean, result: CommandResult] {
  const fields = record.trimEnd().endsWith('}') ? fromJson(record) : undefined;
  if (!(fields instanceof Dict) || (fields.has('started') && !fields.get('finished'))) return [false, { data: {} }];
  const entries = fields.entries().map(([key, value]): [string, Plain] => [str(key), value]);
  const { changed, failed, skipped, ...data } = Object.fromEntries(entries);
  const nonZero = data.rc !== undefined && data.rc !== 0;
  return [true, { changed: Boolean(changed), failed: Boolean(failed ?? nonZero), skipped: Boolean(skipped), data }];
}

/** Gives the path of the job's file, and whether it was there. */
export async function eraseJob(id: string, host: Host, task: TaskContext): Promise<{ path: string; found: boolean }> {
  const script = `printf %s "$__ph_job"; [ -f "$__ph_job" ] || exit 2; ${ERASE}`;
  const result = await host.run(`${locate(id, task)}\n${script}`);
  if (result.rc !== 0 && result.rc !== 2) throw new ModuleFailure(`Cannot remove the job: ${causeOf(result)}`);
  return { path: result.stdout.toString(), found: result.rc === 0 };
}
