import { defineModule, done } from './define.ts';
import { JobFiles } from './jobs/files.ts';
import { jobStatus } from './jobs/status.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: {
    jid: { type: 'str', required: true },
    mode: { type: 'str', choices: ['cleanup', 'status'], default: 'status' },
  },
  repeatable: ({ mode }) => mode === 'status',
  async: false,
  async decide({ jid, mode }, host, task) {
    const files = new JobFiles(host, task, jid);
    if (mode === 'status') return done(await jobStatus(files, host));
    return {
      kind: 'unpredictable',
      predict: () => jobStatus(files, host),
      async apply() {
        const { path, found } = await files.remove();
        const over = files.flag(!found);
        const data = { ansible_job_id: jid, stdout: '', stderr: '', started: over, finished: over, erased: path };
        if (!found) throw new ModuleFailure('could not find job', data);
        return { data };
      },
    };
  },
});
