import { eraseJob, jobStatus } from './commands/job.ts';
import { defineModule } from './define.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: {
    jid: { type: 'str', required: true },
    mode: { type: 'str', choices: ['cleanup', 'status'], default: 'status' },
  },
  checkMode: true,
  async run({ jid, mode }, host, task) {
    if (mode === 'status' || task.check) return jobStatus(jid, host, task);
    const { path, found } = await eraseJob(jid, host, task);
    const data = { ansible_job_id: jid, stdout: '', stderr: '', started: !found, finished: !found };
    if (!found) throw new ModuleFailure('could not find job', { ...data, results_file: path });
    return { data: { ...data, erased: path } };
  },
});
