import { refuseTogether } from './arguments/check.ts';
import { openFile, openUsers } from './cron/places.ts';
import { Crontab } from './cron/crontab.ts';
import { defineModule, done } from './define.ts';
import { type Args, ModuleFailure } from './types.ts';

const OPTIONS = {
  name: { type: 'str', required: true },
  state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  job: { type: 'str', aliases: ['value'] },
  user: { type: 'str' },
  cron_file: { type: 'path' },
  minute: { type: 'str', default: '*' },
  hour: { type: 'str', default: '*' },
  day: { type: 'str', default: '*', aliases: ['dom'] },
  month: { type: 'str', default: '*' },
  weekday: { type: 'str', default: '*', aliases: ['dow'] },
  special_time: { type: 'str', choices: ['annually', 'daily', 'hourly', 'monthly', 'reboot', 'weekly', 'yearly'] },
  disabled: { type: 'bool', default: false },
  env: { type: 'bool', default: false },
  insertafter: { type: 'str' },
  insertbefore: { type: 'str' },
  backup: { type: 'bool', default: false },
} as const;

type CronArgs = Args<typeof OPTIONS>;

export default defineModule({
  options: OPTIONS,
  repeatable: true,
  oneDiff: true,
  async decide(args, host, task) {
    const { name, state, cron_file: file } = args;
    const line = wantedLine(args);
    const place = file ? await openFile(host, task, file) : await openUsers(host, args.user);
    const table = new Crontab(place.text);
    const untouched = table.text();
    if (!args.env) table.setJob(name, line);
    else if (!table.setVariable(name, line, { after: args.insertafter, before: args.insertbefore })) {
      throw new ModuleFailure(`Variable named '${args.insertafter ?? args.insertbefore}' not found.`);
    }
    const text = table.text();
    // Cron skips a last line that has no ending.
    const changed = text !== untouched || /[^\n]$/.test(place.text);
    // As in Ansible, a file goes with its last job, but not with its last variable.
    const removed = Boolean(file) && !args.env && text !== untouched && text.trim() === '';
    const contents = removed ? { state } : { jobs: table.jobs, envs: table.variables };
    const data = { ...contents, cron_file: file };
    if (!changed) return done({ data });
    const work = place.replace(removed ? undefined : text, args.backup);
    return {
      kind: 'change',
      changes: work.changes,
      predict: () => ({ data }),
      apply: async () => ({ data: { ...data, backup_file: await work.apply() } }),
    };
  },
});

/** The job's line or the variable's value; undefined where it is to be absent. */
function wantedLine(args: CronArgs): string | undefined {
  const { name, env, user, cron_file: file, special_time: special } = args;
  refuseTogether(args, 'insertafter', 'insertbefore');
  const times = [args.minute, args.hour, args.day, args.month, args.weekday];
  if (special && times.some((time) => time !== '*')) {
    throw new ModuleFailure('Give "special_time" or the fields of a time, not both.');
  }
  if (/[\r\n]/.test(name) || (env && /\s/.test(name))) throw new ModuleFailure(`Invalid name: ${name}`);
  if (args.state === 'absent') return undefined;
  if (file && !user && !env) throw new ModuleFailure('A job in a "cron_file" needs a "user" to run as.');
  if (args.job === undefined)
    throw new ModuleFailure('"job" is missing: the command to run, or the value of the variable.');
  if ((args.insertafter || args.insertbefore) && !env) {
    throw new ModuleFailure('"insertafter" and "insertbefore" need "env: true".');
  }
  const job = args.job.replace(/^[\r\n]+|[\r\n]+$/g, '');
  const line = env ? job : [...(special ? [`@${special}`] : times), ...(file ? [user] : []), job].join(' ');
  if (/[\r\n]/.test(line)) throw new ModuleFailure('A job cannot hold a line break: cron would read a second entry');
  return args.disabled && !env ? `#${line}` : line;
}
