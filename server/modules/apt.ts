import { installFiles } from './apt/deb.ts';
import { install } from './apt/install.ts';
import { type Installed, installedPackages } from './apt/installed.ts';
import { APT_OPTIONS } from './apt/options.ts';
import { type ListsAge, listsAge, transactionDiff, updateLists } from './apt/run.ts';
import { parseRequest, toRemove } from './apt/selection.ts';
import { type AptTask, installFlags, type Transaction, transact } from './apt/transaction.ts';
import { defineModule } from './define.ts';
import { ask, outputOf } from './remote-file/probe.ts';
import { flag, nonEmptyLines } from './system/tools.ts';
import { ModuleFailure } from './types.ts';

const AUTOMATIC = `sed -n '/^Package: /h; /^Auto-Installed: 1/{g; s/^Package: //p; }' /var/lib/apt/extended_states`;

export default defineModule({
  options: APT_OPTIONS,
  checkMode: true,
  async run(args, host, task) {
    const apt = { args, host, task };
    const listed = args.name?.map((name) => name.trim()).filter(Boolean) ?? [];
    const everything = args.state === 'latest' && listed.includes('*');
    if (everything && listed.length > 1)
      throw new ModuleFailure('unable to install additional packages when upgrading all installed packages');
    if ([args.deb, listed.length, args.upgrade !== 'no'].filter(Boolean).length > 1) {
      throw new ModuleFailure('parameters are mutually exclusive: deb|package|upgrade');
    }
    if (args.deb && args.state !== 'present') throw new ModuleFailure('deb only supports state=present');
    const upgrading = everything || args.upgrade !== 'no';
    const [installed, automatic, age] = await ask(host, installedPackages(), outputOf(AUTOMATIC), listsAge());
    const cache = await refresh(apt, age);

    const done: Transaction[] = [];
    if (args.clean)
      done.push({ ...(await transact(apt, ['clean'])), changed: !upgrading && !args.deb && listed.length === 0 });
    const main = upgrading ? await upgrade(apt) : await change(apt, listed, installed, automatic);
    if (main) done.push(main);
    if (args.autoremove && !upgrading && !args.deb && listed.length === 0) {
      done.push(await transact(apt, [...flag(args.purge, '--purge'), 'autoremove']));
    }
    if (args.autoclean) {
      const cleaned = await transact(apt, ['autoclean']);
      done.push({ ...cleaned, changed: /^Del /m.test(cleaned.stdout) });
    }

    // Fresh lists are a change only where the task asks for nothing else.
    if (done.length === 0) return { changed: listed.length === 0 && cache.cache_updated, data: cache };
    const [stdout = '', stderr] = (['stdout', 'stderr'] as const).map((stream) =>
      done.map((each) => each[stream]).join(''),
    );
    const changed = done.some((each) => each.changed);
    const diff = changed && task.diff ? [transactionDiff(stdout)] : undefined;
    return { changed, diff, data: { msg: upgrading ? stdout : undefined, stdout, stderr, ...cache } };
  },
});

async function refresh(
  { args, host, task }: AptTask,
  { now, updated, exact }: ListsAge,
): Promise<{ cache_updated: boolean; cache_update_time: number }> {
  const valid = args.cache_valid_time;
  const due = valid > 0 ? updated + valid < now : args.update_cache === true;
  if (!due || task.check) return { cache_updated: due, cache_update_time: updated };
  await updateLists(host, task, args);
  const [after] = await ask(host, listsAge());
  return { cache_updated: after.exact !== exact, cache_update_time: after.updated };
}

function upgrade(apt: AptTask): Promise<Transaction> {
  const { args } = apt;
  const words = args.upgrade === 'dist' || args.upgrade === 'full' ? ['dist-upgrade'] : ['--with-new-pkgs', 'upgrade'];
  return transact(apt, [...installFlags(args), ...flag(args.purge && args.autoremove, '--purge'), ...words]);
}

async function change(
  apt: AptTask,
  listed: string[],
  installed: Installed,
  automatic: string,
): Promise<Transaction | undefined> {
  const { args } = apt;
  if (args.deb) return installFiles(apt, args.deb, installed);
  if (listed.length === 0)
    return args.state === 'fixed' ? transact(apt, [...installFlags(args), '--fix-broken', 'install']) : undefined;
  if (args.state === 'build-dep') return transact(apt, [...installFlags(args), 'build-dep'], listed);
  const requests = listed.map(parseRequest);
  if (args.state !== 'absent') return install(apt, requests, installed, new Set(nonEmptyLines(automatic)));
  const subjects = toRemove(requests, installed, args.purge);
  if (subjects.length === 0) return undefined;
  return transact(apt, [...flag(args.purge, '--purge'), ...flag(args.autoremove, '--auto-remove'), 'remove'], subjects);
}
