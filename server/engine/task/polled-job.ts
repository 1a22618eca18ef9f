// What Ansible's results say of an `async` task that was waited for.
import { randomInt } from 'node:crypto';
import type { AnsibleVersion } from '../../config/versions.ts';
import { jobFlag } from '../../modules/jobs/job.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { ModuleFailure, type ModuleResult } from '../../modules/types.ts';
import { toDict } from '../../values/convert.ts';
import { Dict } from '../../values/model.ts';

export function polled({ data = {}, ...result }: ModuleResult, ansible: AnsibleVersion): ModuleResult {
  const fields = (data instanceof Dict ? data : toDict(data)).entries();
  return {
    ...result,
    data: new Dict([['stdout', ''], ['stderr', ''], ...fields, ...aboutJob(true, ansible).entries()]),
  };
}

export function jobTimedOut(seconds: number, ansible: AnsibleVersion): ModuleFailure {
  return new ModuleFailure(MATCHED.jobLate(seconds), {
    async_result: aboutJob(false, ansible),
  });
}

function aboutJob(finished: boolean, ansible: AnsibleVersion): Dict {
  return Dict.of({
    ansible_job_id: `j${randomInt(1e11, 1e12)}.${process.pid}`,
    results_file: '',
    started: jobFlag(true, ansible),
    finished: jobFlag(finished, ansible),
  });
}
