import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host, RunResult } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { fromJson } from '../../values/json.ts';
import { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { type CommandResult, commandResult } from '../commands/result.ts';
import { causeOf } from '../shell/steps.ts';
import { variable } from '../shell/words.ts';
import { type Effect, ModuleFailure } from '../types.ts';
import { type JobFiles, progressOf } from './files.ts';
import type { Job } from './job.ts';
import { readAccount } from './readers.ts';

const MISSING = 2;
const CUT = 3;

/** Prints the path, the record and the output, with NULs between them. A daemon may keep the output open. */
function statusScript(files: JobFiles): Script {
  const { locate, record, out, err } = files;
  const { define, read, pid, ended, drained, alive } = progressOf(files);
  const lost = variable();
  return lines(
    locate,
    define,
    sh`printf '%s\0' ${record}; [ -f ${record} ] || exit ${MISSING}
${read}; ${lost.name}=; ${ended} || ${alive} || [ -z ${pid} ] || ${lost.name}=lost; ${read}
! ${ended} || ${drained} || sleep 1
cat ${record}; if ${ended}; then
[ -f ${out} ] && [ -f ${err} ] || exit ${CUT}
printf 'over\n\0'; cat ${out} && cat ${err} >&2
else printf '%s\n\0' ${lost.word}; fi`,
  );
}

/** `late`: the job's own timer has ended it. */
export async function jobStatus(files: JobFiles, host: Host): Promise<CommandResult & { late?: true }> {
  const reply = await host.run(statusScript(files), { isolated: true });
  const pathEnd = reply.stdout.indexOf(0);
  const about = {
    ansible_job_id: files.id,
    results_file: reply.stdout.toString('utf8', 0, pathEnd),
    started: files.flag(true),
  };
  const report = (finished: boolean, { data, ...flags }: CommandResult): CommandResult => ({
    ...flags,
    data: { ...data, stdout: data.stdout ?? '', stderr: data.stderr ?? '', ...about, finished: files.flag(finished) },
  });
  const failure = (msg: string): CommandResult => report(true, { failed: true, data: { msg } });
  if (reply.rc === MISSING) return failure('could not find job');
  if (reply.rc === CUT)
    return failure('The job has ended, but the host could not keep all of its output. Is its disk full?');
  if (reply.rc !== 0) throw new ModuleFailure(`Cannot read the job: ${causeOf(reply)}`);
  const recordEnd = reply.stdout.indexOf(0, pathEnd + 1);
  const record = reply.stdout.toString('utf8', pathEnd + 1, recordEnd);
  if (!record.startsWith('job ')) return report(...resultInJson(record));

  const [, rc, seconds] = /^exit (\d+) (-?\d+)$/m.exec(record) ?? [];
  if (/^lost$/m.test(record)) return failure('The job ended without a result: it was killed, or the host restarted');
  if (!/^over$/m.test(record)) return report(false, { data: {} });
  if (rc === undefined) return { ...failure('Timeout exceeded'), late: true };
  const account: Job['account'] = JSON.parse(record.slice('job '.length, record.indexOf('\n')));
  const result: RunResult = { rc: Number(rc), stdout: reply.stdout.subarray(recordEnd + 1), stderr: reply.stderr };
  if ('reader' in account) return report(true, await readAccount(account, result, Number(seconds)));
  return report(true, commandResult(account, result, account.start + Number(seconds) * 1000));
}

function resultInJson(record: string): [finished: boolean, result: CommandResult] {
  const fields = record.trimEnd().endsWith('}') ? fromJson(record) : undefined;
  if (!(fields instanceof Dict) || (fields.has('started') && !fields.get('finished'))) return [false, { data: {} }];
  const entries = fields.entries().map(([key, value]): [string, Plain] => [str(key), value]);
  const { changed, failed, skipped, ansible_facts: facts, ...data } = Object.fromEntries(entries);
  const nonZero = data.rc !== undefined && data.rc !== 0;
  const effects: Effect[] | undefined = facts instanceof Dict ? [{ type: 'facts', facts }] : undefined;
  const flags = { changed: Boolean(changed), failed: Boolean(failed ?? nonZero), skipped: Boolean(skipped) };
  return [true, { ...flags, data, effects }];
}
