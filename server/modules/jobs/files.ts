/**
 * A job runs detached on the host, so it outlives the connection and the run. It has three files: its output in
 * `ID.out` and `ID.err`, and in `ID` a line for each thing that has happened to it. A job of Ansible's has only `ID`,
 * with its result as JSON, and so has one of Playhead's that was done at once.
 */
import { randomInt } from 'node:crypto';
import { takeName } from '../../transport/left-running.ts';
import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { hostVariable } from '../commands/host-variable.ts';
import { causeOf } from '../shell/steps.ts';
import { expandingWord, variable } from '../shell/words.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { ensureFolder } from '../shell/dialects.ts';
import { type Job, type JobFlag, jobFlag } from './job.ts';

export type About = { ansible_job_id: string; results_file: string; started: JobFlag };

/** A job's files, as words for a script that has begun with `locate`. */
export class JobFiles {
  private readonly path = variable();
  readonly record = this.path.word;
  readonly out = sh`${this.record}.out`;
  readonly err = sh`${this.record}.err`;
  readonly input = sh`${this.record}.in`;
  readonly erase = sh`rm -f ${[this.record, this.out, this.err, this.input]}`;
  readonly locate: Script;

  constructor(
    private readonly host: Host,
    private readonly task: TaskContext,
    readonly id = newJobId(),
  ) {
    if (!/^\w[\w.-]*$/.test(id)) {
      const yes = this.flag(true);
      throw new ModuleFailure('could not find job', { ansible_job_id: id, started: yes, finished: yes });
    }
    const folder = hostVariable(task, 'ansible_async_dir', host) ?? task.settings.asyncDir ?? '~/.ansible_async';
    const { name, word } = this.path;
    this.locate = sh`${name}=${expandingWord(folder)}/${id}; case ${word} in /*) ;; *) ${name}=$PWD/${word} ;; esac`;
  }

  flag(holds: boolean): JobFlag {
    return jobFlag(holds, this.task.settings.ansible);
  }

  /** Starts the job. Its timer is `sleep`: where that runs out, or USR1 comes, its whole process group is killed. */
  start({ script, stdin, account }: Job, seconds: number, awaited = false): Promise<About> {
    const { record, out, err, input } = this;
    const [note, stop, began, timer] = [variable().name, variable().name, variable(), variable()];
    // A job that the run waits for takes the name of its shell, and so counts as its command if the run is interrupted.
    const name = variable();
    const prepare = sh`: >${out} && : >${err} && ${stdin ? sh`cat >${input} &&` : []} printf 'job %s\n' ${JSON.stringify(account)} >${record}`;
    // A file that could not take all the output is removed, which works on a full disk too.
    const keep = (file: Script): Script => sh`{ cat >>${file} || rm -f ${file}; }`;
    const detach = sh`${note}() { [ ! -e ${record} ] || echo "$@" >>${record}; }
${stop}() { ${note} stopped; kill -s KILL 0; }
${began.name}=$(date +%s)
${awaited ? sh`read -r ${name.name} 2>/dev/null </proc/$PPID/comm` : []}
(
trap '' HUP TERM; trap ${stop} USR1
sleep ${seconds} & ${timer.name}=$!
{ { {
${stdin ? sh`{ cat ${input}; rm -f ${input}; }` : sh`:`} | (trap - HUP TERM; exec 2>&4 >&3 3>&- 4>&-; eval ${String(script)})
${note} exit $? $(($(date +%s) - ${began.name})); kill -s KILL ${timer.word}
} 4>&1 | ${keep(err)}; } 3>&1 | ${keep(out)}; ${note} drained; } &
${awaited ? takeName(name.word) : []}
wait ${timer.word} && ${stop}
) </dev/null >/dev/null 2>&1 &
${note} pid $!`;
    return this.create(prepare, detach, stdin);
  }

  /** Leaves the result of work that is already done. */
  leave(json: string): Promise<About> {
    return this.create(sh`cat >${this.record}`, undefined, Buffer.from(json));
  }

  /** Gives the path of the record, and whether it was there. */
  async remove(): Promise<{ path: string; found: boolean }> {
    const { locate, record, erase } = this;
    const result = await this.host.run(lines(locate, sh`printf %s ${record}; [ -f ${record} ] || exit 2`, erase));
    if (result.rc !== 0 && result.rc !== 2) throw new ModuleFailure(`Cannot remove the job: ${causeOf(result)}`);
    return { path: result.stdout.toString(), found: result.rc === 0 };
  }

  private async create(write: Script, next: Script | undefined, stdin: Buffer | undefined): Promise<About> {
    const folder = sh`"\${${this.path.name}%/*}"`;
    const make = sh`(umask 077; ${ensureFolder(folder)} && ${write}) || { ${this.erase}; exit 1; }`;
    const script = lines(this.locate, make, next, sh`printf %s ${this.record}`);
    const result = await this.host.run(script, { isolated: true, stdin });
    if (result.rc !== 0) throw new ModuleFailure(`Cannot write the job's files: ${causeOf(result)}`);
    return { ansible_job_id: this.id, results_file: result.stdout.toString(), started: this.flag(true) };
  }
}

function newJobId(): string {
  return `j${randomInt(1e11, 1e12)}.${process.pid}`;
}

/** Shell code about what a job's record tells. `read` looks at it anew. */
export interface Progress {
  /** Must come before the others. */
  define: Script;
  read: Script;
  pid: Script;
  ended: Script;
  drained: Script;
  alive: Script;
}

export function progressOf({ record }: JobFiles): Progress {
  const [read, pid, ended, drained, what, detail] = [
    variable().name,
    variable(),
    variable(),
    variable(),
    variable(),
    variable(),
  ];
  return {
    define: sh`${read}() {
${pid.name}= ${ended.name}= ${drained.name}=
while read -r ${what.name} ${detail.name}; do
case ${what.word} in pid) ${pid.name}=${detail.word} ;; exit | stopped) ${ended.name}=1 ;; drained) ${drained.name}=1 ;; esac
done <${record}
}`,
    read,
    pid: pid.word,
    ended: sh`[ -n ${ended.word} ]`,
    drained: sh`[ -n ${drained.word} ]`,
    alive: sh`kill -s 0 ${pid.word} 2>/dev/null`,
  };
}
