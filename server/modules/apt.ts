import { installedPackages } from './apt/installed.ts';
import { APT_OPTIONS, type AptArgs } from './apt/options.ts';
import { namedChanges, planOf, type Start } from './apt/plan.ts';
import { listsAge, updateLists } from './apt/run.ts';
import { type AptTask, cacheData, perform, simulate } from './apt/transaction.ts';
import { sh } from '../transport/sh.ts';
import { defineModule, done } from './define.ts';
import { ask, NOTHING, outputOf } from './shell/ask.ts';
import { decided } from './system/decided.ts';
import { nonEmptyLines } from './system/tools.ts';
import { ModuleFailure, type TaskContext } from './types.ts';

const AUTOMATIC = sh`sed -n '/^Package: /h; /^Auto-Installed: 1/{g; s/^Package: //p; }' /var/lib/apt/extended_states`;

export default defineModule({
  options: APT_OPTIONS,
  asksAtOnce: true,
  repeatable: true,
  oneDiff: true,
  async decide(args, host, task) {
    const apt: AptTask = { args, host, task };
    const wanted = wantedOf(args, task);
    const valid = args.cache_valid_time;
    const [installed, automatic = '', age, now] = await ask(
      host,
      installedPackages(),
      wanted.listed.length > 0 && args.state !== 'absent' ? outputOf(AUTOMATIC) : NOTHING,
      listsAge(),
      valid > 0 ? outputOf(sh`date +%s`) : NOTHING,
    );
    const start: Start = { ...wanted, installed, automatic: new Set(nonEmptyLines(automatic)) };
    const due = valid > 0 ? age.updated + valid < Number(now) : args.update_cache === true;
    const cache = { cache_updated: due, cache_update_time: age.updated };

    // A fresh image has no lists. Playbooks get away with that because Ansible fetches them for its own python3-apt.
    const lacking = !age.present && args.update_cache !== false && wanted.listed.length > 0 && args.state !== 'absent';
    const named = namedChanges(args, start);
    const fetching = due || (lacking && named?.length !== 0);
    if (!fetching && !args.deb) {
      const plan = await planOf(apt, start);
      if (plan.steps.length + plan.marks.length === 0) return done({ data: cacheData(plan, cache) });
      return decided(named ?? plan.changes, {
        predict: () => simulate(apt, plan, cache),
        apply: () => perform(apt, plan, cache),
      });
    }
    // The rest can be worked out only with the new lists, or with the files at hand.
    return decided(named, {
      predict: async () => simulate(apt, await planOf(apt, start), cache),
      async apply() {
        if (fetching) await updateLists(host, task, args);
        const [after] = due ? await ask(host, listsAge()) : [age];
        const refreshed = { cache_updated: after.exact !== age.exact, cache_update_time: after.updated };
        return perform(apt, await planOf(apt, start), refreshed);
      },
    });
  },
});

function wantedOf(args: AptArgs, task: TaskContext): Pick<Start, 'listed' | 'upgrading'> {
  const given = args.name?.map((name) => name.trim()) ?? [];
  if (given.includes('') && args.state !== 'absent') throw new ModuleFailure("No package matching '' is available");
  const listed = given.filter(Boolean);
  const everything = args.state === 'latest' && listed.includes('*');
  if (everything && listed.length > 1)
    throw new ModuleFailure('"*" upgrades all packages, and cannot stand beside others.');
  if ([args.deb, listed.length, args.upgrade !== 'no'].filter(Boolean).length > 1) {
    throw new ModuleFailure('parameters are mutually exclusive: deb|package|upgrade');
  }
  if (args.deb && args.state !== 'present') throw new ModuleFailure('deb only supports state=present');
  if (listed.includes('*') && !everything) task.warn('To apt, the name "*" means nothing without "state: latest".');
  return { listed: listed.filter((name) => name !== '*'), upgrading: everything || args.upgrade !== 'no' };
}
