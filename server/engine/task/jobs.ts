import { randomInt } from 'node:crypto';
import { type Action, ModuleFailure, type ModuleResult } from '../../modules/types.ts';
import { toDict } from '../../values/convert.ts';
import { Dict, type Value } from '../../values/model.ts';

interface Job {
  readonly host: string;
  result?: ModuleResult;
}

/** `async` for native modules other than commands. They are programs of the runner, so their jobs are there too. */
export class Jobs {
  private readonly known = new Map<string, Job>();
  private readonly running = new Set<Promise<void>>();

  /** `poll: 0`. `work` never rejects: a failure is its result. */
  start(host: string, work: Promise<ModuleResult>): ModuleResult {
    const id = newJobId();
    const job: Job = { host };
    const done = work.then((result) => {
      job.result = result;
      this.running.delete(done);
    });
    this.known.set(id, job);
    this.running.add(done);
    return { changed: true, data: aboutJob(id, false) };
  }

  /** What stands in for `async_status` where it asks about one of these jobs. */
  statusAction(args: Dict, host: string): Action | undefined {
    const id = args.get('jid');
    const job = typeof id === 'string' ? this.known.get(id) : undefined;
    if (typeof id !== 'string' || job?.host !== host) return undefined;
    const status = (): ModuleResult => {
      if (args.get('mode') !== 'cleanup') return withFields(job.result ?? {}, aboutJob(id, job.result !== undefined));
      this.known.delete(id);
      return { data: { ansible_job_id: id, started: false, finished: false, erased: '' } };
    };
    return { touchesWorld: false, run: () => withStreams(status()) };
  }

  /** A job cannot outlive the run, so the run waits for it. Each has its time limit, and ends on Cancel. */
  async finished(): Promise<void> {
    await Promise.all(this.running);
  }
}

/** The result of a job that its own task has waited for. */
export function polled(result: ModuleResult): ModuleResult {
  return withStreams(withFields(result, aboutJob(newJobId(), true)));
}

export function jobTimedOut(seconds: number): ModuleFailure {
  return new ModuleFailure(`async task did not complete within the requested time - ${seconds}s`, {
    async_result: aboutJob(newJobId(), false),
  });
}

function newJobId(): string {
  return `j${randomInt(1e11, 1e12)}.${process.pid}`;
}

function aboutJob(id: string, finished: boolean): Dict {
  return Dict.of({ ansible_job_id: id, results_file: '', started: true, finished });
}

function fieldsOf({ data = {} }: ModuleResult): [Value, Value][] {
  return (data instanceof Dict ? data : toDict(data)).entries();
}

function withFields(result: ModuleResult, fields: Dict): ModuleResult {
  return { ...result, data: new Dict([...fieldsOf(result), ...fields.entries()]) };
}

function withStreams(result: ModuleResult): ModuleResult {
  return { ...result, data: new Dict([['stdout', ''], ['stderr', ''], ...fieldsOf(result)]) };
}
